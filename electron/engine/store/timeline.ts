import type { Timeline } from '@shared/api/timeline';
import type { TimeRange } from '@shared/base/time';
import type { FlowTable } from '../traffic/flow-table';

const MAX_SLICES = 2000;

/** Counts flows by the slice of time in which they begin. `ranks` is above 0 for a flagged flow. */
export function countOverTime(
  flows: FlowTable,
  selected: Uint32Array,
  ranks: Uint16Array,
  range: TimeRange,
  wanted: number,
): Timeline {
  const slices = Math.max(1, Math.min(MAX_SLICES, Math.floor(wanted)));
  const [all, flagged, bytes, flaggedBytes] = [0, 1, 2, 3].map(() => new Float64Array(slices));
  const { start: starts, srcBytes, dstBytes } = flows;
  const { start: first, end: last } = range;
  const perSecond = slices / (last - first || 1);
  for (let at = 0; at < selected.length; at++) {
    const flow = selected[at];
    const start = starts[flow];
    if (!(start >= first && start <= last)) continue;
    const slice = Math.min(slices - 1, ((start - first) * perSecond) | 0);
    const volume = srcBytes[flow] + dstBytes[flow];
    all[slice]++;
    bytes[slice] += volume;
    if (ranks[flow] === 0) continue;
    flagged[slice]++;
    flaggedBytes[slice] += volume;
  }
  return {
    range,
    flows: { all: [...all], flagged: [...flagged] },
    bytes: { all: [...bytes], flagged: [...flaggedBytes] },
  };
}
