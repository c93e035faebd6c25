import { Command, Option } from 'commander';
import { evaluate, talliesAt } from '@engine/features/learning/evaluation/evaluate';
import { evaluationJson } from '@engine/features/learning/evaluation/evaluation-json';
import { leaksOf, type PathStudy } from '@engine/features/learning/study';
import { formatCount, formatNumber, plural } from '@shared/base/units';
import {
  DEFAULT_BASE_RATE,
  figuresOf,
  formatArea,
  formatRate,
  orDash,
  trustInAlarm,
  type Evaluation,
  type Confusion,
} from '@shared/methods/evaluation';
import { describeLeak } from '@shared/methods/learning';
import { describeTraffic } from '../describe-traffic';
import {
  share,
  trainOption,
  treeSettingsOf,
  withLearningOptions,
  type LearningFlags,
} from '../learning-options';
import { anomalyOnlyOption, withAnalysisOptions, type AnalysisFlags } from '../options';
import { Outputs } from '../outputs';
import { printable, printTable, warn } from '../terminal';
import { withAnalysis } from '../with-analysis';

interface Flags extends AnalysisFlags, LearningFlags {
  truth?: string;
  split?: number;
  baseRate: number;
  json?: string;
}

function studyOf(flags: Flags): PathStudy {
  const study = { truth: flags.truth, tree: treeSettingsOf(flags) };
  if (flags.train) return { ...study, teacher: { kind: 'file', file: flags.train, truth: flags.trainTruth } };
  return flags.split ? { ...study, teacher: { kind: 'labels', share: flags.split } } : study;
}

function printScorers(evaluation: Evaluation, tallies: Record<string, Confusion>, baseRate: number): void {
  printTable(
    [
      'Detector',
      'AUC',
      'Avg precision',
      'Recall',
      'Precision',
      'False alarms',
      'Per hour',
      'Incidents',
      'Real alarms',
    ],
    evaluation.scorers.map(({ id, title, kind, curve }) => {
      const figures = figuresOf(evaluation, tallies[id]);
      return [
        kind === 'baseline' ? `${title} (trivial baseline)` : title,
        ...[curve?.auc, curve?.averagePrecision].map((area) => orDash(area, formatArea)),
        ...[figures.recall, figures.precision, figures.falseAlarmRate].map((rate) =>
          orDash(rate, formatRate),
        ),
        orDash(figures.falseAlarmsPerHour, formatNumber),
        formatCount(figures.incidentsCaught),
        orDash(trustInAlarm(figures, baseRate), formatRate),
      ];
    }),
  );
  console.log(
    `Real alarms: the Bayesian detection rate, if 1 flow in ${formatCount(1 / baseRate)} is an attack.`,
  );
  console.log('Where no false alarm was seen, it assumes three, and so is a lower bound.');
  for (const reason of new Set(evaluation.abstentions.map((each) => each.reason))) {
    const titles = evaluation.abstentions.filter((each) => each.reason === reason).map(({ title }) => title);
    console.log(printable(`Did not run, as ${reason}: ${titles.join('; ')}`));
  }
}

function printClasses(evaluation: Evaluation, tallies: Record<string, Confusion>, unseen: boolean): void {
  const shown = evaluation.scorers.filter(({ kind }) => kind === 'combined' || kind === 'learned');
  const figures = shown.map(({ id }) => figuresOf(evaluation, tallies[id]));
  const rows = evaluation.classes
    .map((label, at) => ({ ...label, at }))
    .filter((label) => label.at > 0 && label.flows > 0 && label.unseen === unseen)
    .sort((a, b) => b.flows - a.flows)
    .map(({ name, flows, at }) => [
      name,
      formatCount(flows),
      ...figures.map(({ classes }) => formatRate(classes[at].hits / flows)),
    ]);
  if (rows.length === 0) return;
  console.log();
  printTable(
    [unseen ? 'Recall, unseen in training' : 'Recall', 'Flows', ...shown.map(({ title }) => title)],
    rows,
  );
}

function run(files: string[], flags: Flags): Promise<void> {
  const outputs = new Outputs({ evaluation: flags.json }, [
    files,
    flags.truth,
    flags.train,
    flags.trainTruth,
    flags.baseline,
    flags.map,
  ]);
  return withAnalysis(files, flags, async (analysis) => {
    const { traffic, work } = analysis;
    const study = studyOf(flags);
    const [evaluation, leaks] = await Promise.all([evaluate(analysis, study), leaksOf(analysis, study)]);
    const tallies = await talliesAt(analysis, study, {
      thresholds: work.thresholds,
      budget: flags.falseAlarms,
    });
    [...evaluation.warnings, ...leaks.map(describeLeak)].forEach(warn);
    await outputs.writeJson('evaluation', () => evaluationJson(evaluation, tallies, leaks, flags.baseRate));
    if (outputs.takeStandardOutput) return;

    const { attacks, normals, unlabelled, incidents, split } = evaluation;
    describeTraffic(traffic, analysis.settings.timeZone);
    if (split)
      console.log(`The first ${plural(split.flows, 'flow')} trained the tree, and count in no figure.`);
    console.log(
      `${plural(attacks, 'attack flow')} in ${plural(incidents.length, 'incident')}, ${formatCount(normals)} normal, ${formatCount(unlabelled)} unlabelled\n`,
    );
    printScorers(evaluation, tallies, flags.baseRate);
    for (const unseen of [false, true]) printClasses(evaluation, tallies, unseen);
  });
}

export const command = withAnalysisOptions(
  withLearningOptions(
    new Command('evaluate')
      .description('measure each detector against labels: ROC, precision, recall and false alarms')
      .argument('<file...>', 'labelled captures, flow logs or tables')
      .option('--truth <file>', 'labels kept apart from the traffic, as JSON; may be gzipped')
      .option('--json <out>', 'write the figures and curves as JSON; - is standard output')
      .option(
        '--base-rate <share>',
        'the share of attacks to assume for the Bayesian detection rate',
        share,
        DEFAULT_BASE_RATE,
      )
      .addOption(anomalyOnlyOption())
      .addOption(trainOption())
      .addOption(
        new Option('--split <share>', 'train on this share of the flows, the earliest, and test on the rest')
          .argParser(share)
          .conflicts('train'),
      ),
  ),
).action(run);
