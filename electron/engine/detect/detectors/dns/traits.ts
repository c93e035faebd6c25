import { countRows, distinct, sum, tallyValues, type Rows } from '../../../base/columns/rows';
import { readsAsCode } from '../../../network/masking';
import { isBrowserProbe, looksRandom } from '../../../network/name-shapes';
import { FEWEST_CALLS, findRhythm, isJitter, TIMER_BITS } from '../../../traffic/behaviours/rhythm';
import type { Asking, Questions } from './questions';

/** What clients ask for in order to connect, and servers in order to find each other. */
const ADDRESS_TYPES = new Set([
  '',
  'A',
  'AAAA',
  'HTTPS',
  'SVCB',
  'SRV',
  'PTR',
  'NS',
  'SOA',
  'DS',
  'DNSKEY',
  'NAPTR',
  'CAA',
  'TLSA',
]);
/** Mail policies and proofs of ownership. */
const POLICY = /\bv=[a-z]+\d|verif/i;
const MOST_READ = 200;
const ONE_CALL_SECONDS = 1;

export interface Traits {
  /** One question for each different name. */
  distinctNames: Rows;
  /** The mean length of what stands before the domain. */
  prefixLength: number;
  randomShare: number;
  /** Questions for records that can carry data, and the commonest such type. */
  dataQuestions: number;
  dataType: string;
  differentAnswers: number;
  holdsCode: boolean;
  /** Most answers lie in 127.0.0.0/8, as the verdicts of a reputation service do. */
  getsVerdicts: boolean;
  beats: number;
  period: number;
  isJittered: boolean;
}

const spread = (rows: Rows): Rows =>
  rows.length <= MOST_READ ? rows : rows.filter((_, at) => at % Math.ceil(rows.length / MOST_READ) === 0);

function holdsCode(answer: string): boolean {
  const decoded = answer
    .match(/[A-Za-z\d+/]{16,}={0,2}/g)
    ?.map((word) => Buffer.from(word, 'base64').toString('latin1').replaceAll('\0', ''));
  return [answer, ...(decoded ?? []).filter((text) => /^[\s -~]+$/.test(text))].some(readsAsCode);
}

function rhythmIn(
  times: Float64Array,
  rows: Rows,
  precision: number,
): Pick<Traits, 'beats' | 'period' | 'isJittered'> {
  const calls = rows.filter((row, at) => at === 0 || times[row] - times[rows[at - 1]] >= ONE_CALL_SECONDS);
  if (calls.length < FEWEST_CALLS) return { beats: 0, period: 0, isJittered: false };
  const gaps = Float64Array.from(calls.subarray(1), (row, at) => times[row] - times[calls[at]]);
  const { beats, period, bits, tolerance } = findRhythm(gaps, precision);
  return bits < TIMER_BITS
    ? { beats: 0, period: 0, isJittered: false }
    : { beats, period, isJittered: tolerance > 0.1 && isJitter(gaps) };
}

export function traitsOf({ dns, text }: Questions, { rows, domain }: Asking, clockPrecision: number): Traits {
  const prefixOf = (row: number): string => text(dns.query[row]).slice(0, -domain.length - 1);
  const seen = new Set<number>();
  const distinctNames = rows.filter(
    (row) =>
      seen.size < seen.add(dns.query[row]).size &&
      !(text(dns.rcode[row]) === 'NXDOMAIN' && isBrowserProbe(prefixOf(row))),
  );
  const sample = spread(distinctNames);
  const data = rows.filter((row) => {
    const type = text(dns.type[row]);
    if (ADDRESS_TYPES.has(type)) return false;
    // A domain's own mail servers and policies are asked for under its bare name.
    const isPolicy = type === 'TXT' ? POLICY.test(text(dns.answers[row])) : prefixOf(row) === '';
    return !isPolicy && text(dns.rcode[row]) !== 'NXDOMAIN';
  });
  const answered = spread(rows.filter((row) => dns.answers[row] !== 0));
  return {
    distinctNames,
    prefixLength: sum(sample, (row) => prefixOf(row).length) / sample.length || 0,
    randomShare:
      countRows(sample, (row) => looksRandom(prefixOf(row).replaceAll('.', ''))) / sample.length || 0,
    dataQuestions: data.length,
    dataType: data.length > 0 ? text(tallyValues(data, dns.type, 1).commonest[0]) : '',
    differentAnswers: distinct(data, dns.answers),
    holdsCode: spread(data).some((row) => holdsCode(text(dns.answers[row]))),
    getsVerdicts:
      2 * countRows(answered, (row) => text(dns.answers[row]).startsWith('127.')) > answered.length,
    ...rhythmIn(dns.time, rows, clockPrecision),
  };
}
