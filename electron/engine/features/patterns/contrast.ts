/** The steps from a session to its patterns. Each is kept until what it was made from changes. */
import type { Contrast, Mined, MiningRequest, Summary } from '@shared/methods/patterns';
import type { Session } from '../../app/analysis/session';
import type { Judge, Sides } from './sides';
import type { SummaryJob } from './summary-lines';

export type PathContrast = Contrast<string>;

const ALL_FLAGGED: PathContrast = { of: 'flagged', filter: '' };

async function judgeOf(session: Session, { of, truth }: PathContrast): Promise<Judge> {
  const { findings, listed, ranks, suppressing } = session;
  if (of === 'top') return { scores: findings.flowScores };
  if (of === 'flagged')
    return { ranks, titles: listed.map(({ finding }) => finding.title), suppressed: suppressing.flows };
  // Loaded late, so that `oddflow analyze` does without the code that learns.
  const { labelsOf, lessonFromVerdicts } = await import('../learning/study');
  return {
    labels: of === 'labels' ? await labelsOf(session, truth) : (await lessonFromVerdicts(session)).labels,
  };
}

async function sidesOf(session: Session, contrast: PathContrast): Promise<Sides> {
  const selected = contrast.filter.trim() === '' ? undefined : await session.select(contrast.filter);
  const judge = await judgeOf(session, contrast);
  const grounds = 'ranks' in judge ? judge.ranks : 'scores' in judge ? judge.scores : judge.labels;
  return session.memo('pattern sides', [grounds, session.suppressing, selected], () =>
    session.runner.run('patterns', 'sides', { judge, selected }),
  );
}

export async function summarised(
  session: Session,
  of: SummaryJob['of'] = 'anomalous',
  contrast = ALL_FLAGGED,
): Promise<Summary> {
  const { traffic, scene, findings } = session;
  const sides = await sidesOf(session, contrast);
  const byScore = of === 'anomalous' && (contrast.of === 'flagged' || contrast.of === 'top');
  const job = { traffic, inside: scene.inside, scores: findings.flowScores, sides, of, byScore };
  return session.memo(`${of} summary`, [sides, scene, findings], () =>
    session.runner.run('patterns', 'summary', job),
  );
}

export async function mined(
  session: Session,
  contrast: PathContrast,
  request: MiningRequest,
): Promise<Mined> {
  const { traffic } = session;
  const sides = await sidesOf(session, contrast);
  return session.memo('mined', [sides, JSON.stringify(request)], () =>
    session.runner.run('patterns', 'mine', { traffic, sides, request, isRanked: contrast.of === 'flagged' }),
  );
}
