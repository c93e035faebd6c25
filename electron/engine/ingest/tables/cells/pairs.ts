import type { JsonObject } from './json';
import { SYSLOG_FIELDS, syslogFields } from './syslog';

const KEY = /(?:^|[\s,;|>[^])([a-z_][\w.-]*)(?:=|:(?="))/gi;
/** Cisco's "SrcIP: 10.0.0.1, DstIP: …". */
const COLON_KEY = /(?:: |, )([A-Z]\w*): /g;
/** The kernel writes the rule's own words, which may be anything, right before its first key. */
const KERNEL_START = /IN=\S{0,32} OUT=/;
const QUOTED = /"((?:\\.|[^"\\])*)"/y;
const CELL = /(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g;
/** Meraki ends its lines with "pattern: deny all". */
const REMARK = / ([a-z]+): (.*)$/;
const LEAST_PAIRS = 4;

export function cellsOf(text: string): string[] {
  if (!text.includes('"')) return text.split(',');
  return [...text.matchAll(CELL)].map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'));
}

/** A value without quotes runs up to the next key. Of a key that repeats, the first counts. */
function pairsIn(line: string, keys: RegExp, start = 0): JsonObject | null {
  const record = syslogFields(line);
  let count = 0;
  keys.lastIndex = start;
  for (let key = keys.exec(line); key; count++) {
    if (count === 0) record[SYSLOG_FIELDS.prefix] = line.slice(0, key.index + 1);
    const from = (QUOTED.lastIndex = keys.lastIndex);
    const quoted = QUOTED.exec(line)?.[1];
    if (quoted !== undefined) keys.lastIndex = QUOTED.lastIndex;
    const next = keys.exec(line);
    let value = quoted ?? line.slice(from, next?.index).trim();
    const remark = quoted === undefined && !next && REMARK.exec(value);
    if (remark) [value, record[remark[1]]] = [value.slice(0, remark.index), record[remark[1]] ?? remark[2]];
    record[key[1]] ??= quoted ?? value.replace(/[,;|\]]$/, '');
    key = next;
  }
  return count >= LEAST_PAIRS ? record : null;
}

export function pairs(line: string): JsonObject | null {
  // FortiGate's download makes each pair a cell.
  if (/^"\w+=/.test(line)) return pairsIn(cellsOf(line).join(' '), KEY);
  const at = line.search(KERNEL_START);
  return at > 0 ? pairsIn(`${line.slice(0, at)} ${line.slice(at)}`, KEY, at) : pairsIn(line, KEY);
}

export const colonPairs = (line: string): JsonObject | null => pairsIn(line, COLON_KEY);

/** The version, then the maker, product, release, event, name and severity. */
const CEF_HEADER =
  /\bCEF: ?\d\|((?:\\.|[^\\|])*)\|(?:(?:\\.|[^\\|])*\|){2}((?:\\.|[^\\|])*)\|(?:(?:\\.|[^\\|])*\|){2}/;
/** Only a space parts the pairs, so no URL or message can pass for an address. */
const CEF_KEY = /(?:^|\s)([\w.]+)=/;
export const CEF_FIELDS = { maker: 'cef_maker', event: 'cef_event' };

/** ArcSight's Common Event Format. A maker's own field, such as `cn1`, gets the name that its `cn1Label` gives. */
export function cef(line: string): JsonObject | null {
  const header = CEF_HEADER.exec(line);
  if (!header) return null;
  const parts = line.slice(header.index + header[0].length).split(CEF_KEY);
  const given = new Map<string, string>();
  for (let at = 1; at < parts.length; at += 2)
    if (!given.has(parts[at])) given.set(parts[at], parts[at + 1].trim().replace(/^"(.*)"$/, '$1'));
  const record = { ...syslogFields(line), [CEF_FIELDS.maker]: header[1], [CEF_FIELDS.event]: header[2] };
  for (const [key, value] of given) {
    // The IPv6 addresses have fixed places, whatever their labels.
    const label = key.startsWith('c6a') ? undefined : given.get(`${key}Label`);
    if (!key.endsWith('Label')) record[label && !given.has(label) ? label : key] ??= value;
  }
  return record;
}
