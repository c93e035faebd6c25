import { UDP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, splitRows, valuesOf, type Rows } from '../../../base/columns/rows';
import { protoOf } from '../../../network/ports';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { SPREADS } from '../../../traffic/behaviours/spreads';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOutbound } from '../../kit/channels';
import { MEASURES, type MeasureName } from '../../kit/measures';
import { isExplained } from '../../kit/setting';
import { isStreaming, mayPunch } from '../../kit/traits';
import { settingOf, tailBits } from '../../kit/usual';

/** One ordinary behaviour in 16 reaches this. */
const STANDS_OUT_BITS = 4;

/** A connection that fetches a piece of a page gets at least this much. */
const PIECE_BYTES = 2000;

const FEW_VISITORS = 5;
const OUTDOES = 4;

export interface Measured {
  measure: MeasureName;
  value: number;
  bits: number;
  /** The same measure of all rows of its kind. */
  column: ArrayLike<number>;
  /** Per address code, the highest value of an inside host's rows that no role explains. */
  ofInsideHosts: () => Float32Array;
}

/** A behaviour, or a group of them, in which something stands out. */
export interface Profile {
  members: Rows;
  /** The best measure of each family, best first. */
  measured: Measured[];
}

/** Whether its conduct explains the measure: clients fetch much from the Internet, and swarms trade without end. */
function isEveryday(scene: Scene, behaviour: BehaviourId, measure: MeasureName, value: number): boolean {
  const { role, service, served, failed, dstBytes, attempts } = scene.census;
  if (role[behaviour] === ROLE.peer && MEASURES[measure].family !== 'failures') return true;
  if (MEASURES[measure].family === 'repeats' && isStreaming(scene, behaviour)) return true;
  // Inside a network, much UDP is never meant to be answered.
  const isOneWay =
    !isOutbound(scene, behaviour) && protoOf(service[behaviour]) === UDP && served[behaviour] === 0;
  if (measure === 'failures') return isOneWay || failed[behaviour] < served[behaviour];
  if (isOneWay && MEASURES[measure].family === 'repeats') return true;
  if (!isOutbound(scene, behaviour)) return false;
  if (measure === 'received' || (measure === 'deadServices' && mayPunch(scene, behaviour, value)))
    return true;
  if (settingOf(scene, behaviour) !== 'web') return false;
  const fetches = dstBytes[behaviour] >= PIECE_BYTES * attempts[behaviour];
  return measure === 'parties' || (fetches && MEASURES[measure].family === 'load');
}

function highestPerHost(
  { census: { src, role }, inside }: Scene,
  column: Float32Array,
  firstAt: (row: number) => BehaviourId,
): Float32Array {
  const highest = new Float32Array(inside.length);
  column.forEach((value, row) => {
    const host = src[firstAt(row)];
    if (inside[host] && role[firstAt(row)] === ROLE.plain && value > highest[host]) highest[host] = value;
  });
  return highest;
}

function profilesAmong(
  scene: Scene,
  columns: object,
  count: number,
  membersAt: (row: number) => Rows,
  firstAt: (row: number) => BehaviourId,
): Profile[] {
  const { service, served } = scene.census;
  const byRow = new Map<number, Measured[]>();
  for (const [measure, column] of Object.entries(columns) as [MeasureName, Float32Array][]) {
    const { least } = MEASURES[measure];
    let highest: Float32Array | undefined;
    const ofInsideHosts = (): Float32Array => (highest ??= highestPerHost(scene, column, firstAt));
    const visitors = selectRows(count, (row) => column[row] >= least && isInbound(scene, firstAt(row)));
    const rivalOf = new Map(
      splitRows(visitors, FEW_VISITORS, (row) => service[firstAt(row)]).map((rows) => [
        service[firstAt(rows[0])],
        valuesOf(rows, column).sort()[rows.length - FEW_VISITORS],
      ]),
    );
    for (let row = 0; row < count; row++) {
      const value = column[row];
      if (value < least) continue;
      const behaviour = firstAt(row);
      if (isEveryday(scene, behaviour, measure, value)) continue;
      const bits = tailBits(settingOf(scene, behaviour), measure, value);
      // What a server's visitors do is up to the server, so one of them must also outdo the others.
      if (
        isInbound(scene, behaviour) &&
        served[behaviour] > 0 &&
        value < OUTDOES * (rivalOf.get(service[behaviour]) ?? 0)
      )
        continue;
      if (bits < STANDS_OUT_BITS || isExplained(scene, behaviour, measure, value)) continue;
      byRow.set(row, [...(byRow.get(row) ?? []), { measure, value, bits, column, ofInsideHosts }]);
    }
  }
  return [...byRow].map(([row, all]) => {
    all.sort((a, b) => b.bits - a.bits);
    const isBestOfFamily = (one: Measured): boolean =>
      all.find(({ measure }) => MEASURES[measure].family === MEASURES[one.measure].family) === one;
    return { members: membersAt(row), measured: all.filter(isBestOfFamily) };
  });
}

export function behaviourProfiles(scene: Scene): Profile[] {
  return profilesAmong(
    scene,
    scene.profiles,
    scene.behaviours.count,
    (behaviour) => Uint32Array.of(behaviour),
    (behaviour) => behaviour,
  );
}

export function spreadProfiles(scene: Scene): Profile[] {
  const { served } = scene.census;
  return SPREADS.flatMap((spread) => {
    const { groups, measures } = spread(scene);
    const profiles = profilesAmong(
      scene,
      measures,
      groups.count,
      (group) => membersOf(groups, group),
      (group) => groups.members[groups.offsets[group]],
    );
    return profiles
      .map(({ members, measured }) => ({
        members: members.filter((behaviour) => served[behaviour] > 0 === (measured[0].measure === 'parties')),
        measured,
      }))
      .filter(({ members }) => members.length > 0);
  });
}
