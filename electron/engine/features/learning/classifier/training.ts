import { UserError } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import type { TreeSettings } from '@shared/methods/learning';
import type { WindowSpec } from '@shared/traffic/window-features';
import { canonical, derived } from '../../../base/derived';
import type { Runner } from '../../../base/pool/runner';
import { pickRows, sliceRows } from '../../../mining/align';
import type { Dataset } from '../../../mining/dataset';
import type { Tree } from '../../../mining/trees/decision-tree';
import type { Traffic } from '../../../traffic/traffic';
import { columnNames, keepColumns } from '../features/columns';
import type { FeatureChoice } from '../features/connection';
import type { Lesson } from '../labels/examples';
import { countClasses, nameOf, NORMAL } from '../labels/labels';
import type { Judged } from './hybrid';

/** Each task builds the anomaly model anew, which pays only over many rows. */
const ROWS_PER_TASK = 250_000;

/** Labelled traffic to learn from. */
export interface Trained {
  lesson: Lesson;
  /** The features of the lesson, and those of the traffic that was judged: the same columns and codes. */
  lessonData: Dataset;
  data: Dataset;
  tree: Tree;
  leafOfFlow: Int32Array;
  /** The features constructed from patterns: those that were given, and those mined from the lesson. */
  windows: WindowSpec[];
  warnings: string[];
}

/** The full set is slow to make, so the latest is kept for as long as its traffic is. */
const allFeatures = derived((traffic: Traffic, windows: WindowSpec[], runner: Runner) =>
  runner.run('learning', 'features', { traffic, choice: { portable: false, windows } }),
);

export function featuresOf(
  runner: Runner,
  traffic: Traffic,
  { portable, windows }: FeatureChoice,
): Promise<Dataset> {
  return portable
    ? runner.run('learning', 'features', { traffic, choice: { portable, windows } })
    : allFeatures(traffic, canonical(windows), runner);
}

const minedWindows = derived(({ traffic, labels }: Lesson, runner: Runner) =>
  runner.run('patterns', 'windows', { traffic, labels }),
);

async function windowsOf(runner: Runner, lesson: Lesson, settings: TreeSettings): Promise<WindowSpec[]> {
  const { portable, mine, windows } = settings;
  if (portable || !mine) return windows;
  const mined = await minedWindows(lesson, runner);
  return [...windows, ...mined.filter(({ name }) => !windows.some((spec) => spec.name === name))];
}

function checkLesson({ traffic, labels }: Lesson, judged: Traffic): void {
  const name = nameOf(traffic);
  const counts = countClasses(labels);
  if (counts.every((count, label) => label === NORMAL || count === 0))
    throw new UserError(`${name}: the training data holds no attack to learn from.`);
  if (counts[NORMAL] === 0)
    throw new UserError(`${name}: nothing in the training data is labelled normal, benign or 0.`);
  if (judged.flows.count > 0 && !traffic.table !== !judged.table) {
    const [table, flows] = traffic.table ? [name, nameOf(judged)] : [nameOf(judged), name];
    throw new UserError(
      `${table} is a table without addresses and ${flows} holds flows, so they share no features.`,
    );
  }
}

/** Grows a tree from the lesson, on the features that `traffic` has too, and sends that traffic down it. */
export async function train(
  runner: Runner,
  lesson: Lesson,
  traffic: Traffic,
  settings: TreeSettings,
): Promise<Trained> {
  checkLesson(lesson, traffic);
  const isOwn = lesson.traffic === traffic;
  const choice = { portable: settings.portable, windows: await windowsOf(runner, lesson, settings) };
  const [taught, found] = await Promise.all([
    featuresOf(runner, lesson.traffic, choice),
    isOwn ? undefined : featuresOf(runner, traffic, choice),
  ]);
  // A file without records cannot show its columns, and needs none.
  const other = traffic.flows.count > 0 ? found : pickRows(taught, new Uint32Array());
  const wanted = columnNames(taught).filter((name) => !settings.without.includes(name));
  const available = new Set(columnNames(other ?? taught));
  const lacking = wanted.filter((name) => !available.has(name));
  if (lacking.length === wanted.length)
    throw new UserError(
      `${nameOf(traffic)}: it has none of the features that ${nameOf(lesson.traffic)} was to teach.`,
    );

  const lessonData = keepColumns(taught, (name) => wanted.includes(name) && available.has(name));
  const { labels, examples } = lesson;
  const grown = await runner.run('learning', 'tree', {
    lessonData,
    labels,
    examples,
    other,
    options: settings,
  });
  const warnings = [...labels.warnings];
  for (const name of settings.portable ? [] : settings.without) {
    if (!columnNames(taught).includes(name))
      warnings.push(`${nameOf(lesson.traffic)}: there is no feature "${name}" to leave out.`);
  }
  if (lacking.length > 0) {
    const names =
      lacking.slice(0, 5).join(', ') + (lacking.length > 5 ? ` and ${lacking.length - 5} more` : '');
    warnings.push(`${nameOf(traffic)}: it lacks ${names}, so the tree was grown without.`);
  }
  return { lesson, lessonData, ...grown, windows: choice.windows, warnings };
}

/** Adds the anomaly half of hybrid detection. */
export async function judge(
  runner: Runner,
  { lesson, lessonData, data, tree, leafOfFlow }: Trained,
): Promise<Judged> {
  const size = Math.ceil(data.rows / Math.ceil(data.rows / ROWS_PER_TASK)) || 1;
  const starts = Array.from({ length: Math.max(1, Math.ceil(data.rows / size)) }, (_, part) => part * size);
  const parts = await Promise.all(
    starts.map((start) =>
      runner.run('learning', 'strangeness', {
        lessonData,
        labels: lesson.labels,
        data: sliceRows(data, start, start + size),
      }),
    ),
  );
  const strangeness = parts[0] && sharedColumn(Float32Array, data.rows);
  parts.forEach((part, at) => part && strangeness?.set(part, starts[at]));
  return { tree, leafOfFlow, strangeness };
}
