import { InvalidArgumentError, Option, type Command } from 'commander';
import { formatShare } from '@shared/base/units';
import { DEFAULT_ALARM_BUDGET, DEFAULT_TREE, type TreeSettings } from '@shared/methods/learning';
import { collect, wholeNumber } from './options';

export interface LearningFlags {
  train?: string;
  trainTruth?: string;
  without?: string[];
  criterion: TreeSettings['criterion'];
  prune: boolean;
  mine: boolean;
  maxDepth: number;
  portable?: boolean;
  falseAlarms: number;
}

/** 0.05 or 5%. */
export function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (value > 0 && value < 1) return value;
  throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.05 or 5%.');
}

export const trainOption = (): Option =>
  new Option('--train <file>', 'a labelled table, flow log or capture to learn from');

export function withLearningOptions(command: Command): Command {
  return command
    .option('--train-truth <file>', 'labels for --train, kept in a truth file')
    .option('--without <feature>', 'leave a feature out; repeatable', collect)
    .option('--portable', 'use only features that filters and rules can name')
    .option('--no-mine', 'construct no features from the episodes of the training flows')
    .addOption(
      new Option('--criterion <name>', 'split by information gain or gain ratio')
        .choices(['gain', 'ratio'])
        .default(DEFAULT_TREE.criterion),
    )
    .option('--no-prune', 'keep the whole tree')
    .option(
      '--max-depth <count>',
      'the most questions on the way to a leaf',
      wholeNumber(1, 200),
      DEFAULT_TREE.maxDepth,
    )
    .addOption(
      new Option('--false-alarms <share>', 'the share of normal flows that the anomaly model may flag')
        .argParser(share)
        .default(DEFAULT_ALARM_BUDGET, formatShare(DEFAULT_ALARM_BUDGET)),
    );
}

export function treeSettingsOf({
  criterion,
  prune,
  mine,
  maxDepth,
  portable = false,
  without = [],
}: LearningFlags): TreeSettings {
  return { ...DEFAULT_TREE, criterion, prune, mine, maxDepth, portable, without };
}
