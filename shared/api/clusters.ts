import type { Unit } from '../base/units';
import type { Cluster, ClusterLevel } from '../methods/clusters';
import type { FlowRow } from './flows';

export interface Circle {
  x: number;
  y: number;
  r: number;
}

/** Where the clusters lie in the overview. The whole picture is centred on the origin. */
export interface ClusterLayout {
  width: number;
  height: number;
  /** Of very many clusters, only the first and the largest are placed. */
  bubbles: (Circle & { id: number })[];
  /** Each holds the clusters that share a service or peer group. The largest come first. */
  islands: (Circle & { label: string })[];
}

export interface CountedCluster extends Cluster {
  /** Its flows that the filter matches. */
  matching: number;
  /** Its flows that belong to a listed finding, and the gravest of those findings. */
  flagged: number;
  finding: FlowRow['finding'];
  /** The mean score of its flows, in bits. */
  evidence: number;
}

export interface ClusterOverview {
  level: ClusterLevel;
  /** All of them, in the order in which they deserve a look. */
  clusters: CountedCluster[];
  /** Matching flows that are in no cluster. */
  noise: number;
  layout: ClusterLayout;
}

/** One feature, for all traffic and then for each cluster that was asked for. */
export interface NumberProfile {
  name: string;
  unit: Unit;
  /** Bins are equal on a symmetric log scale with this constant. */
  constant: number;
  edges: number[];
  shares: number[][];
  medians: number[];
}

export interface CategoryProfile {
  name: string;
  /** The commonest in the clusters, each with its share of all traffic and then of each cluster. */
  values: { text: string; shares: number[] }[];
}

export interface HostGraph {
  /** The busiest first. Where more hosts remain, the last node stands for them and has no address. */
  sources: HostNode[];
  destinations: HostNode[];
  links: { source: number; destination: number; flows: number }[];
}

export interface HostNode {
  address: string;
  hosts: number;
  flows: number;
  inside: boolean;
}

export interface ClusterProfile {
  keys: string[];
  /** Those that differ most come first. */
  numbers: NumberProfile[];
  categories: CategoryProfile[];
  /** Features rest on at most so many flows of each cluster, and of all traffic. */
  sampled: number;
  /** One per cluster; none where the input has no addresses. */
  graphs: HostGraph[];
}

export type Member = Pick<FlowRow, 'finding'> & { flows: number };

/** The first of each: those in findings, then the busiest. */
export interface ClusterMembers {
  hosts: { total: number; rows: (Member & { address: string; name: string })[] };
  behaviours: {
    total: number;
    rows: (Member & { client: string; party: string; service: string; filter: string })[];
  };
}

export interface ClustersApi {
  clusterOverview(level: ClusterLevel, filter: string): ClusterOverview;
  /** Of the flows of one or two clusters that the filter matches. */
  clusterProfile(level: ClusterLevel, keys: string[], filter: string): ClusterProfile;
  clusterMembers(level: ClusterLevel, key: string, filter: string): ClusterMembers;
}
