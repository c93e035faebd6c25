import type { Finding } from '../findings/finding';

/** The parts of a column. A group is a multicast or broadcast address. */
export const SECTIONS = ['inside', 'named', 'outside', 'group'] as const;
export type Section = (typeof SECTIONS)[number];

/** Of some flows. */
export interface Talk {
  flows: number;
  failed: number;
  bytes: number;
  /** The listed findings among them, the gravest first. `rank` is the place in the list, from 1. */
  findings: (Pick<Finding, 'key' | 'title' | 'severity'> & { rank: number })[];
}

/** One host or party, or several that belong together. */
export interface GraphNode extends Talk {
  /** Tells it from the others of its column. */
  key: string;
  section: Section;
  /** The subnet under which it stands, or else its section's name. */
  heading: string;
  title: string;
  /** A host's name, or what several have in common. */
  about: string;
  members: number;
  /** It holds what was left when the rows ran out. */
  isRest: boolean;
}

export interface GraphEdge extends Talk {
  /** Places in `Graph.clients` and `Graph.parties`. */
  client: number;
  party: number;
}

/** Every flow of the selection that has addresses lies on exactly one edge. */
export interface Graph {
  clients: GraphNode[];
  parties: GraphNode[];
  edges: GraphEdge[];
}

export interface GraphQuery {
  filter: string;
  /** How many nodes and headings a column has room for. */
  rows: number;
}

/** The keys of a node, or of both ends of an edge. */
export interface GraphPart {
  client?: string;
  party?: string;
}

export interface GraphDetail {
  /** The busiest few of each. */
  services: { name: string; flows: number }[];
  clients: GraphMember[];
  parties: GraphMember[];
}

export interface GraphMember {
  title: string;
  about: string;
  isHost: boolean;
  flows: number;
}

export interface GraphApi {
  graph(query: GraphQuery): Graph;
  graphDetail(query: GraphQuery, part: GraphPart): GraphDetail;
  /** Matches, within the query's filter, just the flows of the part. */
  graphFilter(query: GraphQuery, part: GraphPart): string;
}
