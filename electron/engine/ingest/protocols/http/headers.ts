import { CR, hasWord, LF } from '../kit/bytes';

const NAMES = [
  'host',
  'user-agent',
  'referer',
  'content-length',
  'content-type',
  'content-encoding',
  'content-range',
  'content-disposition',
  'transfer-encoding',
  'authorization',
  'proxy-authorization',
  'www-authenticate',
  'proxy-authenticate',
] as const;

/** The first of each header that decoding needs. Cookies are not among them. */
export type Headers = Record<(typeof NAMES)[number], string>;

const COLON = 0x3a;
const ANY_CASE = 0x20;
const NONE = Object.fromEntries(NAMES.map((name) => [name, ''])) as Headers;
const NAMES_BY_LENGTH = Array.from({ length: 20 }, (_, length) =>
  NAMES.filter((name) => name.length === length),
);

/** The offset after the empty line that ends a head, or -1. The search starts at `from`. */
export function headEnd(bytes: Buffer, from: number): number {
  for (let at = from; at < bytes.length; at++) {
    if (bytes[at] !== LF) continue;
    if (bytes[at + 1] === LF) return at + 2;
    if (bytes[at + 1] === CR && bytes[at + 2] === LF) return at + 3;
  }
  return -1;
}

/** Reads the whole lines from `start` to `end`. */
export function readHeaders(bytes: Buffer, start: number, end: number): Headers {
  const headers = { ...NONE };
  for (let line = start; line < end;) {
    let colon = line;
    while (colon < end && bytes[colon] !== COLON && bytes[colon] !== LF) colon++;
    let feed = colon;
    while (feed < end && bytes[feed] !== LF) feed++;
    if (feed === end) break;
    for (const name of NAMES_BY_LENGTH[colon - line] ?? [])
      if (hasWord(bytes, line, colon, name, ANY_CASE))
        headers[name] ||= bytes.toString('utf8', colon + 1, feed).trim();
    line = feed + 1;
  }
  return headers;
}

/** A parameter of a header, such as the boundary of a media type. */
export function parameterOf(header: string, name: string): string {
  const found = new RegExp(`[;,\\s]${name}\\s{0,9}=\\s{0,9}(?:"([^"]*)"|([^;,\\s]*))`, 'i').exec(header);
  return found?.[1] ?? found?.[2] ?? '';
}

export function mediaTypeOf(header: string): string {
  const end = header.indexOf(';');
  return (end < 0 ? header : header.slice(0, end).trimEnd()).toLowerCase();
}
