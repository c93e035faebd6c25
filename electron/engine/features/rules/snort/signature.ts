import type { Network } from '@shared/network/addresses';

/** Addresses or ports, as a rule's header names them. */
export type Choice =
  | { kind: 'any' }
  | { kind: 'home' }
  | { kind: 'network'; network: Network }
  | { kind: 'ports'; low: number; high: number }
  | { kind: 'not'; part: Choice }
  | { kind: 'list'; parts: Choice[] };

export interface End {
  addresses: Choice;
  ports: Choice;
}

export interface Content {
  /** One character per byte; in lower case if `nocase`. */
  text: string;
  negated: boolean;
  nocase: boolean;
  /** Whether `skip` counts from the end of the last match, or from the start of the payload. */
  relative: boolean;
  /** Snort's offset or distance. */
  skip: number;
  /** Snort's depth or within: the content must end at most this far after `skip`. */
  reach: number;
}

/** A Snort rule. It speaks of packets, which go `from` one end `to` the other. */
export interface Signature {
  /** IP protocol numbers; empty for any. */
  protocols: number[];
  from: End;
  to: End;
  bothWays: boolean;
  /** Who must have sent the packet, if it matters. */
  sender?: 'client' | 'server';
  established: boolean;
  /** The flow's service must be one of each list. The empty text stands for one that was not recognised. */
  services: string[][];
  contents: Content[];
}

/** Per byte, its lower case. Only ASCII letters have one. */
export const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte,
);

/** Of a text with one character per byte. */
export function foldCase(text: string): string {
  const bytes = Buffer.from(text, 'latin1');
  for (let at = 0; at < bytes.length; at++) bytes[at] = FOLDED[bytes[at]];
  return bytes.toString('latin1');
}

const numberOption = (name: string): ((text: string) => number | undefined) => {
  const pattern = new RegExp(String.raw`[(;]\s*${name}\s*:\s*(\d{1,10})\s*[;)]`);
  return (text) => Number(pattern.exec(text)?.[1]) || undefined;
};

// These read a rule that may well be faulty, so that it can be named.
export const sidOf = numberOption('sid');
export const revisionOf = numberOption('rev');

export function msgOf(text: string): string | undefined {
  const [, quoted] = /[(;]\s*msg\s*:\s*"((?:[^"\\]|\\.){1,1000})"/.exec(text) ?? [];
  return quoted?.replace(/\\(.)/g, '$1').trim() || undefined;
}
