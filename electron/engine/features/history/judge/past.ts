import { median } from '@shared/base/statistics';
import type { Alarm, Day, NetworkVerdict, Signature, Thing } from '@shared/case/network';
import { isNoise, keyOf, type DaySummary, type SummaryRow } from '../summary/rows';
import { verdictAmong } from '../summary/signatures';
import { FEW_CLIENTS } from '../summary/summarise';
import { alarmsInRows } from './day/alarms';
import {
  firstComers,
  foremostFirst,
  isOutbound,
  MOST_OUTSIDE,
  partyName,
  thingKey,
  thingsOf,
  type Tally,
} from './things';

const MEASURES = ['flows', 'sent', 'received', 'hosts', 'first', 'last', 'flagged'] as const;
type Measure = (typeof MEASURES)[number];

/** Smaller behaviours are followed only if few hosts use their party, or a finding holds them. */
export const LARGE = { flows: 200, sent: 1e6, received: 2e7 };
const FEWEST_LIKE_DAYS = 2;

/** The measures of something on each compared day. */
export class Course {
  private readonly values: Float32Array;

  constructor(private readonly days: number) {
    this.values = new Float32Array(MEASURES.length * days);
  }

  of(measure: Measure): Float32Array {
    const from = MEASURES.indexOf(measure) * this.days;
    return this.values.subarray(from, from + this.days);
  }

  /** The places of the days on which it was seen. */
  get seenOn(): number[] {
    const places: number[] = [];
    for (let at = 0; at < this.days; at++) if (this.values[at] > 0) places.push(at);
    return places;
  }

  /** Those of them on which it had more than a part in an attack. */
  get votesOn(): number[] {
    const flagged = this.of('flagged');
    return this.seenOn.filter((at) => !flagged[at]);
  }

  note(
    at: number,
    { flows, sent, received, first, last }: SummaryRow | Tally,
    hosts: number,
    isFlagged = false,
  ): void {
    [flows, sent, received, hosts, first, last, Number(isFlagged)].forEach(
      (value, measure) => (this.values[measure * this.days + at] = value),
    );
  }
}

export interface Followed {
  thing: Thing;
  name: string;
  course: Course;
  /** From the last day on which it was seen. */
  lead?: SummaryRow;
  host?: string;
}

export const isWeekend = (day: Day): boolean => new Date(day).getUTCDay() % 6 === 0;

export const medianOn = (values: Float32Array, places: number[]): number =>
  median(Float32Array.from(places, (at) => values[at]));

/** A day and those that vote on it. They are taken in one at a time, oldest first, so that only two are ever held. */
export class Past {
  /** The place of the day that is judged. */
  readonly now: number;
  readonly today: Map<string, Tally>;
  readonly things = new Map<string, Followed>();
  /** Only some of today's. */
  readonly behaviours = new Map<string, { row: SummaryRow; course: Course }>();
  readonly alarms: Alarm[][] = [];
  /** When each day's first and last flows began. */
  readonly hours: { first: number; last: number }[] = [];
  readonly hostCount: number;
  /** Today's parties and visitors beyond those that are followed. */
  readonly unfollowed = new Set<string>();
  private readonly attacks: Set<string>;
  /** The parties and visitors in `things` that today lacks. */
  private readonly absent = new Set<string>();

  constructor(
    readonly days: Day[],
    readonly summary: DaySummary,
    private readonly verdicts: NetworkVerdict[],
    private readonly mostOutside = MOST_OUTSIDE,
  ) {
    this.now = days.length - 1;
    const [rows, hasRoom] = [foremostFirst(summary.rows, mostOutside), firstComers(mostOutside)];
    this.today = thingsOf(
      { ...summary, rows },
      (thing, key) => hasRoom(thing, key) || !this.unfollowed.add(key),
    );
    this.hostCount = [...this.today.values()].filter(({ thing }) => thing === 'host').length;
    this.attacks = new Set(
      verdicts.flatMap(({ verdict, members }) => (verdict === 'attack' ? members.map(keyOf) : [])),
    );
    const members = new Set(summary.alarms?.flatMap((alarm) => alarm.members.map(keyOf)));
    const isLonely = (row: SummaryRow): boolean =>
      isOutbound(row) &&
      (this.today.get(thingKey('party', partyName(row.party)))?.hosts.size ?? Infinity) <= FEW_CLIENTS;
    for (const row of rows) {
      const key = keyOf(row);
      const isLarge = row.flows >= LARGE.flows || row.sent >= LARGE.sent || row.received >= LARGE.received;
      const isWorthIt =
        this.behaviours.size < 2 * mostOutside && (isLarge || row.period > 0 || isLonely(row));
      if (!isNoise(row) && (isWorthIt || members.has(key) || this.attacks.has(key)))
        this.behaviours.set(key, { row, course: new Course(days.length) });
    }
  }

  take(summary: DaySummary): void {
    const at = this.alarms.length;
    const alarms = summary.alarms ?? alarmsInRows(summary.rows);
    const serious = alarms.filter((alarm) => alarm.severity !== 'low' && this.verdictOn(alarm) !== 'benign');
    const flagged = new Set(serious.flatMap(({ members }) => members.map(keyOf)));
    const hours = { first: Infinity, last: 0 };
    const [voting, attacking]: SummaryRow[][] = [[], []];
    for (const row of summary.rows) {
      const key = keyOf(row);
      const isAttack = this.attacks.has(key);
      this.behaviours.get(key)?.course.note(at, row, 1, isAttack || flagged.has(key));
      (isAttack && at < this.now ? attacking : voting).push(row);
      hours.first = Math.min(hours.first, row.first);
      hours.last = Math.max(hours.last, row.last);
    }
    const tallies = at === this.now ? this.today : this.followedIn({ ...summary, rows: voting });
    // The other end of an attack was there, though it does not vote.
    const attackers = thingsOf(
      { rows: attacking, marks: [] },
      (_, key) => this.today.has(key) && !tallies.has(key),
    );
    for (const [key, tally] of [...tallies, ...attackers]) {
      const isFlagged = tallies.get(key) !== tally;
      if (isFlagged && tallies.has(key)) continue;
      const { thing, name, lead, hosts } = tally;
      const course = this.things.get(key)?.course ?? new Course(this.days.length);
      course.note(at, tally, hosts.size, isFlagged);
      this.things.set(key, { thing, name, course, lead, host: hosts.values().next().value });
    }
    this.alarms.push(alarms);
    this.hours.push(hours);
  }

  verdictOn(finding: Signature): NetworkVerdict['verdict'] | undefined {
    return verdictAmong(this.verdicts, finding)?.verdict;
  }

  /** Weekends vote on weekends and weekdays on weekdays. Days of under half today's length do not vote. */
  get likeDays(): number[] {
    return this.fullDays.filter((at) => isWeekend(this.days[at]) === isWeekend(this.days[this.now]));
  }

  /** Those that tell how much is usual: any days, while there are too few like today. */
  get voters(): number[] {
    const { likeDays } = this;
    return likeDays.length >= FEWEST_LIKE_DAYS ? likeDays : this.fullDays;
  }

  partyCourse(party: string): Course | undefined {
    return this.things.get(thingKey('party', partyName(party)))?.course;
  }

  /** What today has, and as much else as there is room for. What came once and not again makes room. */
  private followedIn(summary: DaySummary): Map<string, Tally> {
    const { absent, things, today, unfollowed, mostOutside } = this;
    const yesterday = this.alarms.length - 1;
    for (const key of absent.size > mostOutside ? absent : []) {
      const { seenOn } = (things.get(key) as Followed).course;
      if (seenOn.length > 1 || seenOn[0] === yesterday) continue;
      absent.delete(key);
      things.delete(key);
    }
    const room = Math.min(absent.size + mostOutside, 2 * mostOutside);
    const admits = (_: Thing, key: string): boolean =>
      today.has(key) || absent.has(key) || (absent.size < room && !unfollowed.has(key) && !!absent.add(key));
    return thingsOf({ ...summary, rows: foremostFirst(summary.rows, mostOutside) }, admits);
  }

  private get fullDays(): number[] {
    const lengthOf = (at: number): number => this.hours[at].last - this.hours[at].first;
    return [...this.days.keys()].filter((at) => at < this.now && 2 * lengthOf(at) >= lengthOf(this.now));
  }
}
