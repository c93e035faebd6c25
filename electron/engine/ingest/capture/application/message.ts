import type { TextDictionaryBuilder } from '../../../traffic/text-dictionary';
import { isPlain, MAX_TEXT_BYTES, TextBuffer } from '../../protocols/kit/text-buffer';

/** The bytes are not of this protocol. */
export const FOREIGN = 0;
/** They are, and more of the stream may tell more. */
export const PARTIAL = 1;
export const COMPLETE = 2;
export type Verdict = typeof FOREIGN | typeof PARTIAL | typeof COMPLETE;

/** Codes a name or a URL from packets without making a string. */
export class TextCollector extends TextBuffer {
  constructor(private readonly texts: TextDictionaryBuilder) {
    super();
  }

  /** The code of what was pushed since `length` was last set to 0. */
  code(): number {
    return this.texts.addBytes(this.bytes, 0, this.length);
  }

  codeOfHost(from: Uint8Array, start: number, end: number): number {
    return this.setHost(from, start, end).code();
  }

  codeOfText(from: Uint8Array, start: number, end: number): number {
    let plainEnd = start;
    while (plainEnd < end && isPlain(from[plainEnd])) plainEnd++;
    if (plainEnd === end) return this.texts.addBytes(from, start, Math.min(end, start + MAX_TEXT_BYTES));
    this.length = 0;
    for (let at = start; at < end; at++) this.push(from[at]);
    return this.code();
  }
}

/** What a parser found in one message. Texts are codes, and 0 means not found. */
export class Message {
  isRequest = false;
  name = 0;
  url = 0;
  reply = 0;

  constructor(readonly text: TextCollector) {}

  reset(isRequest: boolean): void {
    this.isRequest = isRequest;
    this.name = this.url = this.reply = 0;
  }
}
