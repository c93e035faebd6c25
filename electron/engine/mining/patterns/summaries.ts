import { emptySet, sizeOf, type Bitset } from './bitsets';
import { haveOneCode, partitionRows, type Field, type Item } from './items';
import { everyRow, frequentItems, walkClosed, type Itemset } from './itemsets';
import { Sample } from './sample';

interface SummaryOptions<Of extends Field> {
  /** What a line is worth for naming a value of this field. Fields worth nothing only describe and discriminate. */
  weightOf: (field: Of) => number;
  /** Whether these items say enough to be a line. */
  accepts: (items: Item<Of>[]) => boolean;
  /** The rows that a line should not match. */
  against?: Uint32Array;
  mostLines: number;
  leastRows: number;
}

interface Line<Of extends Field> {
  items: Item<Of>[];
  /** The rows that it matches and no earlier line does. */
  rows: Uint32Array;
}

/** Each line is sought in a fresh sample of what is left, so a small group is found once the large ones are gone. */
const SOUGHT_ROWS = 256;
const AGAINST_ROWS = 4096;
const OWN_ROWS = 1024;
const MOST_STEPS = 1500;
const LEAST_PRECISION = 0.2;
/** An item that is worth nothing narrows a line only if it raises the precision by this factor. */
const USEFUL_GAIN = 1.02;
/** Items that all of a line's rows happen to share describe it, unless nearly every row has them. */
const COMMONPLACE = 0.9;
const WIDEST_RANGE = 4;
const MOST_ITEMS = 10;

/** The narrowest item of the field that all the rows hold, if it is narrow enough to tell anything. */
function sharedItem<Of extends Field>(field: Of, rows: Uint32Array, isNeeded: boolean): Item<Of> | undefined {
  let low = field.valueAt(rows[0]);
  let high = low;
  for (let at = haveOneCode(rows, field) ? rows.length : 0; at < rows.length; at++) {
    const value = field.valueAt(rows[at]);
    if (value >= low && value <= high) continue;
    if (field.kind === 'category') return undefined;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
    if (!isNeeded && !(high <= WIDEST_RANGE * low)) return undefined;
  }
  return Number.isFinite(high) ? { field, low, high } : undefined;
}

class Summariser<Of extends Field> {
  private readonly against: Sample;
  private readonly own: Sample;
  /** The rows of `own` that a line stands for already. */
  private covered: Bitset;

  constructor(
    private readonly fields: readonly Of[],
    private readonly rows: Uint32Array,
    private readonly options: SummaryOptions<Of>,
  ) {
    this.against = new Sample(options.against ?? new Uint32Array(), AGAINST_ROWS);
    this.own = new Sample(rows, OWN_ROWS);
    this.covered = emptySet(this.own.rows.length);
  }

  /** Of the rows that the items match, the share that are wanted: neither of the other side nor covered. */
  private precisionOf(items: Item[], wanted: number): number {
    const { against, own, covered } = this;
    const wrong = sizeOf(against.holdersOf(items)) * against.scale;
    return wanted / (wanted + wrong + sizeOf(own.holdersOf(items, covered)) * own.scale);
  }

  /** The closed itemset with the greatest rows × worth × precision, cut down to the items that earn that. */
  private seek(left: Uint32Array): Item<Of>[] | undefined {
    const { weightOf, accepts, leastRows } = this.options;
    const { rows, scale } = new Sample(left, SOUGHT_ROWS);
    const fewest = Math.max(2, Math.ceil(leastRows / scale));
    const worthOf = (named: readonly Of[]): number => named.reduce((sum, field) => sum + weightOf(field), 1);
    const frequent = frequentItems(this.fields, rows, fewest);
    const mostWorth = worthOf([...new Set(frequent.map(({ field }) => field))]);
    let best: Itemset<Of> | undefined;
    let bestScore = 0;
    const consider = (itemset: Itemset<Of>): void => {
      const { items, support } = itemset;
      const area = support * worthOf(items.map(({ field }) => field));
      if (area <= bestScore || !accepts(items)) return;
      const precision = this.precisionOf(items, support * scale);
      if (precision < LEAST_PRECISION || area * precision <= bestScore) return;
      if (support / rows.length > this.against.shareOf(items))
        [best, bestScore] = [itemset, area * precision];
    };
    const least = (): number => Math.max(fewest, Math.floor(bestScore / mostWorth) + 1);
    walkClosed(frequent, everyRow(rows.length), least, consider, MOST_STEPS);
    return best && this.needed(best.items, best.support * scale);
  }

  private needed(items: Item<Of>[], wanted: number): Item<Of>[] {
    const needed = items.filter(({ field }) => this.options.weightOf(field) > 0);
    for (;;) {
      const precisions = items.map((item) => this.precisionOf([...needed, item], wanted));
      const best = Math.max(...precisions);
      if (needed.length > 0 && best < USEFUL_GAIN * this.precisionOf(needed, wanted)) return needed;
      needed.push(items[precisions.indexOf(best)]);
    }
  }

  /** The needed items, narrowed to what the rows really have, and whatever else all of them share. */
  private describe(needed: Item<Of>[], rows: Uint32Array): Item<Of>[] {
    const background = this.against.rows.length > 0 ? this.against : this.own;
    let room = MOST_ITEMS - needed.length;
    return this.fields.flatMap((field) => {
      const own = needed.find((item) => item.field === field);
      if (own) return field.kind === 'category' ? own : (sharedItem(field, rows, true) ?? own);
      const item = room > 0 && sharedItem(field, rows, false);
      if (!item || background.shareOf([item]) > COMMONPLACE) return [];
      room--;
      return item;
    });
  }

  run(): Line<Of>[] {
    const { mostLines, leastRows } = this.options;
    const lines: Line<Of>[] = [];
    for (let left = this.rows; lines.length < mostLines && left.length >= leastRows;) {
      const needed = this.seek(left);
      if (!needed) break;
      const [rows, rest] = partitionRows(left, needed);
      if (rows.length < 2) break;
      lines.push({ items: this.describe(needed, rows), rows: rows.slice() });
      const holders = this.own.holdersOf(needed);
      this.covered = this.covered.map((bits, word) => bits | holders[word]);
      left = rest;
    }
    return lines;
  }
}

/** A few itemsets that between them cover most of the rows, each keeping as much of its rows' identity as it can. */
export function summarise<Of extends Field>(
  fields: readonly Of[],
  rows: Uint32Array,
  options: SummaryOptions<Of>,
): Line<Of>[] {
  return rows.length === 0 ? [] : new Summariser(fields, rows, options).run();
}
