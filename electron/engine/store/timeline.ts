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
  const [all, flagged, bytes, flaggedBytes] = Array.from({ length: 4 }, () =>
    new Array<number>(slices).fill(0),
  );
  const perSecond = slices / (range.end - range.start || 1);
  for (let at = 0; at < selected.length; at++) {
    const flow = selected[at];
    const start = flows.start[flow];
    if (!(start >= range.start && start <= range.end)) continue;
    const slice = Math.min(slices - 1, Math.floor((start - range.start) * perSecond));
    const volume = flows.srcBytes[flow] + flows.dstBytes[flow];
    all[slice]++;
    bytes[slice] += volume;
    if (ranks[flow] === 0) continue;
    flagged[slice]++;
    flaggedBytes[slice] += volume;
  }
  return { range, flows: { all, flagged }, bytes: { all: bytes, flagged: flaggedBytes } };
}
