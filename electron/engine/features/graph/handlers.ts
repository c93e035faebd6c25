import type { Handlers } from '@shared/api';
import type { GraphApi, GraphMember, GraphNode, GraphPart, GraphQuery } from '@shared/api/graph';
import { allOf } from '@shared/filter/write';
import { parseNetwork } from '@shared/network/addresses';
import { heaviest } from '../../base/columns/heaviest';
import { derived } from '../../base/derived';
import { serviceWords } from '../../detect/kit/words';
import { SERVICE_COUNT, serviceOf } from '../../network/ports';
import type { Analysis } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { exactFilter } from '../kit/sets';
import { describeEnd, type Column } from './ends';
import { drawGraph, withBothEnds, type DrawnGraph } from './graph';

const ROWS = { least: 6, most: 100 };
const LISTED = 5;
const COLUMNS: Column[] = ['client', 'party'];

interface Drawn extends DrawnGraph {
  analysis: Analysis;
  selected: Uint32Array;
}

const drawnOf = derived(
  (all: Uint32Array, analysis: Analysis, rows: number): Drawn => {
    const selected = withBothEnds(analysis.scene, all);
    return { analysis, selected, ...drawGraph(analysis, selected, rows) };
  },
  (all, { scene, ranks, listed }, rows) => [all, scene, ranks, listed, rows],
);

/** The places among the selected flows of those on a node or an edge. */
function placesOn(drawn: Drawn, part: GraphPart): Uint32Array {
  const [isClient, isParty] = COLUMNS.map((column) => {
    const { labels, nodeOf, ends } = drawn[column];
    const node = labels.findIndex(({ key }) => key === part[column]);
    return (at: number): boolean => part[column] === undefined || nodeOf[ends.of[at]] === node;
  });
  const places = new Uint32Array(drawn.selected.length);
  let count = 0;
  for (let at = 0; at < places.length; at++) if (isClient(at) && isParty(at)) places[count++] = at;
  return places.subarray(0, count);
}

function commonest(
  size: number,
  places: Uint32Array,
  codeOf: (at: number) => number,
): { code: number; flows: number }[] {
  const counts = new Uint32Array(size);
  for (const at of places) counts[codeOf(at)]++;
  return heaviest(size, (code) => counts[code], LISTED).rows.map((code) => ({ code, flows: counts[code] }));
}

export function graphApi(desk: Desk): Handlers<GraphApi> {
  async function draw({ filter, rows }: GraphQuery): Promise<Drawn> {
    const analysis = desk.analysis();
    const room = Math.max(ROWS.least, Math.min(ROWS.most, Math.floor(rows)));
    return { ...drawnOf(await analysis.store.select(filter), analysis, room), analysis };
  }

  return {
    async graph(query) {
      const { graph, analysis } = await draw(query);
      const regionsOf = await analysis.regions.finder();
      const withOwner = (node: GraphNode): GraphNode => {
        const block = node.section === 'outside' && parseNetwork(node.title);
        const owner = block ? regionsOf(block.words).asn : undefined;
        const name = owner?.key && owner.name.replace(`${owner.key} `, '');
        return { ...node, about: [node.about, name].filter(Boolean).join(' · ') };
      };
      return { ...graph, clients: graph.clients.map(withOwner), parties: graph.parties.map(withOwner) };
    },

    async graphDetail(query, part) {
      const drawn = await draw(query);
      const { analysis, selected } = drawn;
      const { proto, dport } = analysis.traffic.flows;
      const places = placesOn(drawn, part);
      const [clients, parties] = COLUMNS.map((column): GraphMember[] => {
        const { of, flows: perEnd } = drawn[column].ends;
        return commonest(perEnd.length, places, (at) => of[at]).map(({ code, flows }) => ({
          ...describeEnd(analysis.scene, code),
          flows,
        }));
      });
      const services = commonest(SERVICE_COUNT, places, (at) =>
        serviceOf(proto[selected[at]], dport[selected[at]]),
      );
      return {
        clients,
        parties,
        services: services.map(({ code, flows }) => ({ name: serviceWords(code), flows })),
      };
    },

    async graphFilter(query, part) {
      const drawn = await draw(query);
      const labels = COLUMNS.flatMap((column) =>
        drawn[column].labels.filter(({ key }) => key === part[column]),
      );
      const wording = {
        within: query.filter,
        readable: allOf(...labels.map(({ filter }) => filter)),
        name: labels.map(({ title }) => title).join(' to '),
      };
      return exactFilter(
        drawn.analysis,
        wording,
        placesOn(drawn, part).map((at) => drawn.selected[at]),
      );
    },
  };
}
