import { groupByCode } from '../../../../base/columns/groups';
import { viewOf } from '../../../../ingest/capture/containers/open-container';
import type { Chain, Content } from '../language/signature';
import { PAYLOAD } from '../language/buffers';

const SHORTEST = 3;
const USES_BITS = 18;
/** Makes letters of either case alike, and harmlessly a few other bytes. */
const ANY_CASE = 0x20;
const FOUR_IN_ANY_CASE = 0x20202020;
const LAST_THREE = ~0xff;
const MIX = 0x9e3779b1 | 0;
/** The filter has room to be nearly empty, but must stay in the processor's cache. */
const [SPARE_BITS, MOST_BITS] = [7, 16];

const BLOCK_BYTES = 4096;
/** The offsets within one block that have passed the filter. */
const passed = new Int32Array(BLOCK_BYTES / 2 + 1);

/** The content by which a rule is best waited for: the one that its author chose, or else the longest. */
export function keyOf(chains: Chain[]): { buffer: string; content: Content } | undefined {
  let [key, best]: [ReturnType<typeof keyOf>, number] = [undefined, 0];
  for (const { buffer, steps } of chains) {
    for (const content of steps) {
      if (content.kind !== 'content' || content.negated || content.text.length < SHORTEST) continue;
      // In the payload, so few bytes at one place are tested sooner than they are searched for.
      if (buffer === PAYLOAD && content.text.length === SHORTEST && content.reach === SHORTEST) continue;
      // Half of all requests have any one method.
      const worth =
        buffer === 'http.method'
          ? 1
          : content.isFast && content.text.length > SHORTEST
            ? Infinity
            : content.text.length;
      if (worth > best) [key, best] = [{ buffer, content }, worth];
    }
  }
  return key;
}

interface Filed {
  gram: number;
  /** Of its first byte, from the start of the key. */
  offset: number;
}

/** Runs of four bytes, the first in the lowest bits. In the shortest keys they have three, and that byte is 0. */
function gramsOf(key: string): number[] {
  const [width, mask] = key.length > 4 ? [4, -1] : [3, LAST_THREE];
  const grams: number[] = [];
  for (let at = 0, gram = 0; at < key.length; at++) {
    gram = (gram >>> 8) | ((key.charCodeAt(at) | ANY_CASE) << 24);
    if (at >= width - 1) grams.push(gram & mask);
  }
  return grams;
}

const isUniform = (gram: number): boolean => gram >>> 8 === (gram & 0xffffff);

/** Padding would be held against the same keys at every offset. They are found where it begins or ends. */
function isAmidRun(view: DataView, at: number, start: number, end: number): boolean {
  const four = view.getInt32(at, true);
  if (!isUniform(four) || at - 4 < start || at + 8 > end) return false;
  return view.getInt32(at - 4, true) === four && view.getInt32(at + 4, true) === four;
}

/** The key's only gram, and every gram that begins with it. */
function gramsAround(gram: number): Filed[] {
  const following = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => byte & ANY_CASE);
  return [
    { gram, offset: -1 },
    ...following.map((byte) => ({ gram: (gram >>> 8) | (byte << 24), offset: 0 })),
  ];
}

/**
 * Every other offset of a buffer is looked at, so each key is filed under two grams in a row. It takes those that it
 * shares with the fewest other keys, which are likely to be rare in traffic too. For the sake of `isAmidRun`, it
 * takes two of one repeated byte only if it has no others, and then the first two.
 */
function rarestGrams(keys: string[]): Filed[][] {
  const uses = new Uint16Array(2 ** USES_BITS);
  const slotOf = (gram: number): number => Math.imul(gram, MIX) >>> (32 - USES_BITS);
  const gramsOfKey = keys.map(gramsOf);
  for (const grams of gramsOfKey) for (const gram of grams) uses[slotOf(gram)]++;
  return gramsOfKey.map((grams, key) => {
    if (grams.length === 1) return gramsAround(grams[0]);
    const cost = (at: number): number =>
      isUniform(grams[at]) && isUniform(grams[at + 1])
        ? Infinity
        : uses[slotOf(grams[at])] + uses[slotOf(grams[at + 1])];
    let best = 0;
    for (let at = 1; at + 1 < grams.length; at++) if (cost(at) < cost(best)) best = at;
    const lacking = grams.length + 3 - keys[key].length;
    return [best, best + 1].map((at) => ({ gram: grams[at], offset: at - lacking }));
  });
}

/** Tells in one sweep of a buffer which of thousands of keys it holds. */
export class Shortlist<Rule> {
  private readonly keys: string[];
  private readonly rules: Rule[][];
  /** The last three bytes of a gram choose a word, and the first a bit in it. A gram of three sets all. */
  private readonly filter: Int32Array;
  private readonly shift: number;
  /** By word of the filter, where its grams start in the next three columns. */
  private readonly starts: Uint32Array;
  private readonly grams: Int32Array;
  private readonly keyOfGram: Int32Array;
  private readonly offsetInKey: Int32Array;
  /** By key, the last sweep that found it. */
  private readonly foundIn: Float64Array;
  private sweeps = 0;

  constructor(rulesByKey: Map<string, Rule[]>) {
    this.keys = [...rulesByKey.keys()];
    this.rules = [...rulesByKey.values()];
    this.foundIn = new Float64Array(rulesByKey.size);
    const chosen = rarestGrams(this.keys).flatMap((filed, key) => filed.map((each) => ({ ...each, key })));
    const bits = Math.min(MOST_BITS, Math.ceil(Math.log2(chosen.length)) + SPARE_BITS);
    this.shift = 32 - bits;
    this.filter = new Int32Array(2 ** bits);
    const words = Int32Array.from(chosen, ({ gram }) => Math.imul(gram >>> 8, MIX) >>> this.shift);
    chosen.forEach(({ gram }, at) => (this.filter[words[at]] |= gram & 0xff ? 1 << gram : -1));
    const { members, offsets } = groupByCode(words, this.filter.length);
    this.starts = offsets;
    this.grams = Int32Array.from(members, (at) => chosen[at].gram);
    this.keyOfGram = Int32Array.from(members, (at) => chosen[at].key);
    this.offsetInKey = Int32Array.from(members, (at) => chosen[at].offset);
  }

  /** Adds the rules whose keys occur in the bytes in any case. */
  sweep(bytes: Uint8Array, start: number, end: number, found: Rule[], view = viewOf(bytes)): void {
    this.sweeps++;
    for (let from = start; from + 4 <= end; from += BLOCK_BYTES) {
      const count = this.sift(view, from, Math.min(end - 3, from + BLOCK_BYTES));
      for (let place = 0; place < count; place++) {
        const at = passed[place];
        if (!isAmidRun(view, at, start, end))
          this.confirm(view.getInt32(at, true), at, bytes, start, end, found);
      }
    }
    // A key of three bytes may end the buffer, where no whole gram begins with it.
    const at = end - SHORTEST;
    if (at >= start)
      this.confirm(view.getUint16(at, true) | (bytes[at + 2] << 16), at, bytes, start, end, found);
  }

  /** Fills `passed`. Which offsets pass cannot be foreseen, so this is done without a branch. */
  private sift(view: DataView, from: number, to: number): number {
    const { filter, shift } = this;
    let count = 0;
    for (let at = from; at < to; at = (at + 2) | 0) {
      const gram = view.getInt32(at, true) | FOUR_IN_ANY_CASE;
      passed[count] = at;
      count = (count + ((filter[Math.imul(gram >>> 8, MIX) >>> shift] >> gram) & 1)) | 0;
    }
    return count;
  }

  private confirm(
    four: number,
    at: number,
    bytes: Uint8Array,
    start: number,
    end: number,
    found: Rule[],
  ): void {
    const { starts, grams, foundIn } = this;
    const gram = four | FOUR_IN_ANY_CASE;
    const word = Math.imul(gram >>> 8, MIX) >>> this.shift;
    for (let entry = starts[word], last = starts[word + 1]; entry < last; entry++) {
      if (grams[entry] !== gram && grams[entry] !== (gram & LAST_THREE)) continue;
      const key = this.keyOfGram[entry];
      if (foundIn[key] === this.sweeps) continue;
      const text = this.keys[key];
      const from = at - this.offsetInKey[entry];
      if (from < start || from + text.length > end) continue;
      let same = 0;
      while (same < text.length && ((bytes[from + same] ^ text.charCodeAt(same)) & ~ANY_CASE) === 0) same++;
      if (same < text.length) continue;
      foundIn[key] = this.sweeps;
      for (const rule of this.rules[key]) found.push(rule);
    }
  }
}
