import { sort } from 'd3';
import type { Graph, GraphEdge, GraphNode, Talk } from '@shared/api/graph';
import { GRAVITY } from '@shared/findings/gravity';

export const ROW_HEIGHT = 19;
export const HEADING_HEIGHT = 19;
const MOST_ROW_HEIGHT = 34;
const MARKER_GAP = { across: 24, down: 17 };
/** Where along its edge a finding's number may stand, the best first: near a party, lines have parted. */
const MARKER_PLACES = [0.9, 0.8, 0.7, 0.1, 0.2, 0.6, 0.3, 0.5, 0.4];

export interface PlacedNode {
  node: GraphNode;
  /** Of its middle. */
  y: number;
  /** The top of the heading, if it is the first node under one. */
  headingY?: number;
}

export const gravityOf = ({ findings }: Talk): number =>
  findings.length > 0 ? GRAVITY[findings[0].severity] : 0;
const byGravity = (a: Talk, b: Talk): number => gravityOf(b) - gravityOf(a) || b.flows - a.flows;

const isFirstUnderHeading = (nodes: GraphNode[], at: number): boolean =>
  nodes[at].heading !== nodes[at - 1]?.heading;

export function heightOf(nodes: GraphNode[]): number {
  return (
    nodes.length * ROW_HEIGHT +
    nodes.filter((_, at) => isFirstUnderHeading(nodes, at)).length * HEADING_HEIGHT
  );
}

/** Under each heading, outside parties are put in the order of the clients that matter most to them, so that fewer lines cross. */
export function untangled(graph: Graph): Graph {
  const { parties, edges } = graph;
  const gravest = edges.toSorted(byGravity);
  const clientOf = (party: number): number =>
    parties[party].section === 'inside' ? 0 : (gravest.find((edge) => edge.party === party)?.client ?? 0);
  const headingOf = (party: number): number =>
    parties.findIndex(({ heading }) => heading === parties[party].heading);
  const order = sort(parties.keys(), headingOf, (party) => parties[party].isRest, clientOf);
  return {
    ...graph,
    parties: order.map((party) => parties[party]),
    edges: edges.map((edge) => ({ ...edge, party: order.indexOf(edge.party) })),
  };
}

/** A short column is spread out a little, and centred. */
export function placeColumn(nodes: GraphNode[], height: number): PlacedNode[] {
  const slack = Math.min(MOST_ROW_HEIGHT - ROW_HEIGHT, (height - heightOf(nodes)) / nodes.length);
  let top = (height - heightOf(nodes) - slack * nodes.length) / 2;
  return nodes.map((node, at) => {
    const headingY = isFirstUnderHeading(nodes, at) ? top + slack / 2 : undefined;
    top += ROW_HEIGHT + slack + (headingY === undefined ? 0 : HEADING_HEIGHT);
    return { node, headingY, y: top - (ROW_HEIGHT + slack) / 2 };
  });
}

export interface PlacedEdge {
  edge: GraphEdge;
  path: string;
  width: number;
  marker?: { x: number; y: number };
}

/** In the order of drawing, findings last. Their numbers keep clear of each other. */
export function placeEdges(
  { edges }: Graph,
  clients: PlacedNode[],
  parties: PlacedNode[],
  span: number,
): PlacedEdge[] {
  const most = Math.log1p(edges.reduce((top, { flows }) => Math.max(top, flows), 10));
  const markers: { x: number; y: number }[] = [];
  const numbered = new Map<number, number>();
  return edges
    .toSorted(byGravity)
    .map((edge) => {
      const [from, to, middle] = [clients[edge.client].y, parties[edge.party].y, span / 2];
      const pointAt = (share: number): { x: number; y: number } => ({
        x: span * (1.5 * share * (1 - share) + share ** 3),
        y: from + (to - from) * share ** 2 * (3 - 2 * share),
      });
      // A finding that spreads over many edges is numbered on its busiest few.
      const rank = edge.findings.at(0)?.rank ?? 0;
      numbered.set(rank, (numbered.get(rank) ?? 0) + 1);
      const marker = (rank > 0 && (numbered.get(rank) ?? 0) <= 2 ? MARKER_PLACES : [])
        .map(pointAt)
        .find(({ x, y }) =>
          markers.every(
            (other) => Math.abs(other.x - x) > MARKER_GAP.across || Math.abs(other.y - y) > MARKER_GAP.down,
          ),
        );
      if (marker) markers.push(marker);
      const path = `M0,${from.toFixed(1)}C${middle},${from.toFixed(1)} ${middle},${to.toFixed(1)} ${span},${to.toFixed(1)}`;
      return { edge, path, marker, width: 0.75 + 4 * (Math.log1p(edge.flows) / most) ** 2 };
    })
    .reverse();
}
