import type { GraphMember, Section } from '@shared/api/graph';
import { GRAVITY } from '@shared/findings/gravity';
import { addressText } from '../../traffic/address-book';
import { WAY } from '../../traffic/behaviours/parties';
import type { Scene } from '../../traffic/behaviours/scene';
import { SIDE } from '../../traffic/sides';
import { textAt } from '../../traffic/text-dictionary';
import { hostName } from '../hosts/directory';
import type { Analysis } from '../kit/analysis';

/** A finding with more ends in a column than this is a spread, whose ends stay in their groups. */
const FEW_ENDS = 3;
const SECTION_OF_SIDE: Record<number, Section> = {
  [SIDE.inside]: 'inside',
  [SIDE.outside]: 'outside',
  [SIDE.group]: 'group',
};

export type Column = 'client' | 'party';

/** Who stands at one end of some flows. An end is an address code, or past those a party. */
export interface Ends {
  /** Per selected flow. */
  of: Uint32Array;
  /** Per end, its flows and the gravest of its findings. */
  flows: Uint32Array;
  gravity: Uint8Array;
  /** The ends of high and medium findings that have only a few, the gravest first. */
  singled: number[];
}

export const partyOfEnd = ({ traffic }: Scene, end: number): number =>
  Math.max(0, end - traffic.addresses.count);

export const sectionOf = (scene: Scene, end: number): Section =>
  partyOfEnd(scene, end) > 0 ? 'named' : SECTION_OF_SIDE[scene.sides[end]];

export function describeEnd(scene: Scene, end: number): Omit<GraphMember, 'flows'> {
  const party = partyOfEnd(scene, end);
  return party > 0
    ? { title: textAt(scene.parties.names, party), about: '', isHost: false }
    : { title: addressText(scene.traffic.addresses, end), about: hostName(scene, end), isHost: true };
}

export function endsOf({ scene, ranks, listed }: Analysis, selected: Uint32Array, column: Column): Ends {
  const { parties, traffic } = scene;
  const hosts = traffic.addresses.count;
  const size = hosts + parties.names.count;
  const [of, flows, gravity] = [
    new Uint32Array(selected.length),
    new Uint32Array(size),
    new Uint8Array(size),
  ];
  const gravities = [0, ...listed.map(({ finding }) => GRAVITY[finding.severity])];
  const endsOfRank = gravities.map((): number[] => []);
  const { src, dst } = traffic.flows;
  const { way, of: partyOf } = parties;
  const isClient = column === 'client';
  for (let at = 0; at < selected.length; at++) {
    const flow = selected[at];
    const rank = ranks[flow];
    // To look a name up is not yet to talk to it, unless a finding says so.
    const party = isClient || (way[flow] === WAY.resolver && rank === 0) ? 0 : partyOf[flow];
    const end = isClient ? src[flow] : party > 0 ? hosts + party : dst[flow];
    of[at] = end;
    flows[end]++;
    if (rank === 0) continue;
    gravity[end] = Math.max(gravity[end], gravities[rank]);
    if (endsOfRank[rank].length <= FEW_ENDS && !endsOfRank[rank].includes(end)) endsOfRank[rank].push(end);
  }
  const singled = endsOfRank
    .filter((ends, rank) => gravities[rank] > GRAVITY.low && ends.length <= FEW_ENDS)
    .flat();
  return { of, flows, gravity, singled: [...new Set(singled)].sort((a, b) => gravity[b] - gravity[a]) };
}
