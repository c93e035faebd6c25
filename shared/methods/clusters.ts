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

export interface Cluster {
  /** From 1, the most surprising first. */
  id: number;
  /** Made from the content, so that names outlive a rerun. */
  key: string;
  flows: number;
  /** "412 flows, one host to 9 inside hosts, TCP 8200, about 90 B" */
  description: string;
  /** Two or three words: "TCP 8200". */
  label: string;
  /** -log2 of the share of the traffic that is in this cluster or close to it. */
  bits: number;
}

/** A bubble's radius in the overview. Were its area to grow with the flows, the small odd clusters would vanish. */
export function bubbleRadius(flows: number): number {
  return flows ** 0.25;
}
