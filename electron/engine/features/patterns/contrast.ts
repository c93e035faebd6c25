/** The steps from an analysis to its patterns. Each is kept until what it was made from changes. */
import { canonical, derived } from '../../base/derived';
import type { Contrast, Mined, MiningRequest, Summary } from '@shared/methods/patterns';
import type { Assessed } from '../kit/analysis';
import type { Runner } from '../../base/pool/runner';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';
import type { Judge, Sides } from './sides';
import type { SummaryJob } from './summary-lines';

export type PathContrast = Contrast<string>;

const ALL_FLAGGED: PathContrast = { of: 'flagged', filter: '' };

async function judgeOf(analysis: Assessed, { of, truth }: PathContrast): Promise<Judge> {
  const { findings, listed, ranks, suppressing } = analysis;
  if (of === 'top') return { scores: findings.flowScores };
  if (of === 'flagged')
    return { ranks, titles: listed.map(({ finding }) => finding.title), suppressed: suppressing.flows };
  // Loaded late, so that `oddflow analyze` does without the code that learns.
  const { labelsOf, lessonFromVerdicts } = await import('../learning/study');
  return {
    labels: of === 'labels' ? await labelsOf(analysis, truth) : (await lessonFromVerdicts(analysis)).labels,
  };
}

const sidesIn = derived(
  (_traffic: Traffic, judge: Judge, selected: Uint32Array | undefined, runner: Runner) =>
    runner.run('patterns', 'sides', { judge, selected }),
  (_traffic, judge, selected) => [
    selected,
    ...('ranks' in judge ? [judge.ranks, judge.suppressed] : Object.values(judge)),
  ],
);

async function sidesOf(analysis: Assessed, contrast: PathContrast): Promise<Sides> {
  const selected = contrast.filter.trim() === '' ? undefined : await analysis.store.select(contrast.filter);
  return sidesIn(analysis.traffic, await judgeOf(analysis, contrast), selected, analysis.runner);
}

type Summarise = (
  sides: Sides,
  scene: Scene,
  scores: Float32Array,
  byScore: boolean,
  runner: Runner,
) => Promise<Summary>;

const summaryOf = (of: SummaryJob['of']): Summarise =>
  derived((sides, { traffic, sides: addressSides }, scores, byScore, runner) =>
    runner.run('patterns', 'summary', { traffic, addressSides, scores, sides, of, byScore }),
  );
const SUMMARIES = { anomalous: summaryOf('anomalous'), normal: summaryOf('normal') };

export async function summarised(
  analysis: Assessed,
  of: SummaryJob['of'] = 'anomalous',
  contrast = ALL_FLAGGED,
): Promise<Summary> {
  const { scene, findings, runner } = analysis;
  const byScore = of === 'anomalous' && (contrast.of === 'flagged' || contrast.of === 'top');
  return SUMMARIES[of](await sidesOf(analysis, contrast), scene, findings.flowScores, byScore, runner);
}

const minedIn = derived(
  (sides: Sides, traffic: Traffic, request: MiningRequest, isRanked: boolean, runner: Runner) =>
    runner.run('patterns', 'mine', { traffic, sides, request, isRanked }),
);

export async function mined(
  analysis: Assessed,
  contrast: PathContrast,
  request: MiningRequest,
): Promise<Mined> {
  const sides = await sidesOf(analysis, contrast);
  return minedIn(sides, analysis.traffic, canonical(request), contrast.of === 'flagged', analysis.runner);
}
