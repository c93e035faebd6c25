import { writeFileSync } from 'node:fs';
import { seededRandom } from '@shared/base/random';
import { EPOCH } from './traffic';

/** Four hours of web and DNS. Two hosts guess passwords throughout; an upload comes only at the end. */
export function officeFlows() {
  const random = seededRandom(11);
  const upTo = (most) => Math.floor(random() * most);
  const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const web = () => ({
    dport: 443,
    srcBytes: 600 + upTo(2000),
    dstBytes: 2000 + upTo(90_000),
    duration: random() * 4,
  });
  const dns = () => ({
    proto: 17,
    dport: 53,
    srcPackets: 1,
    dstPackets: 1,
    srcBytes: 60 + upTo(30),
    dstBytes: 90 + upTo(200),
    duration: 0.02,
  });
  return [
    ...times(1500, (at) => ({
      src: `10.0.0.${10 + upTo(20)}`,
      dst: `198.51.100.${upTo(40)}`,
      start: upTo(14_400),
      label: 'Benign',
      ...(at % 3 ? web() : dns()),
    })),
    ...times(160, (at) => ({
      src: `10.0.0.${10 + (at % 2)}`,
      dst: `198.51.100.${at % 2}`,
      start: at * 90,
      label: 'guessing',
      dport: 22,
      state: 'RSTO',
      srcBytes: 1400 + upTo(200),
      dstBytes: 2500 + upTo(200),
      duration: 2 + random(),
    })),
    ...times(12, (at) => ({
      src: '10.0.0.17',
      dst: '203.0.113.9',
      start: 13_000 + at * 100,
      label: 'upload',
      srcPackets: 40_000,
      dstPackets: 20_000,
      srcBytes: 6e7 + upTo(1e6),
      dstBytes: 8e5,
      duration: 90,
    })),
  ];
}

const HEADER =
  'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes';

/** Writes the office's flows as a log, and returns the label of each record. */
export function writeOfficeCsv(path: string, { labelled = true, from = 0, to = Infinity } = {}): string[] {
  return writeFlowsAsLog(
    path,
    officeFlows().filter(({ start }) => start >= from && start < to),
    labelled,
  );
}

/** Returns the label of each record. */
export function writeFlowsAsLog(path: string, flows, labelled = true): string[] {
  const lines = flows.map((flow, at) =>
    [
      EPOCH + flow.start,
      flow.src,
      32768 + at,
      flow.dst,
      flow.dport ?? 443,
      flow.proto ? 'udp' : 'tcp',
      flow.duration ?? 0.5,
      flow.state ?? 'SF',
      flow.srcPackets ?? 8,
      flow.srcBytes ?? 900,
      flow.dstPackets ?? 9,
      flow.dstBytes ?? 5000,
      ...(labelled ? [flow.label] : []),
    ].join(),
  );
  writeFileSync(path, [labelled ? `${HEADER},label` : HEADER, ...lines, ''].join('\n'));
  return flows.map(({ label }) => label);
}
