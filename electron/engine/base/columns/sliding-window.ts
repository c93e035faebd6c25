import type { Groups } from './groups';

/** Keeps a measure up to date as rows pass through a window. */
export interface WindowMeter {
  leave(row: number): void;
  /** `earlier` rows are in the window as this one enters. */
  enter(row: number, earlier: number): void;
}

/** Passes each group's rows, which are in order of time, through a window that looks back within both limits. */
export function slideWindow(
  { count, offsets, members }: Groups,
  times: Float64Array,
  { seconds, rows }: { seconds: number; rows: number },
  meter: WindowMeter,
): void {
  let oldest = 0;
  for (let group = 0; group < count; group++) {
    for (let at = offsets[group]; at < offsets[group + 1]; at++) {
      const first = Math.max(offsets[group], at - rows);
      const earliest = times[members[at]] - seconds;
      while (oldest < first || times[members[oldest]] < earliest) meter.leave(members[oldest++]);
      meter.enter(members[at], at - oldest);
    }
  }
}
