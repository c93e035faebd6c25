import { mean } from 'd3';
import { sharedColumn } from '@shared/base/memory';
import { quantile } from '@shared/base/statistics';
import { formatBytes, formatCount } from '@shared/base/units';
import { AUTOMATIC, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { KEY_PREFIX, type Cluster } from '@shared/methods/clusters';
import { selectRows, splitRows, valuesOf, type Rows } from '../../base/columns/rows';
import { keyMaker } from '../../detect/detectors/cluster/catalogue';
import type { FindingTable } from '../../detect/findings/assemble';
import { MEASURES } from '../../detect/kit/measures';
import { address } from '../../detect/kit/words';
import { peerGroupsOf } from '../../traffic/behaviours/peer-groups';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { identitiesOf } from '../../traffic/identities/identities';
import { centresFrom, type Clustering } from './clustering';

const FEWEST_PEERS = 4;
/** A host sits apart with this many times what three quarters of its group stay under. */
const APART_FACTOR = 16;

interface HostMeasure {
  /** Per address code. */
  values: Float64Array;
  /** Less means nothing. */
  least: number;
  format: (value: number) => string;
  noun: string;
}

/** The profiles of each host's behaviours, added up. Those that a role explains are left out. */
function measureHosts({ census: { src, role }, profiles, sides }: Scene): HostMeasure[] {
  const total = (column?: ArrayLike<number>): Float64Array => {
    const values = new Float64Array(sides.length);
    for (let behaviour = 0; behaviour < src.length; behaviour++)
      if (role[behaviour] === ROLE.plain) values[src[behaviour]] += column ? column[behaviour] : 1;
    return values;
  };
  const measure = (name: keyof typeof profiles, noun: string, format = formatCount): HostMeasure => ({
    values: total(profiles[name]),
    least: MEASURES[name].least,
    format,
    noun,
  });
  return [
    { values: total(), least: MEASURES.parties.least, format: formatCount, noun: 'behaviours' },
    measure('calls', 'calls'),
    measure('failures', 'failed attempts'),
    measure('refusals', 'refusals'),
    measure('sent', 'sent', formatBytes),
    measure('received', 'fetched', formatBytes),
  ];
}

/** Makes a function that says how a host outdoes its peers, if it does. */
function excessAmong(peers: Rows, measures: HostMeasure[]): (host: number) => string | undefined {
  if (peers.length < FEWEST_PEERS) return () => undefined;
  const usual = measures.map(({ values }) => valuesOf(peers, values).sort());
  const bars = usual.map((sorted, at) =>
    Math.max(measures[at].least, sorted[Math.floor(0.75 * (sorted.length - 1))]),
  );
  const medians = usual.map((sorted) => quantile(sorted, 0.5) ?? 0);
  return (host) => {
    const factors = measures.map(({ values }, at) => values[host] / bars[at]);
    const at = factors.indexOf(Math.max(...factors));
    if (!(factors[at] >= APART_FACTOR)) return undefined;
    const { values, format, noun } = measures[at];
    return `${format(values[host])} ${noun}, against their usual ${format(medians[at])}`;
  };
}

/** Per address code, 1 for an inside host that began flows of a finding above low severity. */
function suspects({ traffic: { flows }, inside }: Scene, { set, findingOfFlow }: FindingTable): Uint8Array {
  const isGrave = new Uint8Array(set.findings.length + 1);
  for (const { finding, index } of listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED))
    isGrave[index + 1] = Number(finding.severity !== 'low');
  const marks = new Uint8Array(inside.length);
  for (let flow = 0; flow < flows.count; flow++)
    if (isGrave[findingOfFlow[flow] + 1]) marks[flows.src[flow]] = inside[flows.src[flow]];
  return marks;
}

/** "PCs that browse" becomes "1 PC that browses". */
function counted(hosts: number, name: string): string {
  if (hosts > 1) return `${formatCount(hosts)} ${name}`;
  const one = name.replace(/(address)es|(PC|host|device|server)s/, '$1$2');
  return `1 ${one.replace(/that (only )?\w+/, '$&s')}`;
}

/** Each peer group is an island: one cluster of those who keep to it, and one for each host that sits apart. */
export function clusterHosts(scene: Scene, table: FindingTable): Clustering {
  const { inside, traffic } = scene;
  const [peerGroups, measures, isSuspect] = [
    peerGroupsOf(scene),
    measureHosts(scene),
    suspects(scene, table),
  ];
  const [keyOf, identities] = [keyMaker(), identitiesOf(traffic)];
  const [clusters, places, ofHost] = [[] as Cluster[], [] as number[][], new Int32Array(inside.length)];
  const named = (host: number): string => {
    const name = identities.nameOf(host);
    return name ? `${address(scene, host)} (${name})` : address(scene, host);
  };

  const hosts = selectRows(inside.length, (host) => peerGroups.of[host]);
  for (const peers of splitRows(hosts, 1, peerGroups.of)) {
    const name = peerGroups.names[peerGroups.of[peers[0]]];
    const island = counted(peers.length, name);
    const add = (members: Rows, identity: string, label: string, description: string): void => {
      const [id, key] = [clusters.length + 1, KEY_PREFIX.hosts + keyOf({ identity: [identity, ''] })];
      clusters.push({
        id,
        key,
        flows: 0,
        hosts: members.length,
        label,
        description,
        island,
        bits: 0,
        isApart: identity !== name,
      });
      places.push(measures.map(({ values }) => mean(members, (host) => Math.log10(1 + values[host])) ?? 0));
      for (const host of members) ofHost[host] = id;
    };
    const excessOf = excessAmong(peers, measures);
    for (const host of peers) {
      const excess = excessOf(host);
      if (!excess && !isSuspect[host]) continue;
      const standing =
        peers.length > 1 ? `sits apart among ${island}` : `is the ${counted(1, name).replace('1', 'only')}`;
      const description = `${named(host)} ${standing}: ${excess ?? 'it began the flows of a finding'}`;
      add(Uint32Array.of(host), address(scene, host), address(scene, host), description);
    }
    const rest = peers.filter((host) => ofHost[host] === 0);
    if (rest.length === 0) continue;
    const examples = Array.from(rest.subarray(0, 2), named).join(', ');
    const more = rest.length > 2 ? ` and ${formatCount(rest.length - 2)} more` : '';
    const label = counted(rest.length, rest.length < peers.length ? `other ${name}` : name);
    add(rest, name, label, `${label}: ${examples}${more}`);
  }

  const { src, dst, count } = traffic.flows;
  const [ofFlow, ofOtherEnd] = [0, 1].map(() => sharedColumn(Int32Array, count));
  const [flows, own, scores] = [0, 1, 2].map(() => new Float64Array(clusters.length + 1));
  for (let flow = 0; flow < count; flow++) {
    ofFlow[flow] = ofHost[src[flow]] || ofHost[dst[flow]];
    if (ofHost[dst[flow]] !== ofFlow[flow]) ofOtherEnd[flow] = ofHost[dst[flow]];
    own[ofFlow[flow]]++;
    flows[ofOtherEnd[flow]]++;
    scores[ofFlow[flow]] += table.flowScores[flow];
  }
  for (const cluster of clusters) {
    cluster.flows = own[cluster.id] + flows[cluster.id];
    cluster.bits = scores[cluster.id] / Math.max(1, own[cluster.id]);
  }
  return { clusters, ofFlow, ofOtherEnd, ofHost, centres: () => centresFrom(places) };
}
