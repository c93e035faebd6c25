import type { Leak } from '@shared/methods/learning';
import { alignDataset } from '../../mining/align';
import type { Dataset } from '../../mining/dataset';
import {
  growTree,
  leavesOf,
  type Examples,
  type Tree,
  type TreeOptions,
} from '../../mining/trees/decision-tree';
import type { Traffic } from '../../traffic/traffic';
import { strangenessOf } from './classifier/hybrid';
import { findIncidents, type Incidents } from './evaluation/incidents';
import { rankScores, trivialScores, type RankedScores } from './evaluation/ranked-scores';
import { connectionFeatures, describeFeature, type FeatureChoice } from './features/connection';
import { pickExamples } from './labels/examples';
import { columnLabels, type Labels } from './labels/labels';
import { findLeaks } from './labels/leaks';
import { likenessTo, type Likeness } from './lookalikes/likeness';

/** A tree gains little from more, and time would grow with them. */
const MOST_EXAMPLES = 100_000;
/** Derived features come in dozens that say much the same, and would drown the flow's own. */
const DERIVED_WEIGHT = 0.25;

interface TreeJob {
  lessonData: Dataset;
  labels: Labels;
  examples?: Examples;
  /** The rows to judge, unless they are the lesson's own. */
  other?: Dataset;
  options: TreeOptions;
}

export const tasks = {
  labels: async ({ traffic, truth }: { traffic: Traffic; truth?: string }): Promise<Labels> =>
    truth === undefined
      ? columnLabels(traffic)
      : (await import('./labels/truth-file')).readTruth(truth, traffic),

  features: ({ traffic, choice }: { traffic: Traffic; choice: FeatureChoice }): Dataset =>
    connectionFeatures(traffic, choice),

  tree({ lessonData, labels, examples, other, options }: TreeJob): {
    tree: Tree;
    data: Dataset;
    leafOfFlow: Int32Array;
  } {
    const tree = growTree(lessonData, examples ?? pickExamples(labels, MOST_EXAMPLES), {
      ...options,
      firstClassApart: true,
    });
    const data = other ? alignDataset(other, lessonData) : lessonData;
    return { tree, data, leafOfFlow: leavesOf(tree, data) };
  },

  strangeness: (job: { lessonData: Dataset; labels: Labels; data: Dataset }): Float32Array | null =>
    strangenessOf(job.lessonData, job.labels, job.data),

  leaks: (job: { traffic: Traffic; data: Dataset; labels: Labels }): Leak[] =>
    findLeaks(job.traffic, job.data, job.labels),

  incidents: ({ traffic, labels }: { traffic: Traffic; labels: Labels }): Incidents =>
    findIncidents(traffic, labels),

  rank: (job: { scores: Float32Array; incidents: Incidents }): RankedScores =>
    rankScores(job.scores, job.incidents),

  trivial: trivialScores,

  likeness: ({
    data,
    examples,
    isTable,
  }: {
    data: Dataset;
    examples: Uint32Array;
    isTable: boolean;
  }): Likeness =>
    likenessTo(data, examples, (feature) => (!isTable && describeFeature(feature, []) ? DERIVED_WEIGHT : 1)),
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    learning: typeof tasks;
  }
}
