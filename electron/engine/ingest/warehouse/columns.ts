import { identifier } from './sql';

const KINDS = [
  ['time', /^DateTime/],
  ['ipv6', /^IPv6$/],
  ['ipv4', /^IPv4$/],
  ['bytes', /^FixedString\(16\)$/],
  ['unsigned', /^UInt(8|16|32|64)$/],
  ['number', /^(U?Int\d|Float|Decimal)/],
  ['text', /^(String|FixedString|Enum|Bool)/],
  ['other', /^/],
] as const;
export type ColumnKind = (typeof KINDS)[number][0];

export interface Column {
  name: string;
  type: string;
  kind: ColumnKind;
  /** Its value, which is never NULL. Texts of all types are a String. */
  sql: string;
}

export function columnOf(name: string, type: string): Column {
  const bare = type.replace(/^LowCardinality\((.*)\)$/s, '$1').replace(/^Nullable\((.*)\)$/s, '$1');
  const [kind] = KINDS.find(([, pattern]) => pattern.test(bare)) ?? ['other'];
  let sql = identifier(name);
  if (kind === 'text' && bare !== 'String') sql = `toString(${sql})`;
  if (bare.startsWith('Decimal')) sql = `toFloat64(${sql})`;
  if (type.includes('Nullable(')) {
    const none = kind === 'text' ? "''" : kind === 'unsigned' || kind === 'number' ? '0' : '';
    sql = none ? `ifNull(${sql}, ${none})` : `assumeNotNull(${sql})`;
  }
  return { name, type, kind, sql };
}

export const isNumeric = ({ kind }: Column): boolean => kind === 'unsigned' || kind === 'number';

export const numberIn = ({ kind, sql }: Column): string =>
  kind === 'text' ? `toFloat64OrZero(${sql})` : sql;

/** Exporters write -1 for what they did not count. */
export function countIn(column: Column): string {
  const value = numberIn(column);
  return column.kind === 'unsigned' ? value : `toUInt64(if(${value} > 0, ${value}, 0))`;
}
