import type { Chain, Content } from '../language/signature';

/** Every other offset of a buffer is looked at, so of two grams in a row one is. Five bytes hold two. */
const SHORTEST = 5;
const FILTER_BITS = 20;
const USES_BITS = 18;
/** Makes letters of either case alike, and harmlessly a few other bytes. */
const ANY_CASE = 0x20202020;

const hashOf = (gram: number, bits: number): number => Math.imul(gram, 0x9e3779b1 | 0) >>> (32 - bits);

function gramAt(text: string, at: number): number {
  let gram = 0;
  for (let byte = at; byte < at + 4; byte++) gram = (gram << 8) | text.charCodeAt(byte);
  return gram | ANY_CASE;
}

/** The content by which a rule is best waited for: the one that its author chose, or else the longest. */
export function keyOf(chains: Chain[]): { buffer: string; content: Content } | undefined {
  let [key, best]: [ReturnType<typeof keyOf>, number] = [undefined, SHORTEST - 1];
  for (const { buffer, steps } of chains) {
    for (const content of steps) {
      if (content.kind !== 'content' || content.negated || content.text.length < SHORTEST) continue;
      const worth = content.isFast ? Infinity : content.text.length;
      if (worth > best) [key, best] = [{ buffer, content }, worth];
    }
  }
  return key;
}

/**
 * Tells in one sweep of a buffer which of thousands of rules may match it. Each rule is filed under the
 * grams of its key that it shares with the fewest others, as those are likely to be rare in traffic too.
 */
export class Shortlist<Rule> {
  /** `sweep` is the last in which the list was found. */
  private readonly lists = new Map<number, { rules: Rule[]; sweep: number }>();
  /** One bit per hash, which spares nearly all look-ups. */
  private readonly filter = new Int32Array(2 ** FILTER_BITS / 32);
  private sweeps = 0;

  constructor(entries: { text: string; rule: Rule }[]) {
    const uses = new Uint16Array(2 ** USES_BITS);
    for (const { text } of entries)
      for (let at = 0; at + 4 <= text.length; at++) uses[hashOf(gramAt(text, at), USES_BITS)]++;
    for (const { text, rule } of entries) {
      const cost = (at: number): number => uses[hashOf(gramAt(text, at), USES_BITS)];
      let best = 0;
      for (let at = 1; at + SHORTEST <= text.length; at++)
        if (cost(at) + cost(at + 1) < cost(best) + cost(best + 1)) best = at;
      for (const gram of new Set([gramAt(text, best), gramAt(text, best + 1)])) {
        const hash = hashOf(gram, FILTER_BITS);
        this.filter[hash >>> 5] |= 1 << hash;
        if (!this.lists.get(gram)?.rules.push(rule)) this.lists.set(gram, { rules: [rule], sweep: 0 });
      }
    }
  }

  /** Adds the rules whose grams occur in the bytes, some twice. */
  sweep(bytes: Uint8Array, start: number, end: number, found: Rule[]): void {
    const { filter } = this;
    const sweep = ++this.sweeps;
    for (let at = start, gram = 0; at + 1 < end; at += 2) {
      gram = (gram << 16) | (bytes[at] << 8) | bytes[at + 1] | ANY_CASE;
      const hash = hashOf(gram, FILTER_BITS);
      if ((filter[hash >>> 5] & (1 << hash)) === 0) continue;
      const list = this.lists.get(gram);
      if (!list || list.sweep === sweep) continue;
      list.sweep = sweep;
      for (const rule of list.rules) found.push(rule);
    }
  }
}
