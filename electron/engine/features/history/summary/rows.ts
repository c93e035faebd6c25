import { DateTime } from 'luxon';
import type { TimeRange } from '@shared/base/time';
import type { Alarm, Day, Member, Thing } from '@shared/case/network';
import { SERVICE_COUNT } from '../../../network/ports';
import { DIRECTION } from '../../../traffic/behaviours/totals';

/** As in a scene, but flows with neither end at home are told apart. */
export const HEADING = { ...DIRECTION, external: 4 } as const;

/** In a row that sums up many services. */
export const ANY_SERVICE = SERVICE_COUNT;

/** One behaviour on one day or, with an empty client or party, noise that was summed up. */
export interface SummaryRow extends Member {
  /** A HEADING. */
  direction: number;
  /** One of the addresses that were called, which may be only a way to the party. */
  server: string;
  flows: number;
  /** Flows that were answered, and those that were refused or ignored. The rest are strays. */
  served: number;
  failed: number;
  sent: number;
  received: number;
  /** When its first and last flows began, in seconds from the start of the day. */
  first: number;
  last: number;
  /** How long its longest connection lasted, in whole minutes. */
  minutes: number;
  /** How many behaviours the row stands for, and some of the parties that an inside client tried in vain. */
  behaviours: number;
  tried: string[];
  /** The median gap between its calls, if they keep a rhythm; else 0. */
  period: number;
  /** The fraction of the period by which gaps vary, if they are spread as by a jittered timer; else 0. */
  jitter: number;
}

/** An account, program or fingerprint on a host. Only events tell of these. */
export interface Mark {
  thing: Extract<Thing, 'account' | 'program' | 'fingerprint'>;
  name: string;
  host: string;
  uses: number;
}

/** A day, or a part of one. */
export interface DaySummary {
  day: Day;
  rows: SummaryRow[];
  marks: Mark[];
  /** What an analysis of its flows listed. Null if there was none, and the rows must tell. */
  alarms: Alarm[] | null;
  /** What the summary lacks, each in a sentence. */
  caveats: string[];
}

export const keyOf = ({ client, party, service }: Member): string => `${client} ${party} ${service}`;

export const isNoise = ({ client, party }: Member): boolean => client === '' || party === '';

export function dayAt(seconds: number, zone: string): Day {
  return DateTime.fromSeconds(seconds, { zone }).toISODate() as Day;
}

export function rangeOfDay(day: Day, zone: string): TimeRange {
  const start = DateTime.fromISO(day, { zone });
  return { start: start.toSeconds(), end: start.plus({ days: 1 }).startOf('day').toSeconds() };
}

export const daysBetween = (earlier: Day, later: Day): number =>
  (Date.parse(later) - Date.parse(earlier)) / 86_400_000;
