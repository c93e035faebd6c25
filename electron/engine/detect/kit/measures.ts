import { formatBytes, formatCount, formatDuration, plural, type Unit } from '@shared/base/units';
import { BURST_SECONDS } from '../../traffic/behaviours/profiles';

export interface Measure {
  /** For the axis of a chart. */
  title: string;
  unit: Unit;
  /** Measures of one family rest on the same facts, and count once. */
  family: string;
  /** Smaller values mean nothing, however rare they are. */
  least: number;
  /** Reads on from "It ". */
  phrase: (value: number) => string;
}

const counting = (title: string, family: string, least: number, phrase: Measure['phrase']): Measure => ({
  title,
  unit: 'count',
  family,
  least,
  phrase,
});

/** All that profiles measure. What is usual for each is in `resources/usual.json`. */
export const MEASURES = {
  calls: counting('Calls', 'repeats', 8, (calls) => `calls ${formatCount(calls)} times`),
  beats: counting(
    'Calls on a beat',
    'repeats',
    5,
    (beats) => `keeps a rhythm for ${plural(beats + 1, 'call')}`,
  ),
  failures: counting(
    'Failed attempts',
    'failures',
    5,
    (failures) => `fails ${formatCount(failures)} times with one party`,
  ),
  refusals: counting(
    'Refusals',
    'failures',
    4,
    (refusals) => `is turned down ${formatCount(refusals)} times`,
  ),
  refusedLogins: counting(
    'Refused logins',
    'failures',
    4,
    (logins) => `has ${formatCount(logins)} logins refused`,
  ),
  life: {
    title: 'Longest connection',
    unit: 'seconds',
    family: 'life',
    least: 300,
    phrase: (seconds) => `keeps one connection open for ${formatDuration(seconds)}`,
  },
  sent: {
    title: 'Bytes sent, net',
    unit: 'bytes',
    family: 'volume',
    least: 100_000,
    phrase: (bytes) => `sends ${formatBytes(bytes)} more than it receives`,
  },
  received: {
    title: 'Bytes received, net',
    unit: 'bytes',
    family: 'volume',
    least: 1e6,
    phrase: (bytes) => `reads ${formatBytes(bytes)}`,
  },
  unanswered: counting(
    'Unanswered packets a minute',
    'failures',
    100,
    (packets) => `sends ${formatCount(packets)} packets a minute, and next to nothing comes back`,
  ),
  burst: counting(
    `Flows in ${BURST_SECONDS} s`,
    'load',
    20,
    (flows) => `begins ${formatCount(flows)} flows within ${BURST_SECONDS} s`,
  ),
  open: counting(
    'Connections open at a time',
    'load',
    8,
    (open) => `holds ${formatCount(open)} connections open at a time`,
  ),
  names: counting(
    'Different names',
    'variety',
    8,
    (names) => `asks for ${formatCount(names)} different names`,
  ),
  parties: counting(
    'Parties on one service',
    'width',
    4,
    (parties) => `reaches ${plural(parties, 'host')} on one service`,
  ),
  deadParties: counting(
    'Parties tried in vain',
    'width',
    3,
    (parties) => `tries ${plural(parties, 'host')} in vain on one service`,
  ),
  deadServices: counting(
    'Ports tried in vain',
    'width',
    4,
    (ports) => `tries ${plural(ports, 'closed port')} of one host`,
  ),
  deadEnds: counting(
    'Contacts in vain',
    'width',
    8,
    (contacts) => `makes ${formatCount(contacts)} contacts that come to nothing`,
  ),
  rush: counting(
    `Unserved flows in ${BURST_SECONDS} s`,
    'load',
    40,
    (flows) => `brings ${formatCount(flows)} flows within ${BURST_SECONDS} s that lead nowhere`,
  ),
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
