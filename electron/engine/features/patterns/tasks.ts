import type { Mined } from '@shared/methods/patterns';
import type { MiningJob } from './intrusion/intrusion-patterns';
import { takeSides, type Judge, type Sides } from './sides';
import { summaryOf } from './summary-lines';

export const tasks = {
  sides: ({ judge, selected }: { judge: Judge; selected?: Uint32Array }): Sides => takeSides(judge, selected),
  summary: summaryOf,
  mine: async (job: MiningJob): Promise<Mined> =>
    (await import('./intrusion/intrusion-patterns')).minePatterns(job),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    patterns: typeof tasks;
  }
}
