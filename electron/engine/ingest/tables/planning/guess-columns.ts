import type { DurationUnit, MappedField, RowKind } from '@shared/traffic/table-mapping';
import { isHardwareAddress, parseEndpoint } from '../cells/addresses';
import { isBlank } from '../cells/cells';
import { parseCount, parseNumber } from '../cells/numbers';
import { TimeReader } from '../cells/times';
import { nameKey, type Columns } from '../formats/format';

const SOURCE = '(src|source|orig|origin|originator|client|cli|sender|from|initiator|local|fwd|s)';
const DESTINATION = '(dst|dest|destination|resp|responder|server|srv|receiver|to|target|remote|bwd|d|r)';
const PACKETS = '(packets?|pkts?)(sum|total|count|deltacount|totalcount)?';
const BYTES = '(ip)?(bytes?|byts|octets?)(sum|total|count|deltacount|totalcount)?';

const address = (side: string): string =>
  `(id|ip|ipv[46]|l3)?${side}(ips?|ipv[46]|host|h)?(a|addr|address)?|(addr|address|host)${side}`;
const port = (side: string): string => `(id|l4|tcp|udp)?${side}(transport)?(port|pt|p)(number)?|port${side}`;
// NetFlow's IN_BYTES and the "bytes out" of firewalls both mean what the source sent.
const sent = (what: string): string =>
  `(total)?(${SOURCE}|in|sent|tx)${what}|${what}(${SOURCE}|out|sent|toserver)`;
const received = (what: string): string =>
  `(total)?(${DESTINATION}|out|rcvd|received|rx)${what}|${what}(${DESTINATION}|in|rcvd|received|toclient)`;
const TIME_SUFFIX = '(date)?(time|timestamp|ts)?(utc|gmt|epoch|ms|(milli|micro|nano)?seconds)?';

/** Per field, patterns of column names, best first. */
const NAMES: Record<Exclude<MappedField, 'label'>, string[]> = {
  src: [address(SOURCE)],
  dst: [address(DESTINATION)],
  sport: [port(SOURCE)],
  dport: [port(DESTINATION), 'port'],
  proto: ['(ip|l4|network)?(proto|protocol|pr|prot|transport)(identifier|number|name|type)?'],
  start: [
    `(flow|session)?(start|begin|first(seen|switched)?)${TIME_SUFFIX}|(date|time)(start|first|firstseen|flowstart)|stime`,
    `(event|receive|generated?|log|unix|utc|epoch)?${TIME_SUFFIX}(generated)?`,
  ],
  date: ['date|day'],
  end: [
    `(flow|session)?(end|stop|last(seen|switched)?)${TIME_SUFFIX}|(date|time)(end|last|lastseen)|[el]time`,
  ],
  duration: [
    '(flow|session)?(duration|dur|td|elapsed(time)?)(in)?(s|secs?|[mun]s|msec|(milli|micro|nano)?seconds)?',
  ],
  packets: [`(total|tot|num|n|network)?${PACKETS}`],
  srcPackets: [sent(PACKETS)],
  dstPackets: [received(PACKETS)],
  bytes: [`(total|tot|num|n|network)?${BYTES}`, '(packet|pkt|frame|ip)?(length|len|size)'],
  srcBytes: [sent(BYTES)],
  dstBytes: [received(BYTES)],
  state: ['(conn|connection)?state'],
  flags: ['(tcp)?(flags|flg|controlbits)'],
  service: ['service|app|application|appproto|applicationname'],
  name: ['servername|sni|domain|query|httphost'],
};

/** Tells, from the first rows of a table, what its columns hold. */
export class ColumnSample {
  constructor(
    readonly names: readonly string[],
    readonly rows: readonly string[][],
    private readonly decimalComma: boolean,
  ) {}

  values(column: number): string[] {
    return this.rows.map((row) => row[column] ?? '').filter((cell) => !isBlank(cell));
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

  /** The columns whose names, and whose values, suit each field. */
  guess(): Partial<Columns> {
    const counts = (column: number): boolean =>
      this.values(column).length === 0 ||
      this.mostly(column, (cell) => parseCount(cell, this.decimalComma) >= 0);
    const found: Partial<Columns> = {};
    for (const [field, patterns] of Object.entries(NAMES) as [MappedField, string[]][]) {
      const named = [...new Set(patterns.flatMap((pattern) => this.named(pattern)))];
      if (field === 'src' || field === 'dst')
        found[field] = named.filter((column) => this.holdsAddresses(column));
      else if (field === 'sport' || field === 'dport') found[field] = named;
      else if (field === 'start' || field === 'end') found[field] = this.bestTime(named);
      else found[field] = (/bytes|packets/i.test(field) ? named.filter(counts) : named).slice(0, 1);
    }
    const clock = this.where((column) => this.mostly(column, (cell) => /^\d\d?:\d\d(?![\d:]*-)/.test(cell)));
    if (found.start?.length === 0) found.start = this.where((column) => this.holdsDates(column)).slice(0, 1);
    if (found.date?.length && found.date[0] === found.start?.[0] && clock.length)
      found.start = clock.slice(0, 1);
    if (!clock.includes(found.start?.[0] ?? -1)) found.date = [];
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
    return this.where(
      (column) => nameKey(this.names[column]) !== '' && whole.test(nameKey(this.names[column])),
    );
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
    const readers = (['day-first', 'month-first'] as const).map(
      (order) => new TimeReader('UTC', order, false),
    );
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

export function guessDurationUnit(name: string): DurationUnit {
  const key = nameKey(name);
  return /(ms|msec|milliseconds)$/.test(key)
    ? 'ms'
    : /(us|microseconds)$/.test(key)
      ? 'us'
      : /(ns|nanoseconds)$/.test(key)
        ? 'ns'
        : 's';
}
