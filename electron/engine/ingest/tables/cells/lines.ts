import { parseJsonLine, type JsonObject } from './json';
import { cef, cellsOf, colonPairs, pairs } from './pairs';
import { syslogFields, syslogTime } from './syslog';

/** Turns a line of a log into its fields. Null for a line of another kind, as syslog files mix in. */
type LineReader = (line: string) => JsonObject | null;

function named(names: string[], cells: string[]): JsonObject {
  const record: JsonObject = {};
  for (let at = 0; at < names.length; at++) if (names[at] !== '-') record[names[at]] = cells[at] ?? '';
  return record;
}

// https://docs.netgate.com/pfsense/en/latest/monitoring/logs/raw-filter-format.html
const FILTERLOG = /(?:^|[\s:])(\d*,\d*,[^,\s]*,[\w-]*,[\w.:-]+,[\w()-]+,\w+,(?:in|out|unkn),([46]),.*)/;
const FILTERLOG_NAMES = {
  4: '- - - - interface - action direction - - - - - - - proto - length src dst sport dport - flags'.split(
    ' ',
  ),
  6: '- - - - interface - action direction - - - - - proto length src dst sport dport - flags'.split(' '),
};

function filterlog(line: string): JsonObject | null {
  const [, data, version] = FILTERLOG.exec(line) ?? [];
  if (!data) return null;
  return { ...syslogFields(line), ...named(FILTERLOG_NAMES[version as '4' | '6'], data.split(',')), version };
}

// PAN-OS, "Traffic Log Fields": the order of a line sent by syslog, under the names of the CSV export.
const PAN_OS = /^[^,]*,\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d,\w*,[A-Z-]+,/;
const PAN_OS_NAMES = `-, Receive Time, -, Type, Threat/Content Type, -, Generate Time, Source address,
  Destination address, NAT Source IP, NAT Destination IP, Rule, -, -, Application, -, -, -, -, -, -, -, Session ID, -,
  Source Port, Destination Port, -, -, -, IP Protocol, Action, Bytes, Bytes Sent, Bytes Received, Packets, Start Time,
  Elapsed Time (sec), -, -, -, -, -, -, -, pkts_sent, pkts_received, session_end_reason`.split(/,\s+/);

function panOs(line: string): JsonObject | null {
  return PAN_OS.test(line) ? named(PAN_OS_NAMES, cellsOf(line)) : null;
}

export const VPC_FLOW_NAMES =
  'version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status'.split(
    ' ',
  );
/** The fields of AWS's default format, which custom ones mostly extend. */
export const VPC_FLOW = /\d+ \w+ eni-\w+ (?:\S+ ){10}(?:OK|NODATA|SKIPDATA)\b/;
const STAMPED_VPC_FLOW = new RegExp(`\\s(${VPC_FLOW.source})`);

/** CloudWatch's export puts a time before each line. */
function stampedVpcFlow(line: string): JsonObject | null {
  const data = STAMPED_VPC_FLOW.exec(line)?.[1];
  return data ? named(VPC_FLOW_NAMES, data.split(' ')) : null;
}

/** Sensors can send their JSON by syslog. */
function stampedJson(line: string): JsonObject | null {
  const at = line.indexOf(' {"');
  if (at < 0 || !line.endsWith('}') || !syslogTime(line)) return null;
  const json = Buffer.from(line.slice(at + 1));
  return parseJsonLine(json, 0, json.length);
}

/** The ways in which logs without a header write a line. The first that reads a file's lines applies. */
export const LINE_READERS = {
  'stamped-json': stampedJson,
  'stamped-vpc-flow': stampedVpcFlow,
  filterlog,
  'pan-os': panOs,
  cef,
  pairs,
  'colon-pairs': colonPairs,
} satisfies Record<string, LineReader>;
export type LineSyntax = keyof typeof LINE_READERS;
