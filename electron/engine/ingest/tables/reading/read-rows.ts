import type { TimeRange } from '@shared/base/time';
import { formatAddress } from '@shared/network/addresses';
import { AddressBookBuilder, NO_ADDRESS } from '../../../traffic/address-book';
import {
  createFlowTable,
  ONLY_BYTES_UNKNOWN,
  resizeFlowTable,
  type FlowTable,
} from '../../../traffic/flow-table';
import { TextDictionaryBuilder } from '../../../traffic/text-dictionary';
import { tally, type Traffic } from '../../../traffic/traffic';
import { emptyTraffic } from '../../assembly/merge-traffic';
import type { Cells } from '../cells/cells';
import { keyOf, TiesBuilder, type Ties } from '../cells/ties';
import type { TimeEvidence } from '../cells/times';
import { EventCollector, type EventTies } from '../events/event-collector';
import { formatNamed } from '../formats/registry';
import type { Plan } from '../rows/plan';
import { RowReader } from '../rows/row-reader';
import { packetColumns } from './packet-columns';
import { walkStretch, type RowVisitor, type Stretch, type Walked } from './stretch';

export const OUT_OF_RANGE = 'outside the time range';
/** No row with two addresses and a time is much shorter. Room that is never written costs no memory. */
const SHORT_ROW_BYTES = 40;

interface RowsInput extends Stretch {
  range?: TimeRange;
}

export interface StretchRows extends Walked {
  /** One flow per row, in the order of the file, with records counted from the start of the stretch. */
  traffic: Traffic;
  evidence: TimeEvidence;
  /** For logs that identify connections: of the flows, and of the events. */
  ties?: Ties;
  eventTies?: EventTies;
}

/** How the rows of a table relate: by the log's identifier of connections, by who observed them, or not at all. */
export function familyOf({ format, rows, columns }: Plan): 'identified' | 'intervals' | 'observed' | 'plain' {
  const known = formatNamed(format);
  if (rows === 'two-way') return known?.columns.connection ? 'identified' : 'plain';
  if (rows === 'packet' || columns.observer.length === 0) return 'plain';
  return known?.intervals ? 'intervals' : 'observed';
}

/** Reads a stretch of a table that has addresses. */
export function readRows(input: RowsInput): StretchRows {
  const { plan, from, to } = input;
  const { label, labelDetail, info, name, service } = plan.columns;
  let collector!: RowCollector;
  const walked = walkStretch(
    input,
    Object.values(plan.columns).flat(),
    [...label, ...labelDetail, ...info, ...name, ...service],
    (cells) => (collector = new RowCollector(cells, plan, (to - from) / SHORT_ROW_BYTES, input.range)),
  );
  return { ...walked, ...collector.finish(), evidence: collector.row.times.evidence };
}

class RowCollector implements RowVisitor {
  readonly row: RowReader;
  private readonly traffic = emptyTraffic();
  private readonly addresses = new AddressBookBuilder();
  private readonly texts = new TextDictionaryBuilder();
  private flows: FlowTable;
  private readonly packets: boolean;
  private readonly lacksBytes: boolean;
  private readonly ties?: TiesBuilder;
  private events?: EventCollector;

  constructor(
    cells: Cells,
    plan: Plan,
    expectedRows: number,
    private readonly range?: TimeRange,
  ) {
    this.row = new RowReader(cells, plan, formatNamed(plan.format), this.addresses);
    this.flows = createFlowTable(Math.max(16, Math.ceil(expectedRows)));
    const { bytes, srcBytes, dstBytes } = plan.columns;
    this.lacksBytes = bytes.length + srcBytes.length + dstBytes.length === 0;
    this.packets = plan.rows === 'packet';
    if (familyOf(plan) !== 'plain') this.ties = new TiesBuilder();
  }

  holdsNothing(): boolean {
    return this.row.skip !== '';
  }

  faultColumn(): number {
    return this.row.faultColumn;
  }

  read(): string {
    this.row.read();
    return this.row.fault;
  }

  keep(record: number): void {
    const { row, range } = this;
    const { health } = this.traffic;
    // Times without a date or year get it, and meet the range, once the whole file is known.
    const { dateless, yearless } = row.times.evidence;
    const outside = range && !dateless && !yearless && (row.start < range.start || row.start >= range.end);
    if (outside && (this.packets || !row.skip)) return tally(health.skipped, OUT_OF_RANGE);
    if (row.skip) tally(health.skipped, row.skip);
    if (row.flaw) tally(health.malformed, row.flaw);
    if (this.packets) return this.keepPacket(this.keepShared(record));
    if (row.skip) return;
    const flow = this.keepShared(record);
    this.keepFlow(flow);
    this.ties?.add(row.columns.observer.length > 0 ? this.observer() : row.connection, row.role);
    if (row.signature) this.keepAlert();
    if (!row.log?.tell || !this.ties) return;
    this.events ??= new EventCollector();
    Object.assign(this.events.place, { flow, record, time: row.start });
    row.log.tell(row.record, this.events, row);
  }

  finish(): Pick<StretchRows, 'traffic' | 'ties' | 'eventTies'> {
    const told = this.events?.finish();
    const traffic = {
      ...this.traffic,
      flows: this.flows,
      events: told?.events ?? this.traffic.events,
      addresses: this.addresses.finish(),
      texts: this.texts.finish(),
    };
    return { traffic, ties: this.ties?.finish(), eventTies: told?.ties };
  }

  private observer(): number {
    const { cells, columns } = this.row;
    let key = 0;
    for (const column of columns.observer)
      key ^= keyOf(cells.bytes, cells.starts[column], cells.ends[column]);
    return key;
  }

  private keepAlert(): void {
    const { start, duration, signature, proto, src, sport, dst, dport } = this.row;
    if (src === NO_ADDRESS) return;
    const minor = this.row.log?.minor?.test(signature);
    const text = (code: number): string => formatAddress(this.addresses.wordsOf(code));
    this.traffic.alerts.push({
      time: start + duration,
      signature,
      ...(minor && { minor }),
      proto,
      src: text(src),
      sport,
      dst: text(dst),
      dport,
    });
  }

  private keepShared(record: number): number {
    if (this.flows.count === this.flows.start.length)
      this.flows = resizeFlowTable(this.flows, 2 * this.flows.count);
    const { flows, row, texts } = this;
    const at = flows.count++;
    flows.record[at] = record;
    flows.start[at] = row.start;
    if (row.skip) return at;
    flows.proto[at] = row.proto;
    flows.src[at] = row.src;
    flows.dst[at] = row.dst;
    flows.sport[at] = row.sport;
    flows.dport[at] = row.dport;
    flows.icmpType[at] = row.icmpType;
    flows.icmpCode[at] = row.icmpCode;
    flows.srcFlags[at] = row.srcFlags;
    if (row.service) flows.service[at] = texts.add(row.service);
    if (row.name) flows.name[at] = texts.add(row.name);
    if (row.label) flows.label[at] = texts.add(row.label);
    return at;
  }

  private keepFlow(at: number): void {
    const { flows, row } = this;
    flows.duration[at] = row.duration;
    flows.state[at] = row.state;
    flows.dstFlags[at] = row.dstFlags;
    flows.srcPackets[at] = row.srcPackets;
    flows.dstPackets[at] = row.dstPackets;
    flows.srcBytes[at] = row.srcBytes;
    flows.dstBytes[at] = row.dstBytes;
    if (row.unsized) flows.unsized[at] = this.lacksBytes && !row.log ? ONLY_BYTES_UNKNOWN : 1;
    if (row.uncounted) flows.uncounted[at] = 1;
    if (row.blocked) flows.blocked[at] = 1;
  }

  private keepPacket(at: number): void {
    const { flows, row, texts } = this;
    const { cells, columns } = row;
    const packet = packetColumns(flows);
    const info = cells.firstFilled(columns.info);
    packet.wireBytes[at] = row.count(columns.bytes) || row.srcBytes || 0;
    packet.ipBytes[at] = row.srcBytes || packet.wireBytes[at];
    packet.exchange[at] = row.exchange;
    flows.reply[at] = row.reply;
    if (info >= 0) packet.info[at] = texts.addBytes(cells.bytes, cells.starts[info], cells.ends[info]);
    // The Protocol cell stands in for the service, which follows from it.
    const protocol = row.word(columns.protocolName);
    if (protocol) packet.protocol[at] = texts.add(protocol);
    packet.namesProtocol[at] = protocol ? 1 : 0;
  }
}
