/** Shared-nearest-neighbour clustering (Ertöz, Steinbach and Kumar) of weighted points. */
import { sharedColumn } from '@shared/base/memory';
import type { Points } from '../distance/collapse';
import { indexPoints, neighbourLists } from '../distance/neighbours';

/** All that does not depend on Eps and MinPts, in shared memory. */
export interface SnnGraph {
  k: number;
  /** Per point, its k nearest others. Lists that are short end in -1. */
  lists: Int32Array;
  /** For each entry of a list, the similarity of the two points. It is 0 unless each lists the other. */
  similarities: Uint8Array;
}

/**
 * Similarity is the number of neighbours that two points share. Where `reach` leaves both lists short,
 * the places that are empty in both count as shared, so that a tight group of few points still holds together.
 */
export function snnGraph(points: Points, k: number, reach = Infinity): SnnGraph {
  const lists = neighbourLists(indexPoints(points), k, reach);
  const similarities = sharedColumn(Uint8Array, lists.length);
  const listedBy = new Int32Array(points.count).fill(-1);
  for (let point = 0; point < points.count; point++) {
    let length = 0;
    while (length < k && lists[point * k + length] >= 0) listedBy[lists[point * k + length++]] = point;
    for (let entry = point * k; entry < point * k + length; entry++) {
      const other = lists[entry];
      if (other < point) continue;
      let back = -1;
      let shared = 0;
      let rank = 0;
      for (; rank < k && lists[other * k + rank] >= 0; rank++) {
        const third = lists[other * k + rank];
        shared += +(listedBy[third] === point);
        if (third === point) back = other * k + rank;
      }
      if (back >= 0) similarities[entry] = similarities[back] = shared + k - Math.max(length, rank);
    }
  }
  return { k, lists, similarities };
}

/** Per point, its cluster, from 0, or -1 for noise. A point's duplicates count towards its density. */
export function snnClusters(
  { k, lists, similarities }: SnnGraph,
  weights: Float64Array,
  eps: number,
  minPoints: number,
): Int32Array {
  const count = weights.length;
  const core = new Uint8Array(count);
  for (let point = 0; point < count; point++) {
    let density = weights[point] - 1;
    for (let entry = point * k; entry < (point + 1) * k; entry++)
      if (similarities[entry] >= eps) density += weights[lists[entry]];
    core[point] = +(density >= minPoints);
  }

  const clusterOf = new Int32Array(count).fill(-1);
  const waiting = new Int32Array(count);
  let clusters = 0;
  for (let seed = 0; seed < count; seed++) {
    if (!core[seed] || clusterOf[seed] >= 0) continue;
    clusterOf[seed] = clusters++;
    waiting[0] = seed;
    for (let left = 1; left > 0;) {
      const point = waiting[--left];
      for (let entry = point * k; entry < (point + 1) * k; entry++) {
        const other = lists[entry];
        if (similarities[entry] < eps || !core[other] || clusterOf[other] >= 0) continue;
        clusterOf[other] = clusterOf[seed];
        waiting[left++] = other;
      }
    }
  }

  for (let point = 0; point < count; point++) {
    if (core[point]) continue;
    let best = eps - 1;
    for (let entry = point * k; entry < (point + 1) * k; entry++) {
      if (similarities[entry] <= best || !core[lists[entry]]) continue;
      best = similarities[entry];
      clusterOf[point] = clusterOf[lists[entry]];
    }
  }
  return clusterOf;
}
