import { foldCase, FOLDED, type Choice, type Content, type Signature } from './signature';

const WIDTHS = [4, 2, 1];
const FILTER_BITS = 22;
const FEW_PORTS = 64;

const hashOf = (gram: number): number => Math.imul(gram, 0x9e3779b1 | 0) >>> (32 - FILTER_BITS);

function file(lists: Map<number, number[]>, key: number, rule: number): void {
  if (!lists.get(key)?.push(rule)) lists.set(key, [rule]);
}

/** The rules that wait for a run of `width` bytes. */
class GramTable {
  readonly rules = new Map<number, number[]>();
  /** One bit per hash, which spares nearly all look-ups. */
  private readonly filter = new Uint8Array(2 ** FILTER_BITS / 8);
  private readonly mask: number;

  constructor(readonly width: number) {
    this.mask = (0xffffffff >>> (32 - 8 * width)) | 0;
  }

  add(gram: number, rule: number): void {
    this.filter[hashOf(gram) >>> 3] |= 1 << (hashOf(gram) & 7);
    file(this.rules, gram, rule);
  }

  /** Adds the lists of the grams that occur in the bytes. */
  sweep(bytes: Uint8Array, start: number, end: number, lists: Set<number[]>): void {
    const { filter, mask } = this;
    for (let at = start, gram = 0; at < end; at++) {
      gram = ((gram << 8) | FOLDED[bytes[at]]) & mask;
      const hash = hashOf(gram);
      const waiting = (filter[hash >>> 3] & (1 << (hash & 7))) === 0 ? undefined : this.rules.get(gram);
      if (waiting) lists.add(waiting);
    }
  }
}

/** The widest grams that a rule's payload must hold, those of longer contents first. */
function gramsOf(contents: Content[]): { width: number; grams: number[] } {
  const texts = contents.filter(({ negated }) => !negated).map(({ text }) => foldCase(text));
  texts.sort((a, b) => b.length - a.length);
  const width = WIDTHS.find((each) => each <= texts[0]?.length) ?? 0;
  const grams = texts.flatMap((text) => {
    const bytes = Buffer.from(text, 'latin1');
    return Array.from(
      { length: Math.max(0, bytes.length - width + 1) },
      (_, at) => bytes.readUIntBE(at, width) | 0,
    );
  });
  return { width, grams };
}

/** The ports that a choice names, if it names just a few. */
function fewPorts(choice: Choice): number[] | undefined {
  if (choice.kind === 'ports' && choice.high - choice.low < FEW_PORTS)
    return Array.from({ length: choice.high - choice.low + 1 }, (_, at) => choice.low + at);
  const parts = choice.kind === 'list' ? choice.parts.map(fewPorts) : [undefined];
  return parts.every((ports) => !!ports) ? parts.flat() : undefined;
}

/**
 * Tells in one sweep of a payload which of thousands of rules may match it. Each rule is filed under the
 * gram that it shares with the fewest others, as that is likely to be rare in traffic too. A content
 * of a byte or two occurs everywhere, so such a rule is filed under its ports instead.
 */
export class Shortlist {
  private readonly tables: GramTable[];
  private readonly byPort = new Map<number, number[]>();
  /** Those with only negated contents, on any port. */
  private readonly always: number[] = [];

  constructor(signatures: Signature[]) {
    const needs = signatures.map(({ contents }) => gramsOf(contents));
    const uses = new Map<number, number>();
    for (const { grams } of needs)
      for (const gram of new Set(grams)) uses.set(gram, (uses.get(gram) ?? 0) + 1);
    const rarer = (best: number, gram: number): number =>
      (uses.get(gram) ?? 0) < (uses.get(best) ?? 0) ? gram : best;
    const tables = WIDTHS.map((width) => new GramTable(width));
    needs.forEach(({ width, grams }, rule) => {
      const { from, to } = signatures[rule];
      const ports = width < WIDTHS[0] ? (fewPorts(to.ports) ?? fewPorts(from.ports)) : undefined;
      if (ports) for (const port of new Set(ports)) file(this.byPort, port, rule);
      else if (width === 0) this.always.push(rule);
      else tables[WIDTHS.indexOf(width)].add(grams.reduce(rarer), rule);
    });
    this.tables = tables.filter(({ rules }) => rules.size > 0);
  }

  /** Lists of rules, by their places among the signatures. */
  candidates(bytes: Uint8Array, start: number, end: number, sport: number, dport: number): Set<number[]> {
    const { always, byPort } = this;
    const lists = new Set<number[]>()
      .add(always)
      .add(byPort.get(sport) ?? always)
      .add(byPort.get(dport) ?? always);
    for (const table of this.tables) table.sweep(bytes, start, end, lists);
    return lists;
  }
}
