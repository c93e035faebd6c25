/** The steps from an analysis and a study to a trained tree. Each is kept until what it was made from changes. */
import { canonical, derived } from '../../base/derived';
import { UserError } from '@shared/base/errors';
import { DEFAULT_TREE, type Leak, type Study } from '@shared/methods/learning';
import type { Runner } from '../../base/pool/runner';
import type { Analysis } from '../kit/analysis';
import { fileVersion } from '../../ingest/files/files';
import { readTraffic } from '../../ingest/read-traffic';
import type { ReadOptions } from '../../ingest/files/source';
import type { Traffic } from '../../traffic/traffic';
import { fitted } from './classifier/fit';
import type { Judged } from './classifier/hybrid';
import { featuresOf, judge, train, type Trained } from './classifier/training';
import type { Lesson } from './labels/examples';
import { labelsBetween, NORMAL, splitByTime, UNLABELLED, type Labels } from './labels/labels';
import { verdictLabels, verdictLesson, verdictsOf } from './labels/verdicts';

export type PathStudy = Study<string>;

/** Changes when the file does, so that a corrected truth file is read again. */
const versionOf = (path?: string): string | undefined => path && fileVersion(path);

export async function readLesson(
  file: string,
  truth: string | undefined,
  options: ReadOptions,
  runner: Runner,
): Promise<Lesson> {
  const traffic = await readTraffic([file], { ...options, range: undefined }, { runner });
  const labels = await runner.run('learning', 'labels', { traffic, truth });
  return { traffic, labels: { ...labels, warnings: [...traffic.health.warnings, ...labels.warnings] } };
}

const labelsIn = derived(
  (traffic: Traffic, runner: Runner, truth?: string) => runner.run('learning', 'labels', { traffic, truth }),
  (_traffic, _runner, truth) => [versionOf(truth)],
);

export const labelsOf = ({ traffic, runner }: Analysis, truth?: string): Promise<Labels> =>
  labelsIn(traffic, runner, truth);

/** Typing a note trains nothing again. */
const markedIn = derived(
  (_traffic: Traffic, analysis: Analysis) => verdictLabels(analysis),
  (_traffic, analysis) => [
    analysis.findings,
    canonical(verdictsOf(analysis).map(({ key, verdict, name }) => [key, verdict, name])),
  ],
);

export const markedOf = (analysis: Analysis): Promise<Labels> => markedIn(analysis.traffic, analysis);

const labelsFrom = derived((labels: Labels, first: number) => labelsBetween(labels, first));
const verdictLessonOf = derived(verdictLesson);

const lessonInFile = derived(
  (runner: Runner, file: string, truth: string | undefined, options: ReadOptions) =>
    readLesson(file, truth, options, runner),
  (_runner, file, truth, options) => [versionOf(file), versionOf(truth), canonical(options)],
);

const lessonBeforeSplit = derived((traffic: Traffic, labels: Labels, share: number): Lesson => {
  const earlier = labelsBetween(labels, 0, share < 1 ? splitByTime(traffic, share) : Infinity);
  if (!earlier.ofFlow.some((label) => label > 0) && labels.ofFlow.some((label) => label > 0))
    throw new UserError('No attack lies before the split. Move it later.');
  return { traffic, labels: earlier };
});

const trainedOn = derived((traffic: Traffic, lesson: Lesson, tree: Study['tree'], runner: Runner) =>
  train(runner, lesson, traffic, tree),
);

/** The anomaly half rests on the features, whatever the shape of the tree. */
const strangenessIn = derived(
  (_traffic: Traffic, trained: Trained, _tree: Study['tree'], runner: Runner) => judge(runner, trained),
  (_traffic, { lesson, windows }, { portable, without }) => [lesson, canonical([portable, without, windows])],
);

const judgedBy = derived(
  ({ tree, leafOfFlow }: Trained, strangeness: Judged['strangeness'], traffic: Traffic) =>
    fitted({ tree, leafOfFlow, strangeness }, traffic),
);

const leaksIn = derived(
  async (traffic: Traffic, labels: Labels, trained: Trained | undefined, runner: Runner) => {
    const data = trained?.lessonData ?? (await featuresOf(runner, traffic, DEFAULT_TREE));
    return runner.run('learning', 'leaks', { traffic, labels, data });
  },
);

/** The first flow that the tree has not learned from. */
export function firstTested({ traffic }: Analysis, { teacher }: PathStudy): number {
  return teacher?.kind === 'labels' && teacher.share < 1 ? splitByTime(traffic, teacher.share) : 0;
}

/** What is known of the case's flows, less those that were split off for training. */
export async function truthOf(analysis: Analysis, study: PathStudy): Promise<Labels> {
  const [labels, first] = [await labelsOf(analysis, study.truth), firstTested(analysis, study)];
  return first === 0 ? labels : labelsFrom(labels, first);
}

export async function lessonFromVerdicts(analysis: Analysis): Promise<Lesson> {
  return verdictLessonOf(analysis.traffic, analysis.ranks, await markedOf(analysis));
}

async function lessonOf(analysis: Analysis, { teacher, truth }: PathStudy): Promise<Lesson> {
  const { traffic, runner, readOptions } = analysis;
  switch (teacher?.kind) {
    case undefined:
      throw new UserError('Choose what to learn from.');
    case 'file':
      return lessonInFile(runner, teacher.file, teacher.truth, readOptions);
    case 'verdicts':
      return lessonFromVerdicts(analysis);
    case 'labels':
      return lessonBeforeSplit(traffic, await labelsOf(analysis, truth), teacher.share);
  }
}

export async function trainedOf(analysis: Analysis, study: PathStudy): Promise<Trained> {
  const { traffic, runner } = analysis;
  return trainedOn(traffic, await lessonOf(analysis, study), canonical(study.tree), runner);
}

export async function judgedOf(analysis: Analysis, study: PathStudy): Promise<Judged> {
  const trained = await trainedOf(analysis, study);
  const { strangeness } = await strangenessIn(analysis.traffic, trained, study.tree, analysis.runner);
  return judgedBy(trained, strangeness, analysis.traffic);
}

/** Among the training flows, or without a teacher among the tested ones. */
export async function leaksOf(analysis: Analysis, study: PathStudy): Promise<Leak[]> {
  // A verdict on a finding is given away by its address as a matter of course.
  if (study.teacher?.kind === 'verdicts') return [];
  const trained = study.teacher && (await trainedOf(analysis, study));
  const { traffic, labels } = trained?.lesson ?? {
    traffic: analysis.traffic,
    labels: await truthOf(analysis, study),
  };
  return leaksIn(traffic, labels, trained || undefined, analysis.runner);
}

/** What is known of the case's flows, if anything. Only those from `firstTested` on count in figures. */
export function knownOf(analysis: Analysis, { teacher, truth }: PathStudy): Promise<Labels> | undefined {
  if (teacher?.kind === 'verdicts') return markedOf(analysis);
  return truth !== undefined || analysis.traffic.provides.labels ? labelsOf(analysis, truth) : undefined;
}

interface FlowCounts {
  flows: number;
  attacks: number;
  normals: number;
}

/** Makes a function that counts a flow, and counts it as an attack or as normal if it is a known and tested one. */
export async function counterOf(
  analysis: Analysis,
  study: PathStudy,
): Promise<(counts: FlowCounts, flow: number) => void> {
  const [known, first] = [await knownOf(analysis, study), firstTested(analysis, study)];
  return (counts, flow) => {
    counts.flows++;
    if (known && flow >= first && known.ofFlow[flow] !== UNLABELLED)
      counts[known.ofFlow[flow] === NORMAL ? 'normals' : 'attacks']++;
  };
}
