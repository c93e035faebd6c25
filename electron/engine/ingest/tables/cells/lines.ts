import type { JsonObject } from './json';

/** Turns a line of a log into its fields. Null for a line of another kind, as syslog files mix in. */
type LineReader = (line: string) => JsonObject | null;

/** The time in a header of syslog, old or new. */
const SYSLOG_TIME =
  /^(?:<\d+>\d? ?)?(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)?|\[?(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} +\d\d? (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?(?: \d{4}(?=\]))?)/;
const KEY = /(?:^|[\s,;|>[])([a-z_][\w.-]*)(?:=|:(?="))/gi;
const QUOTED = /"((?:\\.|[^"\\])*)"/y;
const CELL = /(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g;
const LEAST_PAIRS = 4;

export const SYSLOG_FIELDS = { time: 'syslog_time', prefix: 'syslog_prefix' };

function syslogTime(line: string): JsonObject {
  const time = SYSLOG_TIME.exec(line)?.[1];
  return time ? { [SYSLOG_FIELDS.time]: time.replace('[', '') } : {};
}

function cellsOf(text: string): string[] {
  if (!text.includes('"')) return text.split(',');
  return [...text.matchAll(CELL)].map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'));
}

function named(names: string[], cells: string[]): JsonObject {
  const record: JsonObject = {};
  for (let at = 0; at < names.length; at++) if (names[at] !== '-') record[names[at]] = cells[at] ?? '';
  return record;
}

/** A value without quotes runs up to the next key, as in CEF. Of a key that repeats, the first counts. */
function pairs(whole: string): JsonObject | null {
  // FortiGate's download makes each pair a cell.
  const line = /^"\w+=/.test(whole) ? cellsOf(whole).join(' ') : whole;
  const record = syslogTime(line);
  let count = 0;
  KEY.lastIndex = 0;
  for (let key = KEY.exec(line); key; count++) {
    if (count === 0) record[SYSLOG_FIELDS.prefix] = line.slice(0, KEY.lastIndex);
    const from = (QUOTED.lastIndex = KEY.lastIndex);
    const quoted = QUOTED.exec(line)?.[1];
    if (quoted !== undefined) KEY.lastIndex = QUOTED.lastIndex;
    const next = KEY.exec(line);
    record[key[1]] ??=
      quoted ??
      line
        .slice(from, next?.index)
        .trim()
        .replace(/[,;|\]]$/, '');
    key = next;
  }
  return count >= LEAST_PAIRS ? record : null;
}

// https://docs.netgate.com/pfsense/en/latest/monitoring/logs/raw-filter-format.html
const FILTERLOG = /(?:^|\s)(\d*,\d*,[^,\s]*,\w*,[\w.:-]+,[\w()-]+,\w+,(?:in|out|unkn),([46]),.*)/;
const FILTERLOG_NAMES = {
  4: '- - - - interface - action direction - - - - - - - proto - length src dst sport dport - flags'.split(
    ' ',
  ),
  6: '- - - - interface - action direction - - - - - proto length src dst sport dport - flags'.split(' '),
};

function filterlog(line: string): JsonObject | null {
  const [, data, version] = FILTERLOG.exec(line) ?? [];
  if (!data) return null;
  return { ...syslogTime(line), ...named(FILTERLOG_NAMES[version as '4' | '6'], data.split(',')), version };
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

/** The ways in which logs without a header write a line. The first that reads a file's lines applies. */
export const LINE_READERS = { filterlog, 'pan-os': panOs, pairs } satisfies Record<string, LineReader>;
export type LineSyntax = keyof typeof LINE_READERS;
