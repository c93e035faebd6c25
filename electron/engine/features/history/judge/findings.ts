import { createHash } from 'node:crypto';
import { sumOf } from '@shared/base/statistics';
import { plural } from '@shared/base/units';
import type { Suppression } from '@shared/case/casework';
import type {
  Alarm,
  Day,
  Judgement,
  Member,
  NetworkFinding,
  NetworkSettings,
  Signature,
} from '@shared/case/network';
import { portRange } from '@shared/case/suppressions';
import { bareDomain } from '@shared/filter/values';
import { CONVINCING_BITS, gravityOf } from '@shared/findings/ranking';
import { networkContains, parseAddress, parseNetwork } from '@shared/network/addresses';
import { protocolName } from '@shared/network/protocols';
import { portOf, protoOf } from '../../../network/ports';
import { keyOf } from '../summary/rows';
import { isSameFinding, isWide, overlapOf } from '../summary/signatures';
import { filterOf, type Found } from './draft';
import type { Past } from './past';
import { partyName, thingKey } from './things';

/** A finding that pauses for longer than this has begun again. */
export const PAUSE_DAYS = 7;

/** The first day of the whole history on which something was seen, by its `thingKey`. */
export type FirstSeen = (key: string) => Day | undefined;

export const alarmKeys = ({ kind, members }: Signature): string[] =>
  members.map((member) => thingKey('alarm', `${kind} ${keyOf(member)}`));

/** A pattern needs the flows, so it takes effect when a day is added. */
function covers({ kind, value }: Suppression, { client, party, service }: Member): boolean {
  if (kind === 'domain') return `.${party}`.endsWith(`.${bareDomain(value.trim())}`);
  if (kind === 'port') {
    const range = portRange(value);
    const isProto = !range?.proto || range.proto === protocolName(protoOf(service));
    return !!range && isProto && portOf(service) >= range.first && portOf(service) <= range.last;
  }
  const block = kind === 'network' && parseNetwork(value.trim());
  return !!block && [client, party].map(parseAddress).some((words) => words && networkContains(block, words));
}

function isSuppressed({ members, detectors }: Alarm, suppressions: Suppression[]): boolean {
  const isOff = (id: string): boolean =>
    suppressions.some(({ kind, value }) => kind === 'detector' && value.trim() === id);
  const isCovered = (member: Member): boolean =>
    suppressions.some((suppression) => covers(suppression, member));
  return (detectors.length > 0 && detectors.every(isOff)) || (members.length > 0 && members.every(isCovered));
}

/** One behaviour is one finding. The graver account leads, and keeps the reasons of the other. */
function joined(ofDay: Found[], ofWeeks: Found[]): Found[] {
  const all = [...ofDay];
  for (const found of ofWeeks) {
    const place = all.findIndex((other) => other.subject === found.subject && overlapOf(other, found) >= 0.5);
    const other = all[place] as Found | undefined;
    if (!other) all.push(found);
    else if (gravityOf(found.severity) > gravityOf(other.severity))
      all[place] = { ...found, detectors: [...new Set([...found.detectors, ...other.detectors])] };
    else all[place] = { ...other, why: `${other.why} ${found.title}.`, began: found.began };
  }
  return all;
}

/** What was judged an attack is listed for as long as it goes on, whether or not anything else stands out about it. */
function attacksGoingOn(past: Past, { verdicts }: NetworkSettings, listed: Found[]): Found[] {
  return verdicts.flatMap((judged): Found[] => {
    const rows = judged.members.flatMap((member) => past.behaviours.get(keyOf(member))?.row ?? []);
    if (
      judged.verdict !== 'attack' ||
      rows.length === 0 ||
      listed.some((other) => overlapOf(other, judged) > 0)
    )
      return [];
    const flows = sumOf(rows, (row) => row.flows);
    const { kind, subject, members, title } = judged;
    return [
      {
        ...{ kind, subject, members, title, flows },
        why: `It was judged an attack, and has ${plural(flows, 'flow')} on this day.`,
        couldAlsoBe: 'A remnant on a host that has been cleaned.',
        checkNext: [`See whether ${subject || 'the host'} has been dealt with.`],
        severity: 'high',
        filter: filterOf(rows[0]),
        bits: CONVINCING_BITS,
        detectors: [],
        reasons: [],
        began: Math.min(...rows.map((row) => past.behaviours.get(keyOf(row))?.course.seenOn[0] ?? past.now)),
      },
    ];
  });
}

/** The Internet's scanning comes from and goes to others each day. */
const isLikeNoise = (one: Alarm, other: Alarm): boolean =>
  one.kind === other.kind &&
  one.stage === 'inbound-scan' &&
  other.severity === 'low' &&
  one.severity === 'low';

export const isRepeatOf = (one: Alarm, other: Alarm): boolean =>
  isSameFinding(one, other) ||
  (one.subject === other.subject && overlapOf(one, other) >= 0.5) ||
  isLikeNoise(one, other);

function placeInTime(
  past: Past,
  { began, trend, ...alarm }: Found,
  firstSeen: FirstSeen,
): NetworkFinding & { votes: number } {
  const { days, now } = past;
  const repeats = past.alarms.map((alarms, at) =>
    at === now ? [alarm] : alarms.filter((other) => isRepeatOf(alarm, other)),
  );
  let first = now;
  for (let at = now - 1; at >= 0 && first - at <= PAUSE_DAYS; at--) if (repeats[at].length > 0) first = at;
  first = Math.min(first, began ?? now);
  const earlier =
    first < Math.min(now, PAUSE_DAYS) ? alarmKeys(alarm).flatMap((key) => firstSeen(key) ?? []) : [];
  // A channel that all compared days have may be older, and its party tells how old.
  if (began === 0 && alarm.members.length === 1)
    earlier.push(firstSeen(thingKey('party', partyName(alarm.members[0].party))) ?? days[0]);
  const courses = isWide(alarm)
    ? []
    : alarm.members.flatMap((member) => past.behaviours.get(keyOf(member))?.course ?? []);
  const flowsOn = (at: number): number =>
    Math.max(
      sumOf(courses, (course) => course.of('flows')[at]),
      sumOf(repeats[at], ({ flows }) => flows),
    );
  const identity = JSON.stringify([alarm.kind, alarm.subject, alarm.members.map(keyOf).sort()]);
  return {
    ...alarm,
    key: createHash('sha256').update(identity).digest('hex').slice(0, 16),
    first: [days[first], ...earlier].sort()[0],
    last: days[now],
    trend: trend ?? days.map((_, at) => flowsOn(at)),
    verdict: past.verdictOn(alarm),
    isNews: !repeats
      .slice(-PAUSE_DAYS - 1, -1)
      .flat()
      .some((other) => gravityOf(other.severity) >= gravityOf(alarm.severity)),
    votes: past.voters.filter((at) => repeats[at].length > 0).length,
  };
}

/** Sorts a day's findings and those of its weeks into what is listed and what is explained. */
export function settleFindings(
  past: Past,
  ofWeeks: Found[],
  settings: NetworkSettings,
  firstSeen: FirstSeen,
): Pick<Judgement, 'findings' | 'explained' | 'benign' | 'suppressed'> {
  const isKept = (found: Found): boolean => !isSuppressed(found, settings.suppressions);
  const isBenign = (found: Found): boolean => past.verdictOn(found) === 'benign';
  const [ofDay, weeks] = [past.alarms[past.now], ofWeeks].map((list) => list.filter(isKept));
  // A behaviour that is benign as one thing may still be listed as another.
  const all = [
    ...joined(
      ...([ofDay, weeks].map((list) => list.filter((found) => !isBenign(found))) as [Found[], Found[]]),
    ),
    ...joined(ofDay.filter(isBenign), weeks.filter(isBenign)),
  ];
  const result = { findings: [], explained: [], benign: [] } as Pick<
    Judgement,
    'findings' | 'explained' | 'benign'
  >;
  const placed = [...all, ...attacksGoingOn(past, settings, all)]
    .map((found) => placeInTime(past, found, firstSeen))
    .map((finding) => (finding.verdict === 'attack' ? { ...finding, severity: 'high' as const } : finding))
    .sort(
      (a, b) =>
        gravityOf(b.severity) - gravityOf(a.severity) || b.bits - a.bits || a.key.localeCompare(b.key),
    );
  for (const { votes, ...finding } of placed) {
    // Votes explain what is minor, but never an inside host's standing channel, which is how an intruder stays.
    const isMinor = finding.severity === 'low' && finding.stage !== 'control' && finding.stage !== 'upload';
    const isUsual = isMinor && 2 * votes > past.voters.length;
    result[finding.verdict === 'benign' ? 'benign' : isUsual ? 'explained' : 'findings'].push(finding);
  }
  return {
    ...result,
    suppressed: past.alarms[past.now].length + ofWeeks.length - ofDay.length - weeks.length,
  };
}
