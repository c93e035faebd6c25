import type { Handlers } from '@shared/api';
import type { TimelineApi } from '@shared/api/timeline';
import type { Workspace } from '../../app/workspace';
import { countOverTime } from '../../store/timeline';

export function timelineApi(workspace: Workspace): Handlers<TimelineApi> {
  return {
    async timeline(filter, range, slices) {
      const { session } = workspace;
      const selected = await session.select(filter);
      return countOverTime(session.traffic.flows, selected, session.ranks, range, slices);
    },
  };
}
