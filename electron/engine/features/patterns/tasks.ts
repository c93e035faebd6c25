import type { Mined } from '@shared/methods/patterns';
import type { WindowSpec } from '@shared/traffic/window-features';
import type { Traffic } from '../../traffic/traffic';
import type { Labels } from '../learning/labels/labels';
import type { MiningJob } from './intrusion/intrusion-patterns';
import { takeSides, type Judge, type Sides } from './sides';
import { summaryOf } from './summary-lines';

export const tasks = {
  sides: ({ judge, selected }: { judge: Judge; selected?: Uint32Array }): Sides => takeSides(judge, selected),
  summary: summaryOf,
  mine: async (job: MiningJob): Promise<Mined> =>
    (await import('./intrusion/intrusion-patterns')).minePatterns(job),
  windows: async ({ traffic, labels }: { traffic: Traffic; labels: Labels }): Promise<WindowSpec[]> =>
    (await import('./intrusion/intrusion-patterns')).minedFeatures(traffic, labels),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    patterns: typeof tasks;
  }
}
