import type { Handlers } from '@shared/api';
import type { SimplicityApi } from '@shared/api/simplicity';
import { sharedColumn } from '@shared/base/memory';
import type { Workspace } from '../../app/workspace';
import type { Runner } from '../../base/pool/runner';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import type { Selection } from '../../detect/detectors/simplicity/seek';
import type { Assessment } from '../../detect/kit/detector';

const NOVELTIES_LISTED = 100;

export function simplicityApi(workspace: Workspace): Handlers<SimplicityApi> {
  const assessment = (): Assessment<SimplicityDetail> => workspace.session.assessment('simplicity');
  const runner = (): Runner => workspace.session.runner;

  async function selection(filter: string): Promise<Selection> {
    const { session } = workspace;
    const flows = await session.select(filter);
    const { traffic } = session;
    const selected = sharedColumn(Uint8Array, traffic.flows.count);
    for (let at = 0; at < flows.length; at++) selected[flows[at]] = 1;
    return { traffic, detail: assessment().detail, selected };
  }

  return {
    async simplicityOverview() {
      const { detail, threshold } = assessment();
      const { parameters, baseline, events } = detail;
      const { items, total } = await runner().run('simplicity', 'novelties', {
        detail,
        limit: NOVELTIES_LISTED,
      });
      return {
        kind: events.kind,
        parameters,
        baseline,
        events: events.count - events.leftOut,
        leftOut: events.leftOut,
        automatic: threshold,
        novelties: items,
        noveltyCount: total,
      };
    },

    simplicityGrid: async (filter, slices) =>
      runner().run('simplicity', 'grid', { ...(await selection(filter)), slices }),

    simplicityContexts: (search, limit) =>
      runner().run('simplicity', 'contexts', { detail: assessment().detail, search, limit }),

    simplicityValues: (context, field, search, limit) =>
      runner().run('simplicity', 'values', { detail: assessment().detail, context, field, search, limit }),

    simplicityEvent: (event) =>
      runner().run('simplicity', 'event', {
        traffic: workspace.session.traffic,
        detail: assessment().detail,
        event,
      }),

    simplicityStrongest: async (filter, branch) =>
      runner().run('simplicity', 'strongest', { ...(await selection(filter)), branch }),

    simplicityStep: async (filter, from, direction, bits) =>
      runner().run('simplicity', 'step', { ...(await selection(filter)), from, direction, bits }),
  };
}
