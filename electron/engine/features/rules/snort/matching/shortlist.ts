import { viewOf } from '../../../../ingest/capture/containers/open-container';
import type { Chain, Content } from '../language/signature';

/** Every other offset of a buffer is looked at, so of two grams in a row one is. A key this long holds two of three bytes. */
const SHORTEST = 4;
const FILTER_BITS = 15;
const USES_BITS = 18;
/** Makes letters of either case alike, and harmlessly a few other bytes. */
const ANY_CASE = 0x20;
const FOUR_IN_ANY_CASE = 0x20202020;
const THREE_BYTES = 0xffffff;

const MIX = 0x9e3779b1 | 0;
const hashOf = (gram: number, bits: number): number => Math.imul(gram, MIX) >>> (32 - bits);

const wordOf = (gram: number): number => hashOf(gram << 8, FILTER_BITS);
const bitOf = (gram: number): number => 1 << hashOf(gram, 5);

/** Grams have four bytes where the key is long enough. Bit 29 tells them from those of three. */
function gramsOf(key: string): number[] {
  const width = key.length > SHORTEST ? 4 : 3;
  const grams: number[] = [];
  for (let at = 0, gram = 0; at < key.length; at++) {
    gram = (gram << 8) | key.charCodeAt(at) | ANY_CASE;
    if (at >= width - 1) grams.push(width === 4 ? gram : gram & THREE_BYTES);
  }
  return grams;
}

/** The content by which a rule is best waited for: the one that its author chose, or else the longest. */
export function keyOf(chains: Chain[]): { buffer: string; content: Content } | undefined {
  let [key, best]: [ReturnType<typeof keyOf>, number] = [undefined, 0];
  for (const { buffer, steps } of chains) {
    for (const content of steps) {
      if (content.kind !== 'content' || content.negated || content.text.length < SHORTEST) continue;
      // Half of all requests have any one method.
      const worth = buffer === 'http.method' ? 1 : content.isFast ? Infinity : content.text.length;
      if (worth > best) [key, best] = [{ buffer, content }, worth];
    }
  }
  return key;
}

interface Waiting<Rule> {
  key: string;
  /** Where in the key its gram ends. */
  gramEnd: number;
  /** Shared by both grams of the key. `sweep` is the last in which it was found. */
  filed: { rules: Rule[]; sweep: number };
}

/**
 * Tells in one sweep of a buffer which of thousands of keys it holds. Each is filed under the grams
 * that it shares with the fewest others, as those are likely to be rare in traffic too.
 */
export class Shortlist<Rule> {
  private readonly lists = new Map<number, Waiting<Rule>[]>();
  /** One bit per gram, which spares nearly all look-ups. Its last three bytes choose the word, so both widths share one. */
  private readonly filter = new Int32Array(2 ** FILTER_BITS);
  private sweeps = 0;

  constructor(rulesByKey: Map<string, Rule[]>) {
    const uses = new Uint16Array(2 ** USES_BITS);
    const keys = Array.from(rulesByKey, ([key, rules]) => ({
      key,
      grams: gramsOf(key),
      filed: { rules, sweep: 0 },
    }));
    for (const { grams } of keys) for (const gram of grams) uses[hashOf(gram, USES_BITS)]++;
    for (const { key, grams, filed } of keys) {
      const cost = (at: number): number =>
        uses[hashOf(grams[at], USES_BITS)] + uses[hashOf(grams[at + 1], USES_BITS)];
      let best = 0;
      for (let at = 1; at + 1 < grams.length; at++) if (cost(at) < cost(best)) best = at;
      for (const at of [best, best + 1]) {
        this.filter[wordOf(grams[at])] |= bitOf(grams[at]);
        const waiting = { key, gramEnd: at + 1 + key.length - grams.length, filed };
        if (!this.lists.get(grams[at])?.push(waiting)) this.lists.set(grams[at], [waiting]);
      }
    }
  }

  /** Adds the rules whose keys occur in the bytes in any case. */
  sweep(bytes: Uint8Array, start: number, end: number, found: Rule[]): void {
    const { filter } = this;
    const view = viewOf(bytes);
    this.sweeps++;
    for (let at = start + 4; at <= end; at += 2) {
      const long = view.getInt32(at - 4) | FOUR_IN_ANY_CASE;
      const short = long & THREE_BYTES;
      const word = filter[wordOf(long)];
      if ((word & (bitOf(long) | bitOf(short))) === 0) continue;
      if (word & bitOf(long)) this.confirm(long, bytes, start, at, end, found);
      if (word & bitOf(short)) this.confirm(short, bytes, start, at, end, found);
    }
  }

  /** The gram ends at `at`. */
  private confirm(
    gram: number,
    bytes: Uint8Array,
    start: number,
    at: number,
    end: number,
    found: Rule[],
  ): void {
    const list = this.lists.get(gram);
    if (!list) return;
    for (const { key, gramEnd, filed } of list) {
      const from = at - gramEnd;
      if (filed.sweep === this.sweeps || from < start || from + key.length > end) continue;
      let same = 0;
      while (same < key.length && ((bytes[from + same] ^ key.charCodeAt(same)) & ~ANY_CASE) === 0) same++;
      if (same < key.length) continue;
      filed.sweep = this.sweeps;
      for (const rule of filed.rules) found.push(rule);
    }
  }
}
