import type { Handlers } from '@shared/api';
import type { SimplicityApi } from '@shared/api/simplicity';
import { sharedColumn } from '@shared/base/memory';
import type { Runner } from '../../base/pool/runner';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import type { Assessment } from '../../detect/kit/detector';
import { assessmentOf } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import type { Selection } from './seek';

const NOVELTIES_LISTED = 100;

export function simplicityApi(desk: Desk): Handlers<SimplicityApi> {
  const assessment = (): Assessment<SimplicityDetail> => assessmentOf(desk.analysis().outcomes.simplicity);
  const runner = (): Runner => desk.analysis().runner;

  async function selection(filter: string): Promise<Selection> {
    const analysis = desk.analysis();
    const flows = await analysis.store.select(filter);
    const { traffic } = analysis;
    const selected = sharedColumn(Uint8Array, traffic.flows.count);
    for (let at = 0; at < flows.length; at++) selected[flows[at]] = 1;
    return { traffic, detail: assessmentOf(analysis.outcomes.simplicity).detail, selected };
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
        traffic: desk.analysis().traffic,
        detail: assessment().detail,
        event,
      }),

    simplicityStrongest: async (filter, branch) =>
      runner().run('simplicity', 'strongest', { ...(await selection(filter)), branch }),

    simplicityStep: async (filter, from, direction, bits) =>
      runner().run('simplicity', 'step', { ...(await selection(filter)), from, direction, bits }),
  };
}
