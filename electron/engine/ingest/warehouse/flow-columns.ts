import type { TimeRange } from '@shared/base/time';
import { ABSENT, ICMP, ICMP6, TCP, UDP } from '@shared/network/protocols';
import type { DurationUnit } from '@shared/traffic/table-mapping';
import { serviceOf } from '../../network/ports';
import { BLOCKING, FLAG_BITS, TRANSPORTS } from '../tables/cells/protocols';
import { SECONDS_IN } from '../tables/cells/units';
import { readName } from '../tables/planning/column-names';
import type { AddressForm } from './addresses';
import type { Chosen } from './choose-columns';
import { countIn, isNumeric, numberIn, type Column } from './columns';
import { isAmong, literal } from './sql';

export interface Reading {
  columns: Chosen & Record<'src' | 'dst' | 'start', Column>;
  addresses: AddressForm;
  /** Per numeric column of times, how many of its steps make a second. */
  ticks: Map<Column, number>;
  /** Of times that are text. */
  timeZone: string;
  durationUnit?: DurationUnit;
  /** Where no column holds it. */
  rate: number;
}

/** Exporters cut flows after half an hour at most, so one that claims to be older has a wrong clock. */
const LONGEST_EXPORT_DELAY = 7200;

const PROTOCOL_SPELLINGS = new Map(
  [...TRANSPORTS].flatMap(([name, number]) =>
    [name, name.toUpperCase(), name.toUpperCase().replace('V6', 'v6'), `${number}`].map((text) => [
      text,
      number,
    ]),
  ),
);

/** The fields of a flow as SQL over a table's row. A field that the table lacks is null. */
export class FlowColumns {
  readonly src: string;
  readonly dst: string;
  /** Seconds since 1970: the time that places a row in a day, and when its flow began. */
  readonly stamp: string;
  readonly began: string;
  readonly duration: string | null;
  readonly proto: string;
  readonly sport: string | null;
  readonly dport: string | null;
  readonly flags: string | null;
  readonly icmpType: string | null;
  readonly state: string | null;
  readonly isBlocked: string | null;
  readonly name: string | null;
  /** Volumes are as they were sampled. */
  readonly srcPackets: string | null;
  readonly dstPackets: string | null;
  readonly srcBytes: string | null;
  readonly dstBytes: string | null;
  readonly rate: string;

  constructor(readonly reading: Reading) {
    const { columns, durationUnit, rate } = reading;
    const { src, dst, start, began, end, duration, proto, flags, state, action, name } = columns;
    const count = (column?: Column): string | null => (column ? countIn(column) : null);
    [this.src, this.dst] = [src.sql, dst.sql];
    this.stamp = this.seconds(start);
    const claimed = began ? this.seconds(began) : this.stamp;
    this.began = began
      ? `if(${claimed} <= ${this.stamp} AND ${claimed} + ${LONGEST_EXPORT_DELAY} >= ${this.stamp}, ${claimed}, ${this.stamp})`
      : claimed;
    this.duration = duration
      ? `${numberIn(duration)} * ${SECONDS_IN[durationUnit ?? readName(duration.name).durationUnit ?? 's']}`
      : end
        ? `greatest(${this.seconds(end)} - ${claimed}, 0)`
        : null;
    this.proto = !proto ? `${ABSENT}` : isNumeric(proto) ? `toInt16(${proto.sql})` : protocolIn(proto.sql);
    [this.sport, this.dport] = [count(columns.sport), count(columns.dport)];
    this.flags = flags ? flagsIn(flags) : null;
    this.icmpType = columns.icmpType ? numberIn(columns.icmpType) : icmpTypeIn(this.sport, this.dport);
    this.state = state?.sql ?? null;
    this.isBlocked = action ? `match(lower(${action.sql}), ${literal(BLOCKING.source)})` : null;
    this.name = name ? `if(${name.sql} = '-', '', lower(${name.sql}))` : null;
    [this.srcPackets, this.dstPackets] = sides(columns.packets, columns.srcPackets, columns.dstPackets);
    [this.srcBytes, this.dstBytes] = sides(columns.bytes, columns.srcBytes, columns.dstBytes);
    // Exporters that do not sample write 0.
    this.rate = columns.rate ? `greatest(${countIn(columns.rate)}, 1)` : `${rate}`;
  }

  get isIcmp(): string {
    return isAmong(this.proto, [ICMP, ICMP6]);
  }

  /** An estimate of a volume before sampling. */
  whole(volume: string | null): string {
    return volume === null ? '0' : this.rate === '1' ? volume : `${volume} * ${this.rate}`;
  }

  /** As `serviceOf` packs it. */
  service(port: string | null): string {
    const portless = `toUInt32(${serviceOf(0, ABSENT)} + ${this.proto})`;
    if (port === null) return portless;
    const [tcp, udp] = [TCP, UDP].map(
      (proto) => `${this.proto} = ${proto}, toUInt32(${serviceOf(proto, 0)} + toUInt16(${port}))`,
    );
    return `if(${tcp}, if(${udp}, ${portless}))`;
  }

  /** The column is compared as it is, so that the table's index serves. */
  within({ start, end }: TimeRange): string {
    const column = this.reading.columns.start;
    const value = column.kind === 'text' ? this.stamp : column.sql;
    const bound = (seconds: number): string => {
      const whole = Math.max(0, Math.ceil(seconds));
      return column.kind === 'time'
        ? `toDateTime(${whole})`
        : `${BigInt(whole) * BigInt(this.ticksOf(column))}`;
    };
    return `(${value} >= ${bound(start)} AND ${value} < ${bound(end)})`;
  }

  private ticksOf(column: Column): number {
    return this.reading.ticks.get(column) ?? 1;
  }

  private seconds(column: Column): string {
    const { kind, sql } = column;
    if (kind === 'time') return `toInt64(toUInt32(${sql}))`;
    if (kind !== 'text') return `toInt64(intDiv(${countIn(column)}, ${this.ticksOf(column)}))`;
    return `toInt64(toUInt32(parseDateTimeBestEffortOrZero(${sql}, ${literal(this.reading.timeZone)})))`;
  }
}

/** NetFlow writes the type and code as the destination port, and Zeek the type as the source port. */
function icmpTypeIn(sport: string | null, dport: string | null): string | null {
  if (sport === null || dport === null) return null;
  return `if(${dport} > 255, toInt16(intDiv(${dport}, 256)), if(${sport} > 0 AND ${sport} < 256, toInt16(${sport}), ${ABSENT}))`;
}

function protocolIn(text: string): string {
  const names = [...PROTOCOL_SPELLINGS.keys()].map(literal).join(', ');
  return `toInt16(transform(${text}, [${names}], [${[...PROTOCOL_SPELLINGS.values()].join(', ')}], ${ABSENT}))`;
}

/** As a number, as letters ("...AP.SF") or as words ("SYN, ACK"). */
function flagsIn(column: Column): string {
  if (isNumeric(column)) return countIn(column);
  const letters = `replaceRegexpAll(upper(${column.sql}), 'IN|YN|ST|SH|CK|RG|CWR', '')`;
  const bits = Object.entries(FLAG_BITS).map(
    ([letter, bit]) => `${bit} * (position(${letters}, '${letter}') > 0)`,
  );
  return `toUInt16(toUInt16OrZero(${column.sql}) + ${bits.join(' + ')})`;
}

/** A total without its parts counts for the source. */
function sides(total?: Column, src?: Column, dst?: Column): [string | null, string | null] {
  const rest = (part: Column): string | null =>
    total ? `toUInt64(greatest(toInt64(${countIn(total)}) - toInt64(${countIn(part)}), 0))` : null;
  if (!src && !dst) return [total ? countIn(total) : null, null];
  return [src ? countIn(src) : rest(dst as Column), dst ? countIn(dst) : rest(src as Column)];
}
