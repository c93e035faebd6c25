import type { Bars, Cell, Evaluation, Confusion } from '../methods/evaluation';
import type {
  FlowPath,
  HybridVerdict,
  HybridView,
  Leak,
  Lookalikes,
  LookalikeSearch,
  Study,
  Trace,
  TreeView,
} from '../methods/learning';

/** Flows that no filter of their own describes. */
export type Picked =
  | { kind: 'cell'; study: Study; bars: Bars; cell: Cell }
  | { kind: 'node'; study: Study; node: number }
  | { kind: 'verdict'; study: Study; budget: number; verdict: HybridVerdict; label?: number }
  | { kind: 'lookalikes'; search: LookalikeSearch };

/** Every call says all that its answer depends on. The engine keeps the latest tree, so only the first is slow. */
export interface LearningApi {
  evaluation(study: Study): Evaluation;
  /** By scorer. */
  tallies(study: Study, bars: Bars): Record<string, Confusion>;
  decisionTree(study: Study): TreeView;
  flowPath(study: Study, trace: Trace): FlowPath;
  labelLeaks(study: Study): Leak[];
  hybridVerdicts(study: Study, budget: number): HybridView;
  lookalikes(search: LookalikeSearch): Lookalikes;
  /** A filter for the flows, as a set that goes by `name`. */
  pickFlows(name: string, picked: Picked): string;
}
