import { percentDecoded } from './masking';

/** Servers decode once or twice, and a proxy before them once more. */
const MOST_LAYERS = 3;
const MOST_RUNS = 4;
const ESCAPE =
  /[%\\]u00([\da-f]{2})|\\x([\da-f]{2})|&#x0{0,6}([\da-f]{2});|&#0{0,6}(\d{2,3});|&(lt|gt|quot|apos|amp);|\\([/"n])/gi;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&', n: '\n' };
/** UTF-8 forbids two bytes for an ASCII character (RFC 3629), but some servers accept them. */
const OVERLONG = /[\xc0\xc1][\x80-\xbf]/g;
/** Without looking behind, each short word would be tried from each of its letters. */
const BASE64_RUN = /(?<![\w+/-])[\w+/-]{16,}={0,2}/g;
const SHORT_BASE64 = /^[A-Za-z\d+/]{3,15}={0,2}$/;
const HEX = /^(?:0x)?((?:[2-7][\da-f]){6,})$/i;
const TEXT_IN_UTF8 = /^(?:[ -~\t\r\n]|[\xc2-\xf4][\x80-\xbf]{1,3})*[\xc2-\xf4]?$/;
const TEXT = /^[ -~\t\r\n]+$/;
/** How the serialised objects of Java and .NET begin. */
const SERIALISED = ['\xac\xed\0\x05', '\0\x01\0\0\0\xff\xff\xff\xff', '\xff\x01'];

const unescaped = (text: string): string =>
  text
    .replace(
      ESCAPE,
      (_, unicode?: string, byte?: string, hex?: string, decimal?: string, entity?: string, sign = '') => {
        const digits = unicode ?? byte ?? hex;
        if (digits ?? decimal) return String.fromCharCode(digits ? parseInt(digits, 16) : Number(decimal));
        return ENTITIES[(entity ?? sign).toLowerCase()] ?? sign;
      },
    )
    .replace(OVERLONG, (pair) =>
      String.fromCharCode(((pair.charCodeAt(0) & 1) << 6) | (pair.charCodeAt(1) & 63)),
    );

const withoutPercents = (text: string): string => percentDecoded(text.replaceAll('+', '%2b'));

/** A value without its percent signs, escapes and entities. In a form, a plus is a space. */
export function plainOf(raw: string, isForm: boolean): string {
  let text = isForm ? raw.replaceAll('+', ' ') : raw;
  for (let layer = 0; layer < MOST_LAYERS && /[%\\&\xc0\xc1]/.test(text); layer++) {
    const isEncodedAgain = isForm && layer > 0 && /%[\da-f]{2}/i.test(text);
    const next = unescaped(isEncodedAgain ? percentDecoded(text) : withoutPercents(text));
    if (next === text) break;
    text = next;
  }
  return text;
}

function base64RunsIn(value: string): string[] {
  if (SHORT_BASE64.test(value)) return [value];
  const runs: string[] = [];
  BASE64_RUN.lastIndex = 0;
  for (let found; runs.length < MOST_RUNS && (found = BASE64_RUN.exec(value));) runs.push(found[0]);
  return runs;
}

/** The texts and serialised objects that a value carries in base64 or hexadecimal. */
export function packedIn(raw: string): string[] {
  const value = raw.includes('%') ? withoutPercents(raw) : raw;
  const hex = HEX.exec(value)?.[1];
  if (hex) return [Buffer.from(hex, 'hex').toString('latin1')];
  return base64RunsIn(value).flatMap((run) => {
    const bytes = Buffer.from(run, 'base64').toString('latin1');
    if (SERIALISED.some((start) => bytes.startsWith(start))) return [bytes];
    // PowerShell takes its encoded commands in UTF-16.
    const text = bytes[1] === '\0' ? bytes.replaceAll('\0', '') : bytes;
    return TEXT.test(text) ? [text] : [];
  });
}

/** The share of bytes with the top bit set, and how many distinct ones there are for each that chance would give. */
export function spreadOf(bytes: Uint8Array): { highShare: number; variety: number } {
  const isSeen = new Uint8Array(256);
  let [distinct, high] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    distinct += 1 - isSeen[bytes[at]];
    isSeen[bytes[at]] = 1;
    high += bytes[at] >>> 7;
  }
  return { highShare: high / bytes.length, variety: distinct / (256 * (1 - Math.exp(-bytes.length / 256))) };
}

/** More than a quarter of its start is neither printable ASCII nor white space, and it is no UTF-8 text either. */
export function isBinary(raw: string): boolean {
  const length = Math.min(raw.length, 256);
  let others = 0;
  for (let at = 0; at < length; at++) {
    const code = raw.charCodeAt(at);
    if (code > 126 || (code < 32 && code !== 9 && code !== 10 && code !== 13)) others++;
  }
  return 4 * others > length && !TEXT_IN_UTF8.test(raw.slice(0, 64));
}

const LEAST_OPAQUE_BYTES = 24;
const OPAQUE_SHARE = 0.6;

/** Whether most of a value is one run of base64 or hexadecimal, or bytes that are no text and hardly repeat. */
export function isOpaque(raw: string): boolean {
  if (raw.length < LEAST_OPAQUE_BYTES) return false;
  const start = raw.slice(0, 2048);
  // A header, or a short key laid over compressed data, leaves fewer different bytes than a cipher would.
  if (isBinary(start)) return spreadOf(Buffer.from(start, 'latin1')).variety > 0.6;
  const value = withoutPercents(start).replace(/\r?\n/g, '');
  return (value.match(/[\w+/-]{20,}/g) ?? []).some(
    (run) => run.length >= OPAQUE_SHARE * value.length && /\d/.test(run),
  );
}
