import type { TimeRange } from '../base/time';

/** One value per equal slice of time. */
export interface TimeSeries {
  all: number[];
  flagged: number[];
}

export interface Timeline {
  range: TimeRange;
  flows: TimeSeries;
  bytes: TimeSeries;
}

export interface TimelineApi {
  timeline(filter: string, range: TimeRange, slices: number): Timeline;
}
