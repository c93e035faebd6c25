import type { Cluster } from '@shared/methods/clusters';
import type { Points } from '../../mining/distance/collapse';

/** The clusters of one level: of behaviours, of hosts or of flows. */
export interface Clustering {
  /** Cluster `id` is at position `id - 1`. */
  clusters: Cluster[];
  /** Per flow, the cluster that answers for it, or 0. */
  ofFlow: Int32Array;
  /** For hosts: per flow, the cluster at its other end if that is another one; and per address code, its cluster. */
  ofOtherEnd?: Int32Array;
  ofHost?: Int32Array;
  /** What each cluster is like, by id. The picture puts like ones side by side. */
  centres: () => Points;
}

/** From a few numbers for each cluster, in the order of their ids. */
export function centresFrom(places: number[][]): Points {
  const dimensions = places.at(0)?.length ?? 0;
  return {
    count: places.length + 1,
    dimensions,
    categories: 0,
    coordinates: Float64Array.from([...new Array<number>(dimensions).fill(0), ...places.flat()]),
    weights: new Float64Array(places.length + 1).fill(1),
  };
}
