/** Outbound behaviours that say little on any one day: a first upload, a slow leak, a call a day. */
import { largest, median, sumOf } from '@shared/base/statistics';
import { formatDay } from '@shared/base/time';
import { formatBytes, formatDuration, plural } from '@shared/base/units';
import { clue, type Clue } from '../../../../detect/kit/define';
import { DISCOUNT_BITS } from '../../../../detect/kit/setting';
import { tailClue, USUAL } from '../../../../detect/kit/usual';
import { serviceWords } from '../../../../detect/kit/words';
import { HOUSEKEEPING } from '../../../../network/ports';
import { daysBetween, type SummaryRow } from '../../summary/rows';
import { FEW_CLIENTS } from '../../summary/summarise';
import { isLopsided, settingOfRow } from '../day/channels';
import { filterOf, isVendor, memberOf, partyClues, partyWords, weighed, type Found } from '../draft';
import { LARGE, medianOn, type Course, type Past } from '../past';
import { isOutbound, thingKey } from '../things';

const DAY_SECONDS = 86_400;
/** From so many days on, something is a habit. */
const FEWEST_DAYS = 5;
const SMALLEST_PIECE_BYTES = 50_000;
const MOST_DAILY_CALLS = 5;
/** A party that is missing from this many days before it turns up was not just overlooked. */
const CLEAR_DAYS = 3;
const MOST_TIMING_BITS = 6;

interface Channel {
  past: Past;
  row: SummaryRow;
  course: Course;
  /** The most hosts that called its party on any day, and the first day on which any did. */
  clients: number;
  partyBegan: number;
}

const about = (
  { row, course }: Channel,
  began: number,
): Pick<Found, 'subject' | 'members' | 'flows' | 'filter' | 'began' | 'trend'> => ({
  subject: row.client,
  members: [memberOf(row)],
  flows: row.flows,
  filter: filterOf(row),
  began,
  trend: [...course.of('flows')],
});

/** Each day without the party makes its coming less likely, up to a week's worth. */
function newcomerClue({ past, row, partyBegan }: Channel): Clue {
  const when = partyBegan === past.now ? 'before' : `before ${formatDay(past.days[partyBegan])}`;
  return clue(
    partyBegan && Math.log2(2 + Math.min(partyBegan, 7)),
    () => `No host called ${row.party} on the ${plural(partyBegan, 'day')} ${when}.`,
  );
}

function upload(channel: Channel): Found[] {
  const { past, row, course, clients, partyBegan } = channel;
  const [sent, received] = [course.of('sent'), course.of('received')];
  const days = course.seenOn.filter(
    (at) => sent[at] >= SMALLEST_PIECE_BYTES && isLopsided(sent[at], received[at]),
  );
  const total = sumOf(days, (at) => sent[at] - received[at]);
  const isSlow = days.length >= FEWEST_DAYS;
  const partyDays = past.partyCourse(row.party)?.votesOn.length ?? 0;
  const isUnusual = partyBegan > 0 && partyDays - days.length <= past.now / 4;
  if (days.at(-1) !== past.now || total < LARGE.sent || !(isSlow || isUnusual)) return [];

  const before = [...past.days.keys()].slice(0, days[0]);
  const hostSent = past.things.get(thingKey('host', row.client))?.course.of('sent');
  const usual = hostSent && before.length > 0 ? medianOn(hostSent, before) : 0;
  const clues = [
    tailClue(settingOfRow(row), 'sent', total),
    newcomerClue(channel),
    clue(
      usual > 0 && !isSlow ? Math.max(-DISCOUNT_BITS, Math.min(2, Math.log2((2 * total) / usual))) : 0,
      () => `${row.client} sends ${formatBytes(usual)} in all on a usual day.`,
    ),
    ...partyClues(row, clients, past.hostCount),
  ];
  return weighed(clues, () => ({
    ...about(channel, days[0]),
    kind: isSlow ? 'slow-leak' : 'upload',
    title: isSlow
      ? `${row.client} has sent ${formatBytes(total)} to ${row.party} over ${plural(days.length, 'day')}`
      : `${row.client} sent ${formatBytes(row.sent)} to ${row.party}, which is new to this network`,
    why: isSlow
      ? `About ${formatBytes(medianOn(sent, days))} a day goes to ${partyWords(row)} on ${serviceWords(row.service)}, and little comes back.`
      : `${plural(row.flows, 'flow')} to ${partyWords(row)} on ${serviceWords(row.service)}; ${formatBytes(row.received)} came back.`,
    couldAlsoBe: isSlow
      ? 'A backup, a camera or a log shipper.'
      : 'Somebody sharing files through a service that is new here.',
    checkNext: [
      `Find out who runs ${row.party}.`,
      `Find the program on ${row.client} that sends this, and what it reads.`,
    ],
    severity: isVendor(row.party) ? 'low' : 'medium',
    stage: 'upload',
  }));
}

/** The pace of a behaviour's days, and how far from it their first calls typically fall. */
function paceOf({ days }: Past, course: Course): { period: number; slip: number } {
  const times = course.seenOn.map(
    (at) => DAY_SECONDS * daysBetween(days[0], days[at]) + course.of('first')[at],
  );
  const gaps = Float64Array.from(times.slice(1), (time, at) => time - times[at]);
  const period = median(gaps);
  // A day may be missed, or be missing from the history.
  return { period, slip: median(gaps.map((gap) => Math.abs(gap - period * Math.round(gap / period)))) };
}

function dailyCall(channel: Channel): Found[] {
  const { past, row, course, clients, partyBegan } = channel;
  const [days, flows, sent] = [course.seenOn, course.of('flows'), course.of('sent')];
  if (days.length < FEWEST_DAYS || medianOn(flows, days) > MOST_DAILY_CALLS) return [];
  if (HOUSEKEEPING.has(row.service) || isVendor(row.party)) return [];
  const sizes = Float64Array.from(days, (at) => sent[at] / flows[at]);
  const size = median(sizes);
  const isAlike =
    size > 0 && sizes.filter((own) => Math.abs(own - size) <= size / 10).length >= 0.8 * days.length;
  const { period, slip } = paceOf(past, course);
  const watched = past.hours[past.now].last - past.hours[past.now].first;
  // Calls at random moments slip by about 0.3 of the time that is watched.
  const timing = Math.min(MOST_TIMING_BITS, Math.max(0, 2 * Math.log2((0.1 * watched) / Math.max(1, slip))));
  const isDaily = days.length >= 0.7 * (past.now - days[0] + 1);
  // People visit a site daily too, but neither on the minute nor with the same bytes.
  if (!(timing > 0 && (isDaily || isAlike)) && !(isDaily && isAlike)) return [];
  const calls = medianOn(flows, days);
  const pace = !isDaily
    ? `every ${formatDuration(period)}`
    : calls < 1.5
      ? 'once a day'
      : `${Math.round(calls)} times a day`;
  const clues = [
    clue(
      Math.log2(days.length),
      () => `It calls on ${days.length} of the last ${plural(past.days.length, 'day')}.`,
    ),
    clue(timing, () => `The calls keep their time to within about ${formatDuration(Math.max(1, slip))}.`),
    clue(isAlike ? USUAL.traits.alike : 0, () => `Nearly all of them send about ${formatBytes(size)}.`),
    clue(partyBegan >= CLEAR_DAYS ? newcomerClue(channel).bits : 0, newcomerClue(channel).text),
    ...partyClues(row, clients, past.hostCount),
  ];
  return weighed(clues, () => ({
    ...about(channel, days[0]),
    kind: 'daily-call',
    title: `${row.client} calls ${row.party} ${pace}`,
    why: `${plural(
      sumOf(days, (at) => flows[at]),
      'call',
    )} to ${partyWords(row)} on ${serviceWords(row.service)} since ${formatDay(past.days[days[0]])}.`,
    couldAlsoBe: 'A daily update check, licence check or scheduled job.',
    checkNext: [`Look at the scheduled tasks of ${row.client}.`, `Find out who runs ${row.party}.`],
    severity: 'medium',
    stage: 'control',
  }));
}

export function slowChannels(past: Past): Found[] {
  return [...past.behaviours.values()].flatMap(({ row, course }) => {
    const party = isOutbound(row) && past.partyCourse(row.party);
    if (!party) return [];
    const clients = largest([...party.of('hosts')]);
    if (clients > FEW_CLIENTS) return [];
    const channel = { past, row, course, clients, partyBegan: party.votesOn[0] };
    const uploads = upload(channel);
    return uploads.length > 0 ? uploads : dailyCall(channel);
  });
}
