import { seededRandom } from '@shared/base/random';
import type { FlowSpec } from './traffic';

export const UNANSWERED = {
  state: 'S0',
  srcPackets: 1,
  dstPackets: 0,
  srcBytes: 60,
  dstBytes: 0,
  duration: 0,
};

export const times = (count: number, make: (at: number) => object) =>
  Array.from({ length: count }, (_, at) => make(at)) as FlowSpec[];

/** An hour of browsing, three connections to a page, and of name look-ups. */
export function browsing(pages = 300): FlowSpec[] {
  const random = seededRandom(5);
  return times(4 * pages, (at) => {
    const page = Math.floor(at / 4);
    const flow = {
      src: `10.0.0.${10 + (page % 20)}`,
      start: (page * 3600) / pages + (at % 4) / 10,
      label: 'normal',
    };
    return at % 4 === 0
      ? {
          ...flow,
          dst: '10.0.0.2',
          proto: 17,
          dport: 53,
          srcPackets: 1,
          dstPackets: 1,
          srcBytes: 70,
          dstBytes: 120,
        }
      : { ...flow, dst: `198.51.100.${page % 7}`, dport: 80, srcBytes: 400 + Math.floor(random() * 500) };
  });
}

/** Twenty SYNs a second from spoofed sources. */
export const synFlood = (start: number, dst = '198.51.100.1'): FlowSpec[] =>
  times(200, (at) => ({
    ...UNANSWERED,
    src: `203.0.${at}.9`,
    dst,
    dport: 80,
    start: start + at / 20,
    label: 'syn flood',
  }));

/** One probe every five seconds, each to a new host. Other hosts' lone failures look just the same, flow by flow. */
export function slowScanAmongFailures() {
  const probe = (at, src, label) => ({
    ...UNANSWERED,
    src,
    dst: `10.1.${at >> 8}.${at & 255}`,
    dport: 80,
    start: 2.5 * at,
    label,
  });
  return [
    ...browsing(),
    ...times(1400, (at) =>
      at % 2
        ? probe(at, `10.0.9.${at >> 7}`, 'slow scan')
        : probe(at, `10.0.${at % 8}.${at % 251}`, 'normal'),
    ),
  ];
}
