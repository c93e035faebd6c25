import { sharedColumn } from '@shared/base/memory';
import { NORMAL_CLASS } from '@shared/methods/evaluation';
import type { SideCounts } from '@shared/methods/patterns';
import { sampleRows } from '../../base/columns/sampling';
import { countMatches, type Item } from '../../mining/patterns/items';
import { NORMAL, relabelled, UNLABELLED, type Labels } from '../learning/labels/labels';

/** The selected flows, ascending, by what they count as; and the finding or label of each. */
export type Sides = Record<keyof SideCounts, Uint32Array> & Pick<Labels, 'classes' | 'ofFlow'>;

export type Judge =
  /** A suppressed flow is normal, even where its finding is still listed. */
  | { ranks: Uint16Array; titles: string[]; suppressed: Uint8Array | null }
  | { scores: Float32Array }
  | { labels: Labels };

/** MINDS' two classes. */
const TOP_SHARE = 0.05;
const BOTTOM_SHARE = 0.3;
const QUANTILE_ROWS = 100_000;

function labelsBy(judge: Judge, selected?: Uint32Array): Pick<Labels, 'classes' | 'ofFlow'> {
  if ('labels' in judge) return judge.labels;
  if ('ranks' in judge) {
    const { ranks, titles, suppressed } = judge;
    const ofFlow = sharedColumn(Int32Array, ranks.length);
    ofFlow.set(ranks);
    suppressed?.forEach((isSuppressed, flow) => isSuppressed && (ofFlow[flow] = NORMAL));
    return { classes: [NORMAL_CLASS, ...titles], ofFlow };
  }
  const { scores } = judge;
  const places = sampleRows((selected ?? scores).length, QUANTILE_ROWS);
  const sorted = Float32Array.from(places, (place) => scores[selected ? selected[place] : place]).sort();
  const low = sorted[Math.ceil(BOTTOM_SHARE * sorted.length) - 1];
  const high = sorted[sorted.length - Math.ceil(TOP_SHARE * sorted.length)];
  return {
    classes: [NORMAL_CLASS, 'Highest scores'],
    ofFlow: relabelled(new Int32Array(scores.length), (_, flow) =>
      scores[flow] <= low ? NORMAL : scores[flow] >= high ? 1 : UNLABELLED,
    ),
  };
}

export function takeSides(judge: Judge, selected?: Uint32Array): Sides {
  const { classes, ofFlow } = labelsBy(judge, selected);
  const count = (selected ?? ofFlow).length;
  const [anomalous, normal, other] = [0, 1, 2].map(() => sharedColumn(Uint32Array, count));
  let [anomalies, normals, others] = [0, 0, 0];
  for (let at = 0; at < count; at++) {
    const flow = selected ? selected[at] : at;
    if (ofFlow[flow] === NORMAL) normal[normals++] = flow;
    else if (ofFlow[flow] === UNLABELLED) other[others++] = flow;
    else anomalous[anomalies++] = flow;
  }
  return {
    classes,
    ofFlow,
    anomalous: anomalous.subarray(0, anomalies),
    normal: normal.subarray(0, normals),
    other: other.subarray(0, others),
  };
}

export function totalsOf({ anomalous, normal, other }: Sides): SideCounts {
  return { anomalous: anomalous.length, normal: normal.length, other: other.length };
}

/** Exactly, over every selected flow. */
export function countSides(patterns: Item[][], sides: Sides): SideCounts[] {
  const [anomalous, normal, other] = [sides.anomalous, sides.normal, sides.other].map((rows) =>
    countMatches(patterns, rows),
  );
  return patterns.map((_, at) => ({ anomalous: anomalous[at], normal: normal[at], other: other[at] }));
}
