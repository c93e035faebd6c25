import { existsSync } from 'node:fs';
import { addAnalysis, replaceParts, scatteredFiles } from '@engine/features/history/add-analysis';
import type { NetworkStore } from '@engine/features/history/store/network-store';
import { rangeOfDay } from '@engine/features/history/summary/rows';
import { captureJson } from '@engine/features/report/capture-json';
import { messageOf } from '@shared/base/errors';
import { isoTime } from '@shared/base/time';
import { plural } from '@shared/base/units';
import type { Day } from '@shared/case/network';
import type { AnalysisFlags } from './options';
import { warn } from './terminal';
import { withAnalysis } from './with-analysis';

/** A beacon may be plain in a day and in none of its hours, so a day's parts are read again as one while they can be. */
async function joinParts(network: NetworkStore, day: Day, flags: AnalysisFlags): Promise<void> {
  const record = await network.read();
  const paths = scatteredFiles(record, day);
  if (paths.length === 0 || !paths.every((path) => existsSync(path))) return;
  const { start, end } = rangeOfDay(day, record.settings.timeZone);
  await withAnalysis(paths, { ...flags, from: isoTime(start), to: isoTime(end) }, (analysis, { database }) =>
    replaceParts(network, day, analysis, database),
  ).catch((error: unknown) => warn(`${day} stays in parts: ${messageOf(error)}`));
}

/** Adds the files' days to the history, and gives what the result says of them. */
export async function addFiles(
  network: NetworkStore,
  files: string[],
  given: AnalysisFlags,
): Promise<object> {
  const { timeZone, home, suppressions, keepDays } = (await network.read()).settings;
  const flags = { ...given, timeZone, home, suppressions, dataDir: undefined };
  let [added, told] = [[] as Day[], {}];
  await withAnalysis(files, flags, async (analysis, { database, timings }) => {
    added = await addAnalysis(network, analysis, database);
    told = { capture: captureJson(analysis.traffic), added, timings };
  });
  for (const day of added) await joinParts(network, day, flags);

  const kept = new Set((await network.read()).days.map(({ day }) => day));
  const old = added.filter((day) => !kept.has(day));
  if (added.length === 0) warn(`${files[0]}: no traffic, so no day was added`);
  if (old.length > 0)
    warn(
      `${network.name}: keeps ${plural(keepDays, 'day')}, so ${plural(old.length, 'older day')} went at once`,
    );
  return told;
}
