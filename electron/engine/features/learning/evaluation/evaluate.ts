import { UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { listFindings } from '@shared/findings/ranking';
import type { Bars, Cell, Evaluation, ScorerName, Confusion } from '@shared/methods/evaluation';
import { selectRows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import type { Runner } from '../../../base/pool/runner';
import type { Traffic } from '../../../traffic/traffic';
import { assessmentOf, type Assessed } from '../../kit/analysis';
import { ATTACK_SHARE_BAR, barOf, learnedScores, TOO_FEW_NORMAL } from '../classifier/hybrid';
import { countClasses, NORMAL, UNLABELLED, type Labels } from '../labels/labels';
import { firstTested, judgedOf, trainedOf, truthOf, type PathStudy } from '../study';
import type { Incidents } from './incidents';
import { tallyAt } from './ranked-scores';

interface Scorer extends ScorerName {
  scores: Float32Array;
  thresholdAt: (bars: Bars) => number;
}

const ANOMALY_MODEL = { id: 'anomaly', title: 'Anomaly model' };

const learnedScoresOf = derived(learnedScores);
const trivialOf = derived((traffic: Traffic, runner: Runner) => runner.run('learning', 'trivial', traffic));
const incidentsIn = derived((traffic: Traffic, labels: Labels, runner: Runner) =>
  runner.run('learning', 'incidents', { traffic, labels }),
);
const rankedOf = derived((scores: Float32Array, incidents: Incidents, runner: Runner) =>
  runner.run('learning', 'rank', { scores, incidents }),
);

async function learnedScorers(analysis: Assessed, study: PathStudy): Promise<Scorer[]> {
  if (!study.teacher) return [];
  const judged = await judgedOf(analysis, study);
  const { tree, hybrid } = learnedScoresOf(judged);
  const budgeted = { kind: 'learned', thresholdAt: ({ budget }: Bars) => barOf(budget) } as const;
  return [
    {
      id: 'tree',
      title: 'Decision tree',
      kind: 'learned',
      scores: tree,
      thresholdAt: () => ATTACK_SHARE_BAR,
    },
    ...(judged.strangeness
      ? [
          { ...ANOMALY_MODEL, scores: judged.strangeness, ...budgeted },
          { id: 'hybrid', title: 'Hybrid', scores: hybrid, ...budgeted },
        ]
      : []),
  ];
}

async function scorersOf(analysis: Assessed, study: PathStudy): Promise<Scorer[]> {
  const { traffic, findings, runner } = analysis;
  const trivial = await trivialOf(traffic, runner);
  return [
    {
      id: 'combined',
      title: 'Listed findings',
      kind: 'combined',
      scores: findings.flowScores,
      thresholdAt: ({ thresholds }) => thresholds.overall ?? findings.set.automatic,
    },
    ...(await learnedScorers(analysis, study)),
    ...findings.set.detectors
      .filter((status) => status.ran)
      .map(({ id, title, automatic }): Scorer => ({
        id,
        title,
        kind: 'detector',
        scores: assessmentOf(analysis.outcomes[id]).flowScores,
        thresholdAt: ({ thresholds }) => thresholds.detectors[id] ?? automatic,
      })),
    {
      id: 'baseline',
      title: traffic.table ? 'Largest z-score' : 'Flow size',
      kind: 'baseline',
      scores: trivial.scores,
      thresholdAt: () => trivial.threshold,
    },
  ];
}

async function incidentsOf(analysis: Assessed, study: PathStudy): Promise<Incidents> {
  return incidentsIn(analysis.traffic, await truthOf(analysis, study), analysis.runner);
}

export async function evaluate(analysis: Assessed, study: PathStudy): Promise<Evaluation> {
  const { traffic, findings } = analysis;
  const [labels, incidents] = [await truthOf(analysis, study), await incidentsOf(analysis, study)];
  const trained = study.teacher && (await trainedOf(analysis, study));
  const scorers = await Promise.all(
    (await scorersOf(analysis, study)).map(async (scorer) => {
      const { curve, judged } = await rankedOf(scorer.scores, incidents, analysis.runner);
      return { id: scorer.id, title: scorer.title, kind: scorer.kind, curve, judged };
    }),
  );

  const [counts, first] = [countClasses(labels), firstTested(analysis, study)];
  const attacks = sumOf(incidents.list, ({ flows }) => flows);
  const taught = trained && countClasses(trained.lesson.labels);
  const seen = trained?.lesson.labels.classes
    .filter((_, label) => taught?.[label])
    .map((name) => name.toLowerCase());
  const start = traffic.span && (first > 0 ? traffic.flows.start[first] : traffic.span.start);
  const misfit = trained && (await judgedOf(analysis, study)).misfit;
  const lacksAnomaly = trained && !scorers.some(({ id }) => id === ANOMALY_MODEL.id);
  return {
    attacks,
    normals: counts[NORMAL],
    unlabelled: traffic.flows.count - first - attacks - counts[NORMAL],
    hours: traffic.span && start !== null ? (traffic.span.end - start) / 3600 : null,
    split: first > 0 ? { flows: first, at: start } : null,
    classes: labels.classes.map((name, label) => ({
      name,
      flows: counts[label],
      unseen: !!seen && !seen.includes(name.toLowerCase()),
    })),
    incidents: incidents.list,
    scorers,
    abstentions: [
      ...findings.set.detectors
        .filter((status) => !status.ran)
        .map(({ id, title, reason }) => ({ id, title, reason })),
      ...(lacksAnomaly ? [{ ...ANOMALY_MODEL, reason: TOO_FEW_NORMAL }] : []),
    ],
    warnings: [
      ...new Set([
        ...labels.warnings,
        ...(trained?.warnings ?? []),
        ...(misfit ? [`Anomaly model: ${misfit}`] : []),
      ]),
    ],
  };
}

/** Per place in the finding set, offset by one for "in no finding": whether it is listed. */
function listedAt({ findings, suppressing }: Assessed, { thresholds }: Bars): Uint8Array {
  const isListed = new Uint8Array(findings.set.findings.length + 1);
  for (const { index } of listFindings((findings.detected ?? findings).set, thresholds, suppressing))
    isListed[index + 1] = 1;
  return isListed;
}

/** The combined score flags what the analyst sees: the flows of listed findings. */
function tallyFindings(
  analysis: Assessed,
  { list, ofFlow }: Incidents,
  bars: Bars,
): Omit<Confusion, 'threshold'> {
  const [{ findingOfFlow }, isListed] = [analysis.findings, listedAt(analysis, bars)];
  const flagged = new Float64Array(list.length + 1);
  const [normals, attacks] = [new Uint32Array(isListed.length), new Uint32Array(isListed.length)];
  for (let flow = 0; flow < ofFlow.length; flow++) {
    const finding = findingOfFlow[flow] + 1;
    if (!isListed[finding] || ofFlow[flow] === UNLABELLED) continue;
    flagged[ofFlow[flow]]++;
    (ofFlow[flow] === NORMAL ? normals : attacks)[finding]++;
  }
  const [falseAlarms, ...caught] = flagged;
  const wrong = normals.filter((count, finding) => count > attacks[finding]).length;
  return {
    falseAlarms,
    caught,
    findings: { wrong, listed: normals.filter((count, finding) => count + attacks[finding] > 0).length },
  };
}

/** By scorer. Quick enough to follow a slider. */
export async function talliesAt(
  analysis: Assessed,
  study: PathStudy,
  bars: Bars,
): Promise<Record<string, Confusion>> {
  const incidents = await incidentsOf(analysis, study);
  const tallies: Record<string, Confusion> = {};
  for (const scorer of await scorersOf(analysis, study)) {
    const threshold = scorer.thresholdAt(bars);
    tallies[scorer.id] =
      scorer.kind === 'combined'
        ? { threshold, ...tallyFindings(analysis, incidents, bars) }
        : tallyAt(await rankedOf(scorer.scores, incidents, analysis.runner), threshold);
  }
  return tallies;
}

export async function flowsOfCell(
  analysis: Assessed,
  study: PathStudy,
  bars: Bars,
  { scorer: id, flagged, of }: Cell,
): Promise<Uint32Array> {
  const { list, ofFlow } = await incidentsOf(analysis, study);
  const scorer = (await scorersOf(analysis, study)).find((candidate) => candidate.id === id);
  if (!scorer) throw new UserError('That detector has not run.');
  const [{ findingOfFlow }, isListed] = [analysis.findings, listedAt(analysis, bars)];
  const threshold = Math.fround(scorer.thresholdAt(bars));
  const isFlagged = (flow: number): boolean =>
    scorer.kind === 'combined' ? isListed[findingOfFlow[flow] + 1] === 1 : scorer.scores[flow] >= threshold;
  const wanted = [
    of === 'normals',
    ...list.map(({ label }, at) =>
      typeof of === 'string' ? of === 'attacks' : 'label' in of ? of.label === label : of.incident === at,
    ),
  ];
  return selectRows(
    ofFlow.length,
    (flow) => ofFlow[flow] !== UNLABELLED && wanted[ofFlow[flow]] && isFlagged(flow) === flagged,
  );
}
