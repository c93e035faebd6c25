export const CODINGS = { ascii: 'ASCII', utf8: 'UTF-8', utf16: 'UTF-16', hex: 'Hex' };
export type Coding = keyof typeof CODINGS;

const HEX_LINE_BYTES = 16;

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

/** Controls, and the marks that would reorder or hide text, become dots. */
export function textOf(bytes: Uint8Array, coding: Exclude<Coding, 'hex'>): string {
  const label = { ascii: 'latin1', utf8: 'utf-8', utf16: 'utf-16le' }[coding];
  const hidden = coding === 'ascii' ? /[^\t\n -~]/g : /[^\P{C}\t\n]/gu;
  return new TextDecoder(label).decode(bytes).replaceAll('\r\n', '\n').replace(hidden, '·');
}

export interface Run {
  text: string;
  /** The start of the hit that it shows, if it does. */
  hit?: number;
}

/** Bytes as text, cut where hits begin and end. `hits` are ascending places in `bytes`, each `length` long. */
export function runsOf(
  bytes: Uint8Array,
  coding: Coding,
  hits: number[],
  length: number,
  firstOffset: number,
): Run[] {
  const runs: Run[] = [];
  if (coding === 'hex') {
    for (let at = 0; at < bytes.length; at += HEX_LINE_BYTES) {
      const line = bytes.subarray(at, at + HEX_LINE_BYTES);
      const digits = Array.from(line, (byte) => hex(byte, 2)).join(' ');
      const letters = Array.from(line, (byte) =>
        byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·',
      ).join('');
      const text = `${hex(firstOffset + at, 8)}  ${digits.padEnd(3 * HEX_LINE_BYTES)} ${letters}\n`;
      runs.push({ text, hit: hits.findLast((hit) => hit < at + line.length && hit + length > at) });
    }
    return runs;
  }
  // UTF-16 may start at an odd place, and the first hit tells.
  let from = coding === 'utf16' ? (hits.at(0) ?? 0) & 1 : 0;
  for (const hit of hits) {
    const start = Math.max(from, hit);
    runs.push({ text: textOf(bytes.subarray(from, start), coding) });
    runs.push({ text: textOf(bytes.subarray(start, (from = hit + length)), coding), hit });
  }
  return [...runs, { text: textOf(bytes.subarray(from), coding) }];
}

function bytesOfHex(text: string): Uint8Array | undefined {
  const digits = text.replace(/[\s:]|0x|\\x/gi, '');
  const pairs = /^([\da-f]{2})+$/i.test(digits) ? digits.match(/../g) : null;
  return pairs ? Uint8Array.from(pairs, (pair) => parseInt(pair, 16)) : undefined;
}

/** What typed text is in the stream. In a hex dump, hex digits stand for their bytes. */
export function soughtBytes(text: string, coding: Coding): { bytes: Uint8Array; ignoresCase: boolean } {
  const digits = coding === 'hex' && bytesOfHex(text);
  if (digits) return { bytes: digits, ignoresCase: false };
  const units = (): Uint16Array => Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0));
  return {
    bytes: coding === 'utf16' ? new Uint8Array(units().buffer) : new TextEncoder().encode(text),
    ignoresCase: true,
  };
}

const bytesOfBinary = (binary: string): Uint8Array =>
  Uint8Array.from(binary, (letter) => letter.charCodeAt(0));

function bytesOfBase64(text: string): Uint8Array | undefined {
  const letters = text.replace(/\s/g, '').replace(/=+$/, '');
  if (!/^[\w+/-]{2,}$/.test(letters) || letters.length % 4 === 1) return undefined;
  return bytesOfBinary(atob(letters.replaceAll('-', '+').replaceAll('_', '/')));
}

function bytesOfPercents(text: string): Uint8Array | undefined {
  const binary = text.replace(/%([\da-f]{2})/gi, (_, pair: string) =>
    String.fromCharCode(parseInt(pair, 16)),
  );
  return binary === text ? undefined : bytesOfBinary(binary);
}

/** By each encoding that fits it, what a piece of text decodes to. PowerShell's Base64 holds UTF-16. */
export function decodingsOf(text: string): { name: string; text: string }[] {
  return Object.entries({ Hex: bytesOfHex, Base64: bytesOfBase64, URL: bytesOfPercents }).flatMap(
    ([name, decode]) => {
      const bytes = decode(text.trim());
      if (!bytes) return [];
      const isWide = bytes.length >= 4 && bytes.every((byte, at) => at % 2 === 0 || byte === 0);
      return { name: isWide ? `${name}, UTF-16` : name, text: textOf(bytes, isWide ? 'utf16' : 'utf8') };
    },
  );
}
