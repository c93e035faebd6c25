import { sampleRows } from '../../base/columns/sampling';
import { addTo, emptySet, fullSet, intersection, sizeOf, type Bitset } from './bitsets';
import type { Field, Item } from './items';

function holdersIn(values: Float64Array, { low, high, withoutHigh = false }: Item): Bitset {
  const holders = emptySet(values.length);
  for (let place = 0; place < values.length; place++) {
    const value = values[place];
    if (value >= low && value <= high && !(withoutHigh && value === high)) addTo(holders, place);
  }
  return holders;
}

/** Rows spread evenly over a larger set, among which any itemset is quickly counted. */
export class Sample {
  readonly rows: Uint32Array;
  /** How many rows of the whole each of these stands for. */
  readonly scale: number;
  private readonly known = new Map<Field, { values: Float64Array; holders: Map<string, Bitset> }>();
  private readonly ofItem = new Map<Item, Bitset>();

  constructor(whole: Uint32Array, size: number) {
    this.rows = sampleRows(whole.length, size);
    for (let place = 0; place < this.rows.length; place++) this.rows[place] = whole[this.rows[place]];
    this.scale = whole.length / (this.rows.length || 1);
  }

  /** The rows that have all the items, of those in `among`. */
  holdersOf(items: Item[], among = fullSet(this.rows.length)): Bitset {
    for (const item of items) {
      if (among.every((bits) => bits === 0)) break;
      among = intersection(among, this.ofItem.get(item) ?? this.lookUp(item));
    }
    return among;
  }

  shareOf(items: Item[]): number {
    return sizeOf(this.holdersOf(items)) / (this.rows.length || 1);
  }

  private lookUp(item: Item): Bitset {
    const { rows } = this;
    const { field, low, high, withoutHigh } = item;
    let known = this.known.get(field);
    if (!known) {
      const values = new Float64Array(rows.length);
      for (let place = 0; place < rows.length; place++) values[place] = field.valueAt(rows[place]);
      this.known.set(field, (known = { values, holders: new Map() }));
    }
    const key = `${low} ${high} ${withoutHigh}`;
    const holders = known.holders.get(key) ?? holdersIn(known.values, item);
    known.holders.set(key, holders);
    this.ofItem.set(item, holders);
    return holders;
  }
}
