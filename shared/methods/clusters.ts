export interface ClusterParameters {
  method: 'snn' | 'k-prototypes';
  /** Neighbours listed per point. */
  k: number;
  /** Neighbours that two points must share to be linked. */
  eps: number;
  /** Linked flows that make a point the core of a cluster. */
  minPts: number;
  prototypes: number;
  /** Keys of clusters that the user has marked as known. They are no evidence. */
  known: string[];
}

export const CLUSTER_DEFAULTS: ClusterParameters = {
  method: 'snn',
  k: 20,
  eps: 7,
  minPts: 10,
  prototypes: 12,
  known: [],
};

export const CLUSTER_RANGES = {
  k: { min: 5, max: 40 },
  eps: { min: 1, max: 39 },
  minPts: { min: 2, max: 100 },
  prototypes: { min: 2, max: 40 },
} as const;

export type ClusterLevel = 'behaviours' | 'hosts' | 'flows';

export const KEY_PREFIX = { behaviours: 'b-', hosts: 'h-' };

export function levelOfKey(key: string): ClusterLevel {
  return key.startsWith(KEY_PREFIX.behaviours)
    ? 'behaviours'
    : key.startsWith(KEY_PREFIX.hosts)
      ? 'hosts'
      : 'flows';
}

export interface Cluster {
  /** From 1, within its level. */
  id: number;
  /** Made from the content, so that names outlive a rerun. */
  key: string;
  flows: number;
  /** "412 flows, one host to 9 inside hosts, TCP 8200, about 90 B" */
  description: string;
  /** A few words: "example.org, TCP 8200". */
  label: string;
  /** The service or peer group that it is drawn with, if that is not its label. */
  island?: string;
  /** In a cluster of hosts, how many; and whether it is one host that sits apart from its peers. */
  hosts?: number;
  isApart?: boolean;
  /** Of flows: -log2 of the share of the traffic that is in it or close to it. Otherwise the mean score of its flows. */
  bits: number;
}

/** A bubble's radius in the overview. Were its area to grow with the flows, the small odd clusters would vanish. */
export function bubbleRadius({ flows, hosts }: Pick<Cluster, 'flows' | 'hosts'>): number {
  return hosts === undefined ? (flows + 4) ** 0.25 : 2 * hosts ** 0.25;
}
