import { sumOf } from '@shared/base/statistics';
import { formatCount, formatDuration } from '@shared/base/units';
import type { Day, Judgement, NetworkSettings, Sighting } from '@shared/case/network';
import { daysBetween, HEADING, type DaySummary } from '../summary/rows';
import { changesOf, labelOf, seenOf, thingFilter } from './changes';
import { settleFindings, type FirstSeen } from './findings';
import { Past } from './past';
import { slowChannels } from './weeks/channels';
import { Drift } from './weeks/drift';
import { SlowSweeps } from './weeks/sweeps';

const VOTING_DAYS = 28;
/** However few days a history has, older ones do not vote. */
const OLDEST_VOTER_DAYS = 120;

export interface Judged {
  judgement: Judgement;
  /** All that the compared days have, busiest first. */
  sightings: Sighting[];
}

/** The days that vote on `day`, oldest first, and then that day. */
export function comparedDays(all: Day[], day: Day): Day[] {
  return all
    .filter((other) => other <= day && daysBetween(other, day) <= OLDEST_VOTER_DAYS)
    .slice(-VOTING_DAYS - 1);
}

function caveatsOf({ summary: { rows, alarms, caveats }, now, hours, likeDays, unfollowed }: Past): string[] {
  const lengthOf = ({ first, last }: (typeof hours)[number]): number => Math.max(0, last - first);
  const isShort = now > 0 && 2 * lengthOf(hours[now]) < lengthOf(hours[now - 1]);
  const others = sumOf(rows, ({ direction, flows }) => (direction === HEADING.external ? flows : -flows));
  return [
    ...caveats,
    now === 0 && 'There is no earlier day to compare with, so nothing is new, gone or grown yet.',
    now > 0 && likeDays.length === 0 && 'No earlier day is like this one, so nothing is said to be gone.',
    isShort && `Only ${formatDuration(lengthOf(hours[now]))} of this day are in the history.`,
    others > 0 && 'Most flows have neither end in a home network, and are left out. Name the home networks.',
    unfollowed.size > 0 &&
      `The ${formatCount(unfollowed.size)} smallest parties and visitors were not compared with earlier days.`,
    !alarms &&
      'Only summaries were judged: for timers, dead addresses, long connections, bulk, scans and changes. Open the day for the other detectors.',
  ].filter((caveat) => caveat !== false);
}

const ADDRESS = /(?<=^| )[\da-f]*[.:][\da-f.:]*[\da-f](?=$|,| [^(])/g;

/** Judges the last of `days` against the others. It reads nothing but their summaries. */
export async function judgeDay(
  days: Day[],
  read: (day: Day) => Promise<DaySummary>,
  settings: NetworkSettings,
  firstSeen: FirstSeen = () => undefined,
  mostOutside?: number,
): Promise<Judged> {
  const day = days[days.length - 1];
  const past = new Past(days, await read(day), settings.verdicts, mostOutside);
  const watchers = [new SlowSweeps(past), new Drift(past)];
  for (const [at, other] of days.entries()) {
    const summary = at === past.now ? past.summary : await read(other);
    past.take(summary);
    for (const watcher of watchers) watcher.take(summary.rows, at);
  }
  const ofWeeks = [...slowChannels(past), ...watchers.flatMap((watcher) => watcher.found())];
  const settled = settleFindings(past, ofWeeks, settings, firstSeen);
  const judgement = {
    day,
    days,
    ...settled,
    ...changesOf(past, settled, firstSeen),
    caveats: caveatsOf(past),
  };

  const names = new Map(Object.entries(settings.hostNames));
  for (const told of [...settled.findings, ...settled.explained, ...settled.benign, ...judgement.changes])
    told.title = told.title.replace(ADDRESS, (host) =>
      names.has(host) ? `${host} (${names.get(host)})` : host,
    );
  const sightings = [...past.things].map(([key, followed]): Sighting => {
    const { thing, name, course } = followed;
    const bytes = course.of('sent')[past.now] + course.of('received')[past.now];
    const label = thing === 'service' ? labelOf(followed) : name;
    return {
      thing,
      name: label,
      bytes,
      filter: thingFilter(followed),
      ...seenOf(past, course, firstSeen(key)),
    };
  });
  return {
    judgement,
    sightings: sightings.sort((a, b) => b.bytes - a.bytes || b.last.localeCompare(a.last)),
  };
}
