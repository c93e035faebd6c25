import { group } from 'd3';
import { plural } from '@shared/base/units';
import type { Reason } from '@shared/findings/finding';
import type { NotedMessage } from '@shared/methods/payloads';
import { addressText } from '../../../traffic/address-book';
import type { Traffic } from '../../../traffic/traffic';

/** Another sensor's clock may differ, and it may report a flow some time after its end. */
const CLOCK_SLACK_SECONDS = 120;

const endpoints = (...ends: [string, number][]): string =>
  ends
    .map((end) => end.join(' '))
    .sort()
    .join(' ');

/** Gives the signatures that another sensor, such as Suricata, raised on a flow in either direction. */
export function signatureFinder({ alerts, flows, addresses }: Traffic): (flow: number) => string[] {
  const byEndpoints = group(
    alerts,
    (alert) => `${alert.proto} ${endpoints([alert.src, alert.sport], [alert.dst, alert.dport])}`,
  );
  return (flow) => {
    if (alerts.length === 0) return [];
    const [src, dst] = [flows.src[flow], flows.dst[flow]].map((code) => addressText(addresses, code));
    const [from, to] = [
      flows.start[flow] - CLOCK_SLACK_SECONDS,
      flows.start[flow] + flows.duration[flow] + CLOCK_SLACK_SECONDS,
    ];
    const own =
      byEndpoints.get(
        `${flows.proto[flow]} ${endpoints([src, flows.sport[flow]], [dst, flows.dport[flow]])}`,
      ) ?? [];
    return [
      ...new Set(own.filter(({ time }) => time >= from && time <= to).map(({ signature }) => signature)),
    ];
  };
}

/** What second sources add to some alerts. None takes anything away: a successful exploit is answered with 200 too. */
export function corroborate(alerts: NotedMessage[]): Reason[] {
  const reasons: Reason[] = [];
  const add = (
    bits: number,
    test: (alert: NotedMessage) => unknown,
    words: (count: string, first: NotedMessage) => string,
  ): void => {
    const matching = alerts.filter(test);
    if (matching.length > 0)
      reasons.push({ bits, text: words(plural(matching.length, 'message'), matching[0]) });
  };
  add(
    12,
    ({ signatures }) => signatures.length,
    (count, { signatures }) => `Another sensor also alerted on ${count}: “${signatures[0]}”.`,
  );
  add(
    4,
    ({ status }) => status >= 500,
    (count, { status }) => `The server failed on ${count}, with status ${status}.`,
  );
  add(
    1,
    ({ status }) => status >= 400 && status < 500,
    (count, { status }) => `The server refused ${count}, with status ${status}.`,
  );
  add(
    2,
    ({ seenAsAbnormal }) => seenAsAbnormal,
    (count) => `Content that sanitization threw out of the baseline recurs in ${count}.`,
  );
  return reasons;
}
