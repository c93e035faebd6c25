import { mix32 } from '@shared/base/random';
import { meanAndDeviation } from '@shared/base/statistics';
import { membersOf } from '../../base/columns/groups';
import { distinct, selectRows, splitRows, sum, type Rows } from '../../base/columns/rows';
import { signedLog, type CategoricalColumn, type Dataset } from '../../mining/dataset';
import { isRoutine } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowId } from '../../traffic/ids';
import { blockOf } from '../kit/channels';
import { CHANCE_BITS } from '../kit/outliers/calibration';

/** Flows that stand out together although no behaviour explains them. */
export interface OddGroup {
  scope: 'host' | 'behaviour' | 'rows';
  flows: Rows;
  /** Turns the mean rank of the flows, in bits, into evidence. */
  weigh: (mean: number) => number;
  /** For rows of a table without categories: the column in which they are most extreme. */
  column?: string;
}

/** One flow in sixteen is this odd. */
export const ODD_BITS = 4;
const FEWEST_CONVERSATIONS = 3;
/** Flows of a group are far from independent, so each doubling of their number adds only this share of one flow. */
const GAIN_PER_DOUBLING = 0.25;
/** Being an outlier never convinces by itself. */
const MOST_BITS = 16;

function weigher(
  flows: number,
  behaviours: number,
  searched: number,
  chance = CHANCE_BITS,
): OddGroup['weigh'] {
  const gain = 1 + GAIN_PER_DOUBLING * Math.log2(flows * behaviours);
  return (mean) => MOST_BITS * Math.tanh((gain * (mean - chance) - Math.log2(searched)) / MOST_BITS);
}

/** The stretch of flows whose oddness most exceeds that of the odd ones in any traffic (Kadane's algorithm). */
function oddestStretch(flows: Rows, oddness: Float32Array): Rows {
  let [from, total, best, stretch] = [0, 0, -Infinity, [0, 1]];
  for (let at = 0; at < flows.length; at++) {
    if (total <= 0) [from, total] = [at, 0];
    total += oddness[flows[at]] - (ODD_BITS + CHANCE_BITS) / 2;
    if (total > best) [best, stretch] = [total, [from, at + 1]];
  }
  return flows.subarray(stretch[0], stretch[1]);
}

/** A host whose flows are odd on the whole is one group. Otherwise each behaviour is, or its oddest stretch. */
export function oddTraffic(
  scene: Scene,
  oddness: Float32Array,
  free: Uint8Array,
  seeds: Uint8Array,
): OddGroup[] {
  const { behaviours, census } = scene;
  const { src, count } = scene.traffic.flows;
  const counts = (flow: FlowId): boolean => free[flow] === 1 && !isRoutine(census.role[behaviours.of[flow]]);
  const started = new Uint32Array(scene.inside.length);
  const [counted, bitsOf] = [new Uint32Array(scene.inside.length), new Float64Array(scene.inside.length)];
  for (let flow = 0; flow < count; flow++) {
    started[src[flow]]++;
    if (!counts(flow)) continue;
    counted[src[flow]]++;
    bitsOf[src[flow]] += oddness[flow];
  }
  const sources = counted.reduce((total, flows) => total + Math.sign(flows), 0);
  const isOdd = (host: number): boolean =>
    2 * counted[host] >= started[host] && bitsOf[host] >= ODD_BITS * counted[host];
  const ofOddHosts = selectRows(count, (flow) => isOdd(src[flow]) && counts(flow));
  // Neighbouring outside addresses mostly have one owner.
  const actor = (flow: FlowId): number => (scene.inside[src[flow]] ? -src[flow] : blockOf(scene, src[flow]));
  const groups: OddGroup[] = [];
  const done = new Uint8Array(behaviours.count);
  for (const flows of splitRows(ofOddHosts, FEWEST_CONVERSATIONS, actor)) {
    const spread = distinct(flows, behaviours.of);
    if (spread < FEWEST_CONVERSATIONS) continue;
    groups.push({ scope: 'host', flows, weigh: weigher(flows.length, spread, sources) });
    for (const flow of flows) done[behaviours.of[flow]] = 1;
  }

  for (let seed = 0; seed < count; seed++) {
    const row = behaviours.of[seed];
    if (!seeds[seed] || done[row]) continue;
    done[row] = 1;
    const all = membersOf(behaviours, row).filter((flow) => free[flow]);
    const flows = sum(all, seeds) >= all.length / 2 ? all : oddestStretch(all, oddness);
    const searched = (behaviours.count * all.length) / flows.length;
    const chance = isRoutine(census.role[row]) ? ODD_BITS + CHANCE_BITS : CHANCE_BITS;
    groups.push({ scope: 'behaviour', flows, weigh: weigher(flows.length, 1, searched, chance) });
  }
  return groups;
}

export const leadingCategories = ({ categorical }: Dataset): CategoricalColumn[] => categorical.slice(0, 3);

/** Per row, the numeric column in which it lies furthest from the mean. */
function extremeColumns({ rows, numeric }: Dataset): Uint32Array {
  const [columns, furthest] = [new Uint32Array(rows), new Float32Array(rows)];
  numeric.forEach(({ values }, column) => {
    const logs = values.map((value) => signedLog(value) || 0);
    const { mean, deviation } = meanAndDeviation(logs);
    for (let row = 0; row < rows; row++) {
      const distance = Math.abs(logs[row] - mean) / deviation;
      if (distance > furthest[row]) [columns[row], furthest[row]] = [column, distance];
    }
  });
  return columns;
}

/** The odd rows of a table without addresses, by their categories or else by the number that sets them apart. */
export function oddRows({ features }: Scene, free: Uint8Array, seeds: Uint8Array): OddGroup[] {
  const categories = leadingCategories(features);
  const extremes = categories.length === 0 ? extremeColumns(features) : undefined;
  const kinds = splitRows(
    selectRows(features.rows, (row) => free[row]),
    1,
    extremes ?? ((row) => categories.reduce((hash, { codes }) => mix32(hash + codes[row] + 1), 0)),
  );
  return kinds.flatMap((all): OddGroup[] => {
    const flows = all.filter((row) => seeds[row]);
    if (flows.length === 0) return [];
    // Picking the odd ones out of many rows raises their mean for free.
    const chance = CHANCE_BITS + Math.log2(all.length / flows.length);
    const column = extremes && features.numeric[extremes[flows[0]]].name;
    return [
      { scope: 'rows', flows, column, weigh: weigher(flows.length, flows.length, kinds.length, chance) },
    ];
  });
}
