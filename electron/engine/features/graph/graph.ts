import { type Graph, type GraphEdge, type GraphNode, type Section, type Talk } from '@shared/api/graph';
import { sumOf } from '@shared/base/statistics';
import { formatCount } from '@shared/base/units';
import { quote } from '@shared/filter/write';
import { findingsOn } from '@shared/findings/gravity';
import { formatNetwork } from '@shared/network/addresses';
import { sortedByCell } from '@shared/network/table-order';
import { NO_ADDRESS } from '../../traffic/address-book';
import { FAILED } from '../../traffic/behaviours/attempts';
import { peerGroupsOf } from '../../traffic/behaviours/peer-groups';
import type { Scene } from '../../traffic/behaviours/scene';
import { resultsOf } from '../../traffic/fields/results';
import { textAt } from '../../traffic/text-dictionary';
import type { Analysis } from '../kit/analysis';
import { bundleEnds, type Bundle } from './bundles';
import { describeEnd, endsOf, type Column, type Ends } from './ends';

const HEADINGS: Record<Section, string> = {
  inside: 'Other inside hosts',
  named: 'Outside, by name',
  outside: 'Outside, by address',
  group: 'Group addresses',
};
const NOUNS: Record<Section, string> = {
  inside: 'hosts',
  named: 'names',
  outside: 'addresses',
  group: 'groups',
};
/** So that inbound lines run above outbound ones, and few cross. */
const ORDERS: Record<Column, Section[]> = {
  client: ['outside', 'inside', 'group'],
  party: ['inside', 'named', 'outside', 'group'],
};
const ADDRESS_FIELDS = { client: 'src', party: 'dst' };

type Label = Omit<GraphNode, keyof Talk> & {
  /** Matches about the same flows; empty where nothing readable does. */
  filter: string;
};

/** One column: its nodes in order, and per end the place of its node. */
export interface Side {
  ends: Ends;
  labels: Label[];
  nodeOf: Int16Array;
}

export interface DrawnGraph extends Record<Column, Side> {
  graph: Graph;
}

function labelOf(
  scene: Scene,
  column: Column,
  { section, ends, subnet: blockOf, peerGroup, domain, isRest }: Bundle,
): Label {
  const block = blockOf?.();
  const subnet = block && formatNetwork(block);
  const common = {
    section,
    isRest: !!isRest,
    members: ends.length,
    heading: (section === 'inside' && subnet) || HEADINGS[section],
  };
  const [count, field] = [formatCount(ends.length), ADDRESS_FIELDS[column]];
  if (ends.length === 1) {
    const { title, about, isHost } = describeEnd(scene, ends[0]);
    return isHost
      ? { ...common, key: title, title, about, filter: `${field} = ${title}` }
      : { ...common, key: `name ${title}`, title, about, filter: `party = ${quote(title)}` };
  }
  if (isRest)
    return {
      ...common,
      key: `other ${section}`,
      title: `${count} ${NOUNS[section]}`,
      about: section === 'group' ? '' : 'the rest',
      filter: '',
    };
  if (domain) {
    const title = textAt(scene.parties.names, domain);
    return {
      ...common,
      key: `under ${title}`,
      title,
      about: `${count} names`,
      filter: `party under ${quote(title)}`,
    };
  }
  const filter = `${field} in ${subnet}`;
  if (section !== 'inside')
    return {
      ...common,
      key: `${section} ${subnet}`,
      title: String(subnet),
      about: `${count} ${NOUNS[section]}`,
      filter,
    };
  const peers = peerGroupsOf(scene).names[peerGroup ?? 0];
  return { ...common, key: `${subnet} ${peerGroup}`, title: `${count} ${peers}`, about: '', filter };
}

function sideOf(analysis: Analysis, selected: Uint32Array, column: Column, rows: number): Side {
  const { scene } = analysis;
  const ends = endsOf(analysis, selected, column);
  let nodes = bundleEnds(scene, ends, rows).map((bundle) => ({
    bundle,
    label: labelOf(scene, column, bundle),
  }));
  // Each sort is stable, so the last counts most.
  nodes = sortedByCell(nodes, ({ label }) => label.title, false);
  nodes = sortedByCell(
    nodes,
    ({ bundle, label }) => (bundle.isRest ? 2 : Number(label.section === 'inside' && label.members > 1)),
    false,
  );
  nodes = sortedByCell(nodes, ({ label }) => label.heading, false);
  nodes = sortedByCell(nodes, ({ label }) => ORDERS[column].indexOf(label.section), false);
  const nodeOf = new Int16Array(ends.flows.length).fill(-1);
  nodes.forEach(({ bundle }, place) => bundle.ends.forEach((end) => (nodeOf[end] = place)));
  return { ends, nodeOf, labels: nodes.map(({ label }) => label) };
}

function joined(talks: Talk[]): Talk {
  const sum = (field: 'flows' | 'failed' | 'bytes'): number => sumOf(talks, (talk) => talk[field]);
  return {
    flows: sum('flows'),
    failed: sum('failed'),
    bytes: sum('bytes'),
    findings: findingsOn(talks),
  };
}

function edgesOf(
  { scene, ranks, listed }: Analysis,
  selected: Uint32Array,
  client: Side,
  party: Side,
): GraphEdge[] {
  const { srcBytes, dstBytes } = scene.traffic.flows;
  const results = resultsOf(scene);
  const edges = client.labels.flatMap((_, from) =>
    party.labels.map((_, to) => ({
      client: from,
      party: to,
      flows: 0,
      failed: 0,
      bytes: 0,
      ranks: new Set<number>(),
    })),
  );
  for (let at = 0; at < selected.length; at++) {
    const flow = selected[at];
    const edge =
      edges[client.nodeOf[client.ends.of[at]] * party.labels.length + party.nodeOf[party.ends.of[at]]];
    edge.flows++;
    edge.bytes += srcBytes[flow] + dstBytes[flow];
    if (results[flow] === FAILED) edge.failed++;
    if (ranks[flow] > 0) edge.ranks.add(ranks[flow]);
  }
  return edges
    .filter(({ flows }) => flows > 0)
    .map(({ ranks: held, ...edge }) => {
      const findings = [...held].map((rank) => {
        const { key, title, severity } = listed[rank - 1].finding;
        return { key, title, severity, rank };
      });
      return { ...edge, ...joined([{ ...edge, findings }]) };
    });
}

/** The flows that a graph is drawn from. */
export function withBothEnds({ traffic: { flows } }: Scene, selected: Uint32Array): Uint32Array {
  if (!flows.src.includes(NO_ADDRESS) && !flows.dst.includes(NO_ADDRESS)) return selected;
  return selected.filter((flow) => flows.src[flow] !== NO_ADDRESS && flows.dst[flow] !== NO_ADDRESS);
}

/** Takes time in proportion to the flows and hosts, and gives about `rows` nodes a side however many those are. */
export function drawGraph(analysis: Analysis, selected: Uint32Array, rows: number): DrawnGraph {
  const [client, party] = (['client', 'party'] as const).map((column) =>
    sideOf(analysis, selected, column, rows),
  );
  const edges = edgesOf(analysis, selected, client, party);
  const nodesOf = ({ labels }: Side, column: Column): GraphNode[] =>
    labels.map((label, place) => ({ ...label, ...joined(edges.filter((edge) => edge[column] === place)) }));
  return {
    client,
    party,
    graph: { clients: nodesOf(client, 'client'), parties: nodesOf(party, 'party'), edges },
  };
}
