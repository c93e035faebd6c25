import type {
  Branch,
  ContextSummary,
  Novelty,
  Page,
  RankedValue,
  UnexpectednessGrid,
  WorkedEvent,
} from '@shared/api/simplicity';
import { FIELDS, type Field } from '@shared/methods/simplicity';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import type { Traffic } from '../../traffic/traffic';
import { listContexts, listNovelties, listValues } from './browse';
import { describeEvent } from './describe-event';
import { countGrid, findNext, findStrongest, type Selection } from './seek';

interface Listing {
  detail: SimplicityDetail;
  limit: number;
}

/** What the Simplicity view asks. Each may cross all events, so they run in the pool. */
export const tasks = {
  novelties: ({ detail, limit }: Listing): Page<Novelty> => listNovelties(detail, limit),

  contexts: ({ detail, search, limit }: Listing & { search: string }): Page<ContextSummary> =>
    listContexts(detail, search, limit),

  values: (job: Listing & { context: number; field: Field; search: string }): Page<RankedValue> =>
    listValues(job.detail, job.context, FIELDS.indexOf(job.field), job.search, job.limit),

  event: (job: { traffic: Traffic; detail: SimplicityDetail; event: number }): WorkedEvent =>
    describeEvent(job.traffic, job.detail, job.event),

  grid: (job: Selection & { slices: number }): UnexpectednessGrid | null => countGrid(job, job.slices),

  strongest: (job: Selection & { branch?: Branch }): number | null => findStrongest(job, job.branch),

  step: (job: Selection & { from: number; direction: number; bits: number }): number | null =>
    findNext(job, job.from, job.direction, job.bits),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    simplicity: typeof tasks;
  }
}
