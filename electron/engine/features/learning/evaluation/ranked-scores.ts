import { sharedColumn } from '@shared/base/memory';
import { meanAndDeviation, quantile } from '@shared/base/statistics';
import type { Curve, Confusion } from '@shared/methods/evaluation';
import { groupByCode } from '../../../base/columns/groups';
import { sampleRows } from '../../../base/columns/sampling';
import { countAtLeast, curveOf } from '../../../mining/curves';
import type { Traffic } from '../../../traffic/traffic';
import type { Incidents } from './incidents';

/** A scorer's scores, sorted within the normal flows and within each incident, so that any threshold is a quick search. */
export interface RankedScores {
  sorted: Float32Array;
  offsets: Uint32Array;
  curve: Curve | null;
  judged: number;
}

/** A flow without a score ranks below all others. */
export function rankScores(scores: Float32Array, incidents: Incidents): RankedScores {
  const { offsets, members } = groupByCode(incidents.ofFlow, incidents.list.length + 1);
  const sorted = sharedColumn(Float32Array, members.length);
  let unscored = 0;
  for (let at = 0; at < members.length; at++) {
    const score = scores[members[at]];
    if (Number.isNaN(score)) unscored++;
    sorted[at] = Number.isNaN(score) ? -Infinity : score;
  }
  for (let group = 0; group + 1 < offsets.length; group++)
    sorted.subarray(offsets[group], offsets[group + 1]).sort();
  const [normals, attacks] = [sorted.subarray(0, offsets[1]), sorted.slice(offsets[1]).sort()];
  const curve = normals.length > 0 && attacks.length > 0 ? curveOf(attacks, normals) : null;
  return { sorted, offsets, curve, judged: 1 - unscored / (members.length || 1) };
}

export function tallyAt({ sorted, offsets }: RankedScores, threshold: number): Confusion {
  const [falseAlarms, ...caught] = Array.from(offsets.subarray(1), (end, group) =>
    countAtLeast(sorted.subarray(offsets[group], end), Math.fround(threshold)),
  );
  return { threshold, falseAlarms, caught };
}

const TRIVIAL_FLAGGED_SHARE = 0.01;

/** What any detector must beat: a flow's bytes, or a table row's distance from the mean in its oddest column. */
export function trivialScores({ flows, table }: Traffic): { scores: Float32Array; threshold: number } {
  const scores = sharedColumn(Float32Array, flows.count);
  if (!table) scores.forEach((_, flow) => (scores[flow] = flows.srcBytes[flow] + flows.dstBytes[flow]));
  for (const { values } of table?.numeric ?? []) {
    const { mean, deviation } = meanAndDeviation(values.filter(Number.isFinite));
    values.forEach(
      (value, row) => (scores[row] = Math.max(scores[row], Math.abs(value - mean) / deviation || 0)),
    );
  }
  const sample = Float32Array.from(sampleRows(scores.length, 100_000), (row) => scores[row]);
  return { scores, threshold: quantile(sample, 1 - TRIVIAL_FLAGGED_SHARE) ?? 0 };
}
