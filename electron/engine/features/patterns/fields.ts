import { allOf, fieldName, quote } from '@shared/filter/write';
import { formatNetwork, IPV4_PREFIX, isIpv4, networkOf } from '@shared/network/addresses';
import type { FlowFieldName } from '@shared/traffic/flow-fields';
import { KeyIndex } from '../../base/columns/key-index';
import type { CategoricalColumn, NumericColumn } from '../../mining/dataset';
import type { Field, Item } from '../../mining/patterns/items';
import { addressWords, NO_ADDRESS, type AddressBook } from '../../traffic/address-book';
import { directionReader, DIRECTIONS } from '../../traffic/directions';
import { NUMBER_LABELS } from '../../traffic/fields/field';
import { flowFields } from '../../traffic/fields/flow-fields';
import type { Sides } from '../../traffic/sides';
import type { Traffic } from '../../traffic/traffic';
import { describingColumns } from '../learning/features/columns';

/** A field whose items can be written as filters that match exactly the same flows. */
export interface FlowField extends Field {
  write: (item: Item) => string;
  /** Of a table's categories: how many there are. */
  levels?: number;
}

export type FlowItem = Item<FlowField>;

export const conditionOf = (item: FlowItem): string => item.field.write(item);
export const filterOf = (items: FlowItem[]): string => allOf(...items.map(conditionOf));

const SIZES = ['src_packets', 'dst_packets', 'src_bytes', 'dst_bytes'] as const;

function category(
  name: string,
  valueAt: Field['valueAt'],
  text: (code: number) => string = String,
): FlowField {
  return { name, kind: 'category', valueAt, write: ({ low }) => `${fieldName(name)} = ${text(low)}` };
}

/** A bound that no value can pass is not written. */
function amount(
  name: string,
  kind: Field['kind'],
  valueAt: Field['valueAt'],
  {
    least = 0,
    most = Infinity,
    text = String,
  }: { least?: number; most?: number; text?: (value: number) => string } = {},
): FlowField {
  function write({ low, high, withoutHigh }: Item): string {
    const field = fieldName(name);
    if (withoutHigh)
      return allOf(
        (low > least || high > most) && `${field} >= ${low}`,
        high <= most && `${field} < ${high}`,
      );
    return low === high ? `${field} = ${text(low)}` : `${field} in {${text(low)}..${text(high)}}`;
  }
  return { name, kind, valueAt, write };
}

/** Works out each code's group when it is first met, and stands for a group by its first code. */
function grouped(codes: number, groupOf: (code: number) => number): (code: number) => number {
  const [known, firsts] = [new Float64Array(codes).fill(-1), new Map<number, number>()];
  return (code) => {
    if (known[code] === -1) {
      const group = groupOf(code);
      if (!firsts.has(group)) firsts.set(group, Number.isNaN(group) ? NaN : code);
      known[code] = firsts.get(group) ?? NaN;
    }
    return known[code];
  };
}

/** Filters ignore case, so texts that differ only in that are one value. */
function caseless(codes: number, textOf: (code: number) => string): (code: number) => number {
  const groups = new Map<string, number>();
  return grouped(codes, (code) => {
    const text = textOf(code).toLowerCase();
    if (!groups.has(text)) groups.set(text, text === '' ? NaN : groups.size);
    return groups.get(text) ?? NaN;
  });
}

/** The /24 or /64 of each end. */
function subnetFields({ src, dst }: Traffic['flows'], book: AddressBook): FlowField[] {
  const index = new KeyIndex();
  const { words } = book;
  const subnetOf = grouped(book.count, (code) => {
    if (code === NO_ADDRESS) return NaN;
    if (words[4 * code] || words[4 * code + 1]) return index.add(words[4 * code], words[4 * code + 1]);
    // ::/64 would take in all of IPv4.
    return isIpv4(addressWords(book, code)) ? index.add(0, 0, 1, words[4 * code + 3] >>> 8) : NaN;
  });
  const subnet = (end: string, codes: Uint32Array): FlowField => ({
    name: `${end}_subnet`,
    kind: 'category',
    valueAt: (flow) => subnetOf(codes[flow]),
    coded: { codes, count: book.count },
    write({ low }) {
      const address = addressWords(book, low);
      return `${end} in ${formatNetwork(networkOf(address, isIpv4(address) ? IPV4_PREFIX + 24 : 64))}`;
    },
  });
  return [subnet('src', src), subnet('dst', dst)];
}

/** The fewest digits that give the same 32-bit number again. */
function shortest(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
}

function numberField({ name, values }: NumericColumn): FlowField {
  let [least, most, isWhole] = [Infinity, -Infinity, true];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < least) least = value;
    if (value > most) most = value;
    if (value > Math.floor(value)) isWhole = false;
  }
  // Past this, 32 bits cannot hold the last whole number of a bin.
  const kind = isWhole && most < 2 ** 24 ? 'whole' : 'real';
  return amount(name, kind, (row) => values[row], { least, most, text: shortest });
}

function textField({ name, codes, levels, labels }: CategoricalColumn): FlowField {
  const textOf = (code: number): string => labels?.[code] ?? String(code);
  const valueOf = caseless(levels, textOf);
  return {
    ...category(
      name,
      (row) => valueOf(codes[row]),
      (code) => quote(textOf(code)),
    ),
    levels,
    coded: { codes, count: levels },
  };
}

/** A field of the catalogue whose values name something. Where a flow has none, it has no item. */
function named(traffic: Traffic, name: FlowFieldName): FlowField {
  const { type, at, column, labels = NUMBER_LABELS } = flowFields(traffic)[name];
  const coded = column && { codes: column, count: labels.count };
  const text = type === 'text' ? (code: number): string => quote(labels.text(code)) : labels.text;
  // Names are in lower case already, and may be millions.
  if (name === 'service') {
    const groupOf = caseless(labels.count, labels.text);
    return { ...category(name, (flow) => groupOf(at(flow)), text), coded };
  }
  const field = { ...category(name, labels.text(0) === '' ? (flow) => at(flow) || NaN : at, text), coded };
  // The filter's `name` would also match a flow's later names.
  return name === 'name' ? { ...field, write: ({ low }) => `first_name = ${text(low)}` } : field;
}

/** In the order in which a pattern reads best. Without the addresses' sides there is no direction. */
export function fieldsOf(traffic: Traffic, addressSides?: Sides): FlowField[] {
  const { table, flows, addresses } = traffic;
  if (table) {
    const { categorical, numeric } = describingColumns(table);
    return [...categorical.map(textField), ...numeric.map(numberField)];
  }
  const fields = flowFields(traffic);
  const categories = (...names: FlowFieldName[]): FlowField[] => names.map((name) => named(traffic, name));
  const direction: FlowField | undefined = addressSides && {
    name: 'direction',
    kind: 'category',
    valueAt: directionReader(flows, addressSides),
    write: ({ low }) => DIRECTIONS[low],
  };
  return [
    ...categories('src', 'dst'),
    ...subnetFields(flows, addresses),
    ...categories('proto', 'dport', 'icmp_type', 'sport', 'service', 'name'),
    ...(direction ? [direction] : []),
    ...categories('state'),
    ...SIZES.map((name) => amount(name, 'whole', fields[name].at)),
    amount('duration', 'real', (flow) => Math.max(0, fields.duration.at(flow))),
  ];
}
