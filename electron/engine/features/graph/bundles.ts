import { SECTIONS, type Section } from '@shared/api/graph';
import { sumOf } from '@shared/base/statistics';
import { GRAVITY } from '@shared/findings/gravity';
import {
  formatNetwork,
  IPV4_PREFIX,
  isIpv4,
  networkContains,
  networkOf,
  networks,
  type Network,
} from '@shared/network/addresses';
import { heaviest } from '../../base/columns/heaviest';
import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import { addressWords } from '../../traffic/address-book';
import { peerGroupsOf } from '../../traffic/behaviours/peer-groups';
import type { Scene } from '../../traffic/behaviours/scene';
import { partyOfEnd, sectionOf, type Ends } from './ends';

/** The ends that one node stands for, and what they share. */
export interface Bundle {
  section: Section;
  ends: number[];
  subnet?: () => Network | undefined;
  peerGroup?: number;
  domain?: number;
  /** What was left when the rows ran out. */
  isRest?: boolean;
}

/** Subnets widen, in IPv4 and in IPv6, until their groups fit. */
const SUBNETS = [
  [24, 64],
  [20, 56],
  [16, 48],
  [8, 32],
];
const SINGLED_SHARE = 0.5;
const MOST_GROUP_ROWS = 2;
/** Subnets are wide enough once the rest holds no more than this share of the flows. */
const REST_SHARE = 0.1;
/** Among thousands that are all alike, a few picked by chance would tell nothing. */
const LEAST_SHARE = 0.002;
/** Above any count of flows. */
const GRAVITY_WEIGHT = 2 ** 32;

const homesOf = derived(({ homeNetworks }: Scene) =>
  networks(...homeNetworks).sort((a, b) => a.prefix - b.prefix),
);

/** A host's subnet at a step of SUBNETS. It never reaches beyond the host's home network. */
function subnetOf(scene: Scene, host: number, step: number): Network {
  const words = addressWords(scene.traffic.addresses, host);
  const prefix = isIpv4(words) ? IPV4_PREFIX + SUBNETS[step][0] : SUBNETS[step][1];
  const home = scene.inside[host] ? homesOf(scene).find((each) => networkContains(each, words)) : undefined;
  return networkOf(words, Math.max(prefix, home?.prefix ?? 0));
}

/** Per step of SUBNETS and per end, a number from 1 that the ends of one bundle share. Each is found when first needed. */
const keysOf = derived(({ sides, parties }: Scene) => ({
  blocks: new KeyIndex(),
  keys: new KeyIndex(),
  ofEnd: SUBNETS.map(() => new Uint32Array(sides.length + parties.names.count)),
}));

/** Names by their domain; hosts by subnet, and inside ones also by peer group. */
function bundlesOf(scene: Scene, section: Section, ends: number[], step: number): Bundle[] {
  const bundleFor = (end: number): Bundle => ({
    section,
    ends: [end],
    // Few of many thousands are ever drawn, so a subnet is worked out when it is asked for.
    subnet: () => (section === 'named' ? undefined : subnetOf(scene, end, step)),
    peerGroup: section === 'inside' ? peerGroupsOf(scene).of[end] : undefined,
    domain: section === 'named' ? scene.parties.domain[partyOfEnd(scene, end)] : undefined,
  });
  const { blocks, keys, ofEnd } = keysOf(scene);
  const keyFor = ({ subnet, peerGroup, domain }: Bundle): number => {
    const block = subnet?.();
    return 1 + keys.add(block ? blocks.add(...block.words) : 0, peerGroup, domain);
  };
  const bundles = new Map<number, Bundle>();
  for (const end of ends) {
    const key = (ofEnd[step][end] ||= keyFor(bundleFor(end)));
    if (!bundles.get(key)?.ends.push(end)) bundles.set(key, bundleFor(end));
  }
  return [...bundles.values()];
}

/** A row for each bundle and each heading. Inside, every subnet has its own. */
function rowsOf(bundles: Bundle[]): number {
  const headings = bundles.map(({ section, subnet }) => {
    const block = section === 'inside' && subnet?.();
    return block ? formatNetwork(block) : '';
  });
  return bundles.length + new Set(headings).size;
}

/** The first bundles that fit beside `singles` and are worth a row, and one for the rest. */
function fitted(
  singles: Bundle[],
  ranked: Bundle[],
  rows: number,
  isWorthRow: (bundle: Bundle) => boolean,
): Bundle[] {
  if (ranked.length <= 1 || (ranked.length < rows && rowsOf([...singles, ...ranked]) <= rows))
    return [...singles, ...ranked];
  const rest: Bundle = { section: ranked[0].section, ends: [], isRest: true };
  let count = 0;
  while (
    count < ranked.length - 1 &&
    isWorthRow(ranked[count]) &&
    rowsOf([...singles, ...ranked.slice(0, count + 1), rest]) <= rows
  )
    count++;
  for (const { ends } of ranked.slice(count)) for (const end of ends) rest.ends.push(end);
  return [...singles, ...ranked.slice(0, count), rest];
}

function arrangeSection(
  scene: Scene,
  { of, flows, gravity }: Ends,
  section: Section,
  ends: number[],
  singled: number[],
  rows: number,
): Bundle[] {
  const flowsOf = (members: number[]): number => sumOf(members, (end) => flows[end]);
  const weightOf = (members: number[]): number => {
    const gravest = members.reduce((most, end) => Math.max(most, gravity[end]), 0);
    return (gravest > GRAVITY.low ? gravest * GRAVITY_WEIGHT : 0) + flowsOf(members);
  };

  // A section that is all there is has been opened up, and shows what it can.
  const [own, all] = [flowsOf(ends), of.length];
  const least = own < all ? LEAST_SHARE * own : 0;

  function arranged(alone: number[], step: number): Bundle[] {
    const isAlone = new Set(alone);
    const ranked = bundlesOf(
      scene,
      section,
      ends.filter((end) => !isAlone.has(end)),
      step,
    )
      .map((bundle) => ({ bundle, weight: weightOf(bundle.ends) }))
      .sort((a, b) => b.weight - a.weight)
      .map(({ bundle }) => bundle);
    return fitted(
      alone.flatMap((end) => bundlesOf(scene, section, [end], step)),
      ranked,
      rows,
      (bundle) => weightOf(bundle.ends) >= least,
    );
  }

  const fewest = REST_SHARE * own;
  const isTelling = (bundles: Bundle[]): boolean =>
    rowsOf(bundles) <= rows && weightOf(bundles.find(({ isRest }) => isRest)?.ends ?? []) <= fewest;
  // Outside, a wider block would join strangers.
  const lastStep = section === 'inside' ? SUBNETS.length - 1 : 0;
  for (let step = 0; ; step++) {
    const apart = ends.length < rows && arranged(ends, step);
    if (apart && rowsOf(apart) <= rows) return apart;
    const bundles = arranged(singled, step);
    if (step < lastStep && !isTelling(bundles)) continue;
    if (bundles.length > singled.length + 1 || bundles.at(-1)?.isRest) return bundles;
    // A lone bundle says too little, so its busiest ends step out.
    const busiest = heaviest(ends.length, (at) => weightOf([ends[at]]), rows).rows.map((at) => ends[at]);
    return arranged(
      [...new Set([...singled, ...busiest])].slice(0, Math.max(singled.length, rows - 2)),
      step,
    );
  }
}

/** Puts every end into a bundle, in about `rows` rows. The ends of findings stand alone. */
export function bundleEnds(scene: Scene, ends: Ends, rows: number): Bundle[] {
  const members: Record<Section, number[]> = { inside: [], named: [], outside: [], group: [] };
  for (let end = 1; end < ends.flows.length; end++)
    if (ends.flows[end] > 0) members[sectionOf(scene, end)].push(end);
  const singled = ends.singled.slice(0, Math.floor(SINGLED_SHARE * rows));

  // The sections share what the findings leave. The smallest goes first, and passes on the rows that it does not use.
  const waiting = SECTIONS.filter((section) => members[section].length > 0).sort(
    (a, b) => members[a].length - members[b].length,
  );
  let left = rows - singled.length;
  return waiting.flatMap((section, at) => {
    const own = singled.filter((end) => sectionOf(scene, end) === section);
    const share = Math.max(2, Math.floor(left / (waiting.length - at)));
    const isAside = section === 'group' && waiting.length > 1;
    const bundles = arrangeSection(
      scene,
      ends,
      section,
      members[section],
      own,
      own.length + (isAside ? Math.min(share, MOST_GROUP_ROWS) : share),
    );
    left -= rowsOf(bundles) - own.length;
    return bundles;
  });
}
