/** The steps from a session and a study to a trained tree. Each is kept until what it was made from changes. */
import { UserError } from '@shared/base/errors';
import { DEFAULT_TREE, type Leak, type Study } from '@shared/methods/learning';
import type { Runner } from '../../base/pool/runner';
import type { Session } from '../../app/analysis/session';
import { fileVersion } from '../../ingest/files/files';
import { readTraffic } from '../../ingest/read-traffic';
import type { ReadOptions } from '../../ingest/files/source';
import type { Judged } from './classifier/hybrid';
import { featuresOf, judge, train, type Lesson, type Trained } from './classifier/training';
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

export function labelsOf(session: Session, truth?: string): Promise<Labels> {
  const { traffic, runner } = session;
  return session.memo('labels', [traffic, versionOf(truth)], () =>
    runner.run('learning', 'labels', { traffic, truth }),
  );
}

export function markedOf(session: Session): Promise<Labels> {
  const verdicts = JSON.stringify(verdictsOf(session).map(({ key, verdict, name }) => [key, verdict, name]));
  return session.memo('marked', [session.traffic, session.products.findings, verdicts], () =>
    verdictLabels(session),
  );
}

/** The first flow that the tree has not learned from. */
export function firstTested({ traffic }: Session, { teacher }: PathStudy): number {
  return teacher?.kind === 'labels' && teacher.share < 1 ? splitByTime(traffic, teacher.share) : 0;
}

/** What is known of the case's flows, less those that were split off for training. */
export async function truthOf(session: Session, study: PathStudy): Promise<Labels> {
  const [labels, first] = [await labelsOf(session, study.truth), firstTested(session, study)];
  return first === 0 ? labels : session.memo('tested', [labels, first], () => labelsBetween(labels, first));
}

export async function lessonFromVerdicts(session: Session): Promise<Lesson> {
  const marked = await markedOf(session);
  return session.memo('verdict lesson', [marked, session.ranks], () => verdictLesson(session, marked));
}

async function lessonOf(session: Session, { teacher, truth }: PathStudy): Promise<Lesson> {
  const { traffic, runner, readOptions } = session;
  switch (teacher?.kind) {
    case undefined:
      throw new UserError('Choose what to learn from.');
    case 'file': {
      const keys = [versionOf(teacher.file), versionOf(teacher.truth), JSON.stringify(readOptions)];
      return session.memo('lesson', keys, () => readLesson(teacher.file, teacher.truth, readOptions, runner));
    }
    case 'verdicts':
      return lessonFromVerdicts(session);
    case 'labels': {
      const labels = await labelsOf(session, truth);
      return session.memo('lesson', [labels, teacher.share], () => {
        const earlier = labelsBetween(
          labels,
          0,
          teacher.share < 1 ? splitByTime(traffic, teacher.share) : Infinity,
        );
        if (!earlier.ofFlow.some((label) => label > 0) && labels.ofFlow.some((label) => label > 0))
          throw new UserError('No attack lies before the split. Move it later.');
        return { traffic, labels: earlier };
      });
    }
  }
}

export async function trainedOf(session: Session, study: PathStudy): Promise<Trained> {
  const { traffic, runner } = session;
  const lesson = await lessonOf(session, study);
  return session.memo('trained', [lesson, traffic, JSON.stringify(study.tree)], () =>
    train(runner, lesson, traffic, study.tree),
  );
}

export async function judgedOf(session: Session, study: PathStudy): Promise<Judged> {
  const trained = await trainedOf(session, study);
  const { lesson, tree, leafOfFlow, windows } = trained;
  const { portable, without } = study.tree;
  // The anomaly half rests on the features, whatever the shape of the tree.
  const keys = [lesson, session.traffic, JSON.stringify([portable, without, windows])];
  const { strangeness } = await session.memo('strangeness', keys, () => judge(session.runner, trained));
  return session.memo('judged', [trained, strangeness], () => ({ tree, leafOfFlow, strangeness }));
}

/** Among the training flows, or without a teacher among the tested ones. */
export async function leaksOf(session: Session, study: PathStudy): Promise<Leak[]> {
  // A verdict on a finding is given away by its address as a matter of course.
  if (study.teacher?.kind === 'verdicts') return [];
  const trained = study.teacher && (await trainedOf(session, study));
  const { traffic, labels } = trained?.lesson ?? {
    traffic: session.traffic,
    labels: await truthOf(session, study),
  };
  return session.memo('leaks', [labels, trained], async () => {
    const data = trained?.lessonData ?? (await featuresOf(session.runner, traffic, DEFAULT_TREE));
    return session.runner.run('learning', 'leaks', { traffic, labels, data });
  });
}

/** What is known of the case's flows, if anything. Only those from `firstTested` on count in figures. */
export function knownOf(session: Session, { teacher, truth }: PathStudy): Promise<Labels> | undefined {
  if (teacher?.kind === 'verdicts') return markedOf(session);
  return truth !== undefined || session.traffic.provides.labels ? labelsOf(session, truth) : undefined;
}

interface FlowCounts {
  flows: number;
  attacks: number;
  normals: number;
}

/** Makes a function that counts a flow, and counts it as an attack or as normal if it is a known and tested one. */
export async function counterOf(
  session: Session,
  study: PathStudy,
): Promise<(counts: FlowCounts, flow: number) => void> {
  const [known, first] = [await knownOf(session, study), firstTested(session, study)];
  return (counts, flow) => {
    counts.flows++;
    if (known && flow >= first && known.ofFlow[flow] !== UNLABELLED)
      counts[known.ofFlow[flow] === NORMAL ? 'normals' : 'attacks']++;
  };
}
