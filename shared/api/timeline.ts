import type { TimeRange, TimeSeries } from '../base/time';

export interface Timeline {
  range: TimeRange;
  flows: TimeSeries;
  bytes: TimeSeries;
}

export interface TimelineApi {
  timeline(filter: string, range: TimeRange, slices: number): Timeline;
}
