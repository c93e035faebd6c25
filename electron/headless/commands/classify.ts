import { Command } from 'commander';
import { writeCsv, type Cell } from '@engine/base/csv';
import { WorkerPool } from '@engine/base/pool/pool';
import { fitted } from '@engine/features/learning/classifier/fit';
import {
  hybridJudge,
  knownClass,
  TOO_FEW_NORMAL,
  type Judged,
} from '@engine/features/learning/classifier/hybrid';
import { judge, train } from '@engine/features/learning/classifier/training';
import { readLesson } from '@engine/features/learning/study';
import { readTraffic } from '@engine/ingest/read-traffic';
import type { Traffic } from '@engine/traffic/traffic';
import { formatCount } from '@shared/base/units';
import { describeLeak } from '@shared/methods/learning';
import { describeTraffic } from '../describe-traffic';
import { trainOption, treeSettingsOf, withLearningOptions, type LearningFlags } from '../learning-options';
import { settingsOf, withReadingOptions, type ReadingFlags } from '../options';
import { Outputs } from '../outputs';
import { temporaryFolder } from '../temporary-folder';
import { printTable, warn } from '../terminal';

interface Flags extends ReadingFlags, LearningFlags {
  train: string;
  out?: string;
}

const HEADER = ['record', 'known', 'verdict', 'surprise', 'file'];

function* verdictRows(
  { flows, files }: Traffic,
  judged: Judged,
  classes: string[],
  budget: number,
): Generator<Cell[]> {
  const [verdictOf, known] = [hybridJudge(judged, budget), judged.tree.map(knownClass)];
  const inFileOrder = flows.record
    .map((_, flow) => flow)
    .sort((a, b) => flows.file[a] - flows.file[b] || flows.record[a] - flows.record[b]);
  for (const flow of inFileOrder) {
    yield [
      flows.record[flow],
      classes[known[judged.leafOfFlow[flow]]],
      verdictOf(flow) === 'normal' ? 'normal' : 'attack',
      judged.strangeness && Math.round(judged.strangeness[flow] * 100) / 100,
      files[flows.file[flow]].name,
    ];
  }
}

function printCounts(judged: Judged, classes: string[], budget: number): void {
  const [verdictOf, known] = [hybridJudge(judged, budget), judged.tree.map(knownClass)];
  const counts = classes.map(() => 0);
  let novel = 0;
  judged.leafOfFlow.forEach((leaf, flow) => (verdictOf(flow) === 'novel' ? novel++ : counts[known[leaf]]++));
  const attacks = [...classes.keys()]
    .filter((label) => label > 0 && counts[label] > 0)
    .sort((a, b) => counts[b] - counts[a]);
  printTable(
    ['Verdict', 'Records', 'Class'],
    [
      ...attacks.map((label) => ['attack', formatCount(counts[label]), classes[label]]),
      ['attack', formatCount(novel), '(unknown to the tree, but unlike the normal records)'],
      ['normal', formatCount(counts[0]), ''],
    ],
  );
}

async function classify(file: string, flags: Flags): Promise<void> {
  const outputs = new Outputs({ verdicts: flags.out }, [file, flags.train, flags.trainTruth, flags.map]);
  const { timeZone, range, mappings, labelColumn } = await settingsOf(flags);
  const options = { timeZone, range, mappings, labelColumn, scratchFolder: temporaryFolder() };
  const runner = new WorkerPool(flags.threads);
  try {
    const lesson = await readLesson(flags.train, flags.trainTruth, options, runner);
    // The file to judge need not have the label column. If it has, no tree can ask for it.
    const traffic = await readTraffic([file], { ...options, labelColumn: undefined }, { runner });
    const trained = await train(runner, lesson, traffic, treeSettingsOf(flags));
    const [judged, leaks] = await Promise.all([
      judge(runner, trained).then((raw) => fitted(raw, traffic)),
      runner.run('learning', 'leaks', {
        traffic: lesson.traffic,
        labels: lesson.labels,
        data: trained.lessonData,
      }),
    ]);
    [...traffic.health.warnings, ...trained.warnings].forEach(warn);
    for (const leak of leaks)
      if (leak.learnable) warn(`${lesson.traffic.files[0].name}: ${describeLeak(leak)}`);
    if (!judged.strangeness)
      warn(`${lesson.traffic.files[0].name}: ${TOO_FEW_NORMAL}, so the tree judges alone.`);
    if (judged.misfit) warn(`${traffic.files[0].name}: ${judged.misfit}`);

    const { classes } = lesson.labels;
    await outputs.write('verdicts', (out) =>
      writeCsv(out, HEADER, verdictRows(traffic, judged, classes, flags.falseAlarms)),
    );
    if (outputs.takeStandardOutput) return;
    describeTraffic(traffic, timeZone);
    console.log();
    printCounts(judged, classes, flags.falseAlarms);
  } finally {
    runner.cancel();
  }
}

export const command = withReadingOptions(
  withLearningOptions(
    new Command('classify')
      .description(
        'learn from labelled data, and judge each record with a tree and an anomaly model together',
      )
      .argument('<file>', 'a table, flow log, capture or folder')
      .addOption(trainOption().makeOptionMandatory())
      .option('--out <csv>', 'write one verdict per record; - is standard output'),
  ),
).action(classify);
