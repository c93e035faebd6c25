import { UserError } from '@shared/base/errors';
import type { Day, Judgement } from '@shared/case/network';
import type { Severity } from '@shared/findings/finding';
import { gravityOf } from '@shared/findings/ranking';
import { isRepeatOf } from './judge/findings';
import { comparedDays, judgeDay, type Judged } from './judge/judge';
import { ledgerOf, stampOf } from './ledger';
import { readDerived, writeDerived } from './store/derived';
import type { KeptDay, NetworkRecord } from './store/network-file';
import { digestOf, type NetworkStore } from './store/network-store';
import { daysBetween } from './summary/rows';

/** A day's log often runs a little past midnight. */
const SLIVER_SECONDS = 600;

/** The newest day, unless that is only the first moments after the day before. */
export function newestDay({ days }: NetworkRecord): Day | undefined {
  const [newest, before] = [days.at(-1), days.at(-2)];
  const isSliver = newest?.parts.every(({ last }) => last < SLIVER_SECONDS);
  return newest && before && isSliver && daysBetween(before.day, newest.day) === 1 ? before.day : newest?.day;
}

/** All that the judgement of a day rests on. */
export function basisOf({ settings, days }: NetworkRecord, day: Day): string {
  return digestOf(JSON.stringify([day, settings, days.filter((kept) => kept.day <= day).map(stampOf)]));
}

/** By day, the severities of its findings when it was last judged. */
export type Tallies = Record<Day, Severity[]>;

const lengthOf = ({ parts }: KeptDay): number =>
  Math.max(...parts.map(({ last }) => last)) - Math.min(...parts.map(({ first }) => first));

async function judgeAnew(network: NetworkStore, record: NetworkRecord, day: Day): Promise<Judged> {
  const byDay = new Map(record.days.map((kept) => [kept.day, kept]));
  // Against a few moments of a day, everything would be new.
  const telling = record.days.filter((kept) => lengthOf(kept) >= lengthOf(byDay.get(day) as KeptDay) / 20);
  const ledger = await ledgerOf(network, record.days);
  const judged = await judgeDay(
    comparedDays(
      telling.map((kept) => kept.day),
      day,
    ),
    (other) => network.readDay(byDay.get(other) as KeptDay),
    record.settings,
    (key) => ledger.get(key)?.[0],
  );
  const tallies = Object.entries({
    ...(await readDerived<Tallies>(network, 'tallies')),
    [day]: judged.judgement.findings.map(({ severity }) => severity),
  });
  await writeDerived(network, 'tallies', Object.fromEntries(tallies.filter(([other]) => byDay.has(other))));
  return judged;
}

/** A day of a network, by default the newest, against those before it. That of the newest is kept. */
export function judgedDay(network: NetworkStore, wanted?: Day): Promise<Judged> {
  return network.reading(async (record) => {
    const day = wanted ?? newestDay(record);
    if (!day || !record.days.some((kept) => kept.day === day))
      throw new UserError(`${network.name}: its history has no day ${day ?? 'yet'}.`);
    if (day !== newestDay(record)) return judgeAnew(network, record, day);
    const basis = basisOf(record, day);
    const kept = await readDerived<Judged & { basis: string }>(network, 'newest');
    if (kept?.basis === basis) return kept;
    const judged = await judgeAnew(network, record, day);
    await writeDerived(network, 'newest', { ...judged, basis });
    return judged;
  });
}

export async function judgeNetwork(network: NetworkStore, day?: Day): Promise<Judgement> {
  return (await judgedDay(network, day)).judgement;
}

/** Whether a finding of this gravity is listed that the day before did not list, or as less grave. */
export async function hasNews(
  network: NetworkStore,
  { findings, days }: Judgement,
  least: Severity,
): Promise<boolean> {
  const news = findings.filter(({ severity, isNews }) => isNews && gravityOf(severity) >= gravityOf(least));
  if (news.length === 0 || news.some(({ first, last }) => first === last)) return news.length > 0;
  // What only weeks show is kept in no day, so it takes the judgement of the day before to tell.
  const before = days.length > 1 ? (await judgeNetwork(network, days.at(-2))).findings : [];
  return news.some(
    (finding) =>
      !before.some(
        (other) => isRepeatOf(finding, other) && gravityOf(other.severity) >= gravityOf(finding.severity),
      ),
  );
}
