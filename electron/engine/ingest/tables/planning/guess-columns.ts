import { ABSENT } from '@shared/network/protocols';
import { DATE_ORDERS, type MappedField, type RowKind } from '@shared/traffic/table-mapping';
import { isHardwareAddress, parseEndpoint } from '../cells/addresses';
import { isBlank } from '../cells/cells';
import { parseNumber } from '../cells/numbers';
import { isVerdict, parsePort } from '../cells/protocols';
import { TimeReader } from '../cells/times';
import type { Columns } from '../rows/format';
import { NAMES, readName } from './column-names';

const DEEPEST_ENVELOPE = 2;

/** "tcp/443" does, but "TCP (6)" does not. */
function namesPort(cell: string): boolean {
  const beside = parsePort(cell);
  return beside !== null && beside.proto !== ABSENT && beside.port !== beside.proto;
}

/** Tells, from the first rows of a table, what its columns hold. */
export class ColumnSample {
  /** The names as they are matched. */
  keys: string[];

  constructor(
    readonly names: readonly string[],
    readonly rows: readonly string[][],
    readonly decimalComma: boolean,
  ) {
    this.keys = names.map((name) => readName(name).key);
  }

  values(column: number): string[] {
    return this.rows.map((row) => row[column] ?? '').filter((cell) => !isBlank(cell));
  }

  /** Whether any of the columns has a value. */
  fills(columns: readonly number[]): boolean {
    return columns.some((column) => this.rows.some((row) => !isBlank(row[column] ?? '')));
  }

  holdsAddresses(column: number): boolean {
    return this.mostly(column, (cell) => parseEndpoint(cell) !== null || isHardwareAddress(cell));
  }

  /** Large numbers pass for addresses only under an address's name, so this asks for the usual notation. */
  addressColumns(): number[] {
    return this.where((column) =>
      this.mostly(column, (cell) => /\D/.test(cell) && parseEndpoint(cell) !== null),
    );
  }

  holdsNumbers(column: number): boolean {
    return this.mostly(column, (cell) => !Number.isNaN(parseNumber(cell, this.decimalComma)));
  }

  /** Such as "34.6 KB". */
  holdsSizes(column: number): boolean {
    return this.mostly(column, (cell) => /\d( b| ?[kmgt]i?b| ?bytes)$/i.test(cell));
  }

  holdsPorts(column: number): boolean {
    return this.mostly(column, (cell) => (parseEndpoint(cell)?.port ?? ABSENT) !== ABSENT);
  }

  /** Times such as 20240310100500. As counts since 1970 they would be far from now. */
  holdsDigitTimes(column: number): boolean {
    const reader = new TimeReader({ timeZone: 'UTC', timeNumbers: 'digits' });
    const isTime = (cell: string): boolean =>
      /^(199|20\d)\d(\d{4}|\d{6}|\d{8}|\d{10}([.,]\d+|\d{3})?)$/.test(cell) && reader.parse(cell) > 0;
    const values = this.values(column);
    return values.filter(isTime).length > 0.9 * values.length;
  }

  unused(columns: Columns): number[] {
    const used = new Set(Object.values(columns).flat());
    return this.where((column) => !used.has(column));
  }

  /** The columns whose names, and whose values, suit each field. Names may lie in an envelope: "_source.src_ip". */
  guess(): Partial<Columns> {
    const plain = this.guessByKeys();
    const { keys } = this;
    for (let depth = 1; depth <= DEEPEST_ENVELOPE && !(plain.src?.length && plain.dst?.length); depth++) {
      this.keys = this.names.map(
        (name) => readName(name.replace(new RegExp(`^([^.]+\\.){0,${depth}}`), '')).key,
      );
      const inner = this.guessByKeys();
      if (inner.src?.length && inner.dst?.length) return inner;
    }
    this.keys = keys;
    return plain;
  }

  private guessByKeys(): Partial<Columns> {
    const found: Partial<Columns> = {};
    const taken = new Set<number>();
    const hasDigits = (column: number): boolean => this.mostly(column, (cell) => /\d/.test(cell));
    for (const [field, patterns] of Object.entries(NAMES) as [MappedField, string[]][]) {
      const named = [...new Set(patterns.flatMap((pattern) => this.named(pattern)))];
      if (field === 'src' || field === 'dst') {
        found[field] = named.filter((column) => this.holdsAddresses(column));
        // A column that says it holds addresses is kept, so that what it holds instead is reported.
        const promising = named.filter(
          (column) =>
            /ip|addr/.test(this.keys[column]) && this.values(column).length > 0 && !this.holdsNumbers(column),
        );
        if (found[field].length === 0) found[field] = promising.slice(0, 1);
      } else if (field === 'sport' || field === 'dport') found[field] = named;
      else if (field === 'start' || field === 'end') found[field] = this.bestTime(named);
      else if (!/bytes|packets/i.test(field)) found[field] = named.slice(0, 1);
      else {
        const free = named.filter((column) => !taken.has(column));
        const says = free.filter((column) => /byt|octet|packet|pkt/.test(this.keys[column]));
        found[field] = [...free.filter(hasDigits), ...says].slice(0, 1);
        for (const column of named) taken.add(column);
      }
    }
    const [service = -1] = found.service ?? [];
    if (found.dport?.length === 0 && this.mostly(service, (cell) => parsePort(cell) !== null))
      [found.dport, found.service] = [[service], []];
    if (found.dport?.length === 0)
      found.dport = found.proto?.filter((column) => this.mostly(column, namesPort));
    // Many firewalls call it "status", a name that says nothing.
    if (!found.action?.some((column) => this.values(column).some(isVerdict)))
      found.action = [
        ...this.where((column) => this.mostly(column, isVerdict)),
        ...(found.action ?? []),
      ].slice(0, 1);
    // Check Point and Palo Alto have flags of their own, which are wider than TCP's.
    found.flags = found.flags?.filter((column) => !this.values(column).some((cell) => Number(cell) > 0xfff));
    found.zone = this.named('tz|timezone|utcoffset').slice(0, 1);
    const clock = this.where((column) => this.mostly(column, (cell) => /^\d\d?:\d\d(?![\d:]*-)/.test(cell)));
    if (found.start?.length === 0 && found.date?.length) found.start = found.date;
    if (found.start?.length === 0) found.start = this.where((column) => this.holdsDates(column)).slice(0, 1);
    if (found.date?.length && found.date[0] === found.start?.[0] && clock.length)
      found.start = clock.slice(0, 1);
    const [start = -1] = found.start ?? [];
    const isDigitClock =
      found.date?.[0] !== start && this.mostly(start, (cell) => /^[0-2]\d[0-5]\d[0-5]\d$/.test(cell));
    if (!clock.includes(start) && !isDigitClock) found.date = [];
    return found;
  }

  /** Rows that name no reply are one-way rows if many of them have a mirror image. */
  guessRows(columns: Columns): RowKind {
    if (columns.dstPackets.length + columns.dstBytes.length > 0 || columns.start.length === 0)
      return 'two-way';
    if (columns.sport.length === 0 || columns.dport.length === 0) return 'two-way';
    const end = (row: string[], hosts: number[], ports: number[]): string =>
      [...hosts, ...ports].map((column) => row[column]).join();
    const ends = this.rows.map((row) => [
      end(row, columns.src, columns.sport),
      end(row, columns.dst, columns.dport),
    ]);
    const seen = new Set(ends.map(([src, dst]) => `${src}>${dst}`));
    const mirrored = ends.filter(([src, dst]) => src !== dst && seen.has(`${dst}>${src}`)).length;
    if (mirrored <= ends.length / 10) return 'two-way';
    const summed = [columns.packets, columns.srcPackets, columns.duration, columns.end].some(
      ({ length }) => length,
    );
    return summed ? 'one-way' : 'packet';
  }

  private named(pattern: string): number[] {
    const whole = new RegExp(`^(${pattern})$`);
    return this.where((column) => this.keys[column] !== '' && whole.test(this.keys[column]));
  }

  /** A count of seconds since 1970 needs no time zone, so it is preferred to a date. */
  private bestTime(columns: number[]): number[] {
    const epoch = columns.find((column) =>
      this.mostly(column, (cell) => parseNumber(cell, this.decimalComma) > 1e8),
    );
    const dated = columns.find((column) => this.holdsDates(column));
    return [epoch ?? dated ?? columns[0] ?? []].flat();
  }

  private holdsDates(column: number): boolean {
    const readers = DATE_ORDERS.map((dateOrder) => new TimeReader({ timeZone: 'UTC', dateOrder }));
    return (
      !this.holdsNumbers(column) &&
      this.mostly(column, (cell) => readers.some((reader) => !Number.isNaN(reader.parse(cell))))
    );
  }

  private mostly(column: number, test: (cell: string) => boolean): boolean {
    const values = this.values(column).slice(0, 100);
    return values.filter(test).length > values.length / 2;
  }

  private where(test: (column: number) => boolean): number[] {
    return [...this.names.keys()].filter(test);
  }
}
