import type { Handlers } from '@shared/api';
import type { TimelineApi } from '@shared/api/timeline';
import type { Desk } from '../kit/desk';

export function timelineApi(desk: Desk): Handlers<TimelineApi> {
  return {
    timeline: (filter, range, slices) => desk.analysis().store.timeline(filter, range, slices),
  };
}
