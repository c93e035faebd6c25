import { isIpv4 } from '@shared/network/addresses';
import { ABSENT, ICMP, ICMP6, SCTP, STATE, TCP, UDP } from '@shared/network/protocols';
import { NO_ADDRESS, type AddressBookBuilder } from '../../../traffic/address-book';
import { dottedAddress, isHardwareAddress, parseEndpoint, type Endpoint } from '../cells/addresses';
import { isBlank, type Cells } from '../cells/cells';
import { classOf } from '../cells/labels';
import { countIn, numberIn } from '../cells/numbers';
import {
  isBlocking,
  NAMED_PORTS,
  NOT_IP,
  parseFlags,
  parsePort,
  parseProtocol,
  type Protocol,
} from '../cells/protocols';
import { remembered } from '../cells/remembered';
import { serviceName } from '../cells/services';
import { keyOf } from '../cells/ties';
import { DAY, TimeReader } from '../cells/times';
import { parseDuration, parseSize, SECONDS_IN } from '../cells/units';
import { LogRecord } from '../events/log-record';
import { NOT_TRAFFIC, type Columns, type EventLog, type TableFormat } from './format';
import { readMention } from './mentions';
import type { Plan } from './plan';
import { knownState, ROLE, type Role } from './roles';
import { settleVolumes } from './volumes';

const STATES = new Map(Object.entries(STATE));
export const UNKNOWN_PORT = 'unknown port name';
const LONGEST_DURATION = 3650 * DAY;
const ZONELESS = /[ T]\d\d?(:\d\d){1,2}([.,]\d+)?( ?[ap]m)?$/i;
const HOST_NAME = /^[\w-]+(\.[\w-]+)*\.[a-z]{2,}$/i;

/** Turns the cells of one record after another into the fields of a flow. Formats' hooks read and change it. */
export class RowReader {
  /** Why the row is unreadable, or ''. */
  fault = '';
  /** The column that the fault lies in, or -1. */
  faultColumn = -1;
  /** Why a readable row joins no flow, or ''. */
  skip = '';
  /** What was wrong with a row that still joins a flow, or ''. */
  flaw = '';
  start = 0;
  duration = 0;
  proto = ABSENT;
  src = NO_ADDRESS;
  dst = NO_ADDRESS;
  sport = ABSENT;
  dport = ABSENT;
  icmpType = ABSENT;
  icmpCode = ABSENT;
  state = 0;
  srcFlags = 0;
  dstFlags = 0;
  /** Volumes are NaN until they are known. */
  srcPackets = NaN;
  dstPackets = NaN;
  srcBytes = NaN;
  dstBytes = NaN;
  /** The responder sent something, if the row says so in another way than by its volumes. */
  answered = false;
  service = '';
  name = '';
  label = '';
  /** Set for a record of events, which only mentions its connection. */
  log: EventLog | undefined;
  role: Role = ROLE.whole;
  /** The key of the log's identifier for the connection, or 0. */
  connection = 0;
  /** As in `FlowTable`. */
  unsized = false;
  uncounted = false;
  blocked = false;
  /** Of an alert. */
  signature = '';
  /** Of a packet: as `FlowTable.reply`. */
  reply = 0;
  /** Of a packet without ports: a number that a request shares with its response. */
  exchange = 0;
  protocol: Protocol = { proto: ABSENT };

  readonly columns: Columns;
  readonly times: TimeReader;
  readonly record: LogRecord;
  readonly protocolOf = remembered(parseProtocol);
  readonly flagsOf = remembered(parseFlags);
  readonly endpointOf = remembered(parseEndpoint);
  private readonly portOf = remembered(parsePort);
  private readonly blocks = remembered(isBlocking);
  private readonly serviceOf = remembered(serviceName);
  /** Of the unit of durations: whole numbers both, so that round values stay round. */
  private readonly perSecond: number;
  private readonly secondsEach: number;
  /** The last address read, if it was not a plain IPv4 one. */
  private endpoint: Endpoint | null = null;

  constructor(
    readonly cells: Cells,
    readonly plan: Plan,
    private readonly format: TableFormat | undefined,
    readonly addresses: AddressBookBuilder,
  ) {
    this.columns = plan.columns;
    this.record = new LogRecord(cells, plan.dialect);
    this.times = new TimeReader({ ...plan, dateOrder: plan.dateOrder ?? format?.dateOrder });
    this.perSecond = Math.round(1 / SECONDS_IN[plan.durationUnit]) || 1;
    this.secondsEach = Math.max(1, SECONDS_IN[plan.durationUnit]);
  }

  read(): void {
    this.fault = this.flaw = this.signature = '';
    this.faultColumn = -1;
    this.log = undefined;
    this.role = ROLE.whole;
    this.unsized = this.uncounted = this.blocked = false;
    this.skip = this.format?.screen?.(this) ?? '';
    const { cells } = this;
    if (cells.object && !this.skip && !this.log && cells.firstFilled(this.columns.src) < 0)
      this.skip = NOT_TRAFFIC;
    if (this.skip) return;
    const id = cells.firstFilled(this.columns.connection);
    // Firewalls give the number 0 to what never became a session.
    const isNone = id < 0 || (cells.ends[id] - cells.starts[id] === 1 && cells.word(id) === '0');
    this.connection = isNone ? 0 : keyOf(cells.bytes, cells.starts[id], cells.ends[id]);
    if (this.log) {
      readMention(this, this.log);
      return this.format?.complete?.(this);
    }
    this.readTimes();
    this.readEndpoints();
    this.readDetails();
    if (!this.skip) this.format?.complete?.(this);
    if (this.proto !== TCP && this.proto !== UDP && this.proto !== SCTP && this.proto !== ABSENT)
      this.sport = this.dport = ABSENT;
    if (this.proto !== TCP) this.srcFlags = this.dstFlags = 0;
    if (this.plan.rows !== 'packet') settleVolumes(this);
    // Without a word on the responder, a silent one cannot be told from one that was left out.
    if (
      this.state === 0 &&
      this.plan.rows === 'two-way' &&
      this.plan.tellsReplies &&
      (!this.unsized || this.dstPackets > 0)
    )
      this.state = knownState(this.proto, this.srcFlags, this.dstFlags, this.dstPackets > 0);
  }

  get isIcmp(): boolean {
    return this.proto === ICMP || this.proto === ICMP6;
  }

  word(columns: readonly number[]): string {
    return this.cells.word(this.cells.firstFilled(columns));
  }

  columnName(column: number): string {
    return this.plan.dialect.names[column] ?? '';
  }

  /** NaN where the cell is blank. */
  count(columns: readonly number[]): number {
    const column = this.cells.firstFilled(columns);
    if (column < 0) return NaN;
    const { cells } = this;
    const { scales, decimalComma } = this.plan;
    const scale = column < scales.length ? scales[column] : 0;
    const value = scale
      ? Math.round(scale * numberIn(cells, column, decimalComma))
      : countIn(cells, column, this.plan.pointGroups);
    if (value >= 0) return value;
    const size = parseSize(cells.word(column), decimalComma);
    return size >= 0 ? size : this.refuse(column, 'a count');
  }

  time(columns: readonly number[]): number {
    const { cells, times } = this;
    const column = cells.firstFilled(columns);
    if (column < 0) return NaN;
    const date = cells.firstFilled(this.columns.date);
    const zone = this.columns.zone.length > 0 ? this.word(this.columns.zone) : '';
    const text = date >= 0 || zone ? cells.word(column) : '';
    let time: number;
    if (date >= 0 && /^\d\d?:|^\d{6}$/.test(text))
      time = times.parse(`${cells.word(date)} ${text.replace(/^(\d\d)(\d\d)(\d\d)$/, '$1:$2:$3')} ${zone}`);
    else time = zone && ZONELESS.test(text) ? times.parse(`${text} ${zone}`) : times.read(cells, column);
    return Number.isNaN(time) ? this.refuse(column, 'a time') : time;
  }

  portNamed(text: string): number {
    const port = /^\d+$/.test(text)
      ? Number(text)
      : NAMED_PORTS.get(text.toLowerCase().replace(/^(tcp|udp)\/|\/(tcp|udp)$/, ''));
    if (port !== undefined && port <= 0xffff) return port;
    this.flaw = UNKNOWN_PORT;
    return ABSENT;
  }

  private readTimes(): void {
    const { cells, columns } = this;
    this.start = columns.start.length > 0 ? this.time(columns.start) : 0;
    if (Number.isNaN(this.start)) this.fault ||= 'the row has no time';
    const column = cells.firstFilled(columns.duration);
    let duration: number;
    if (column >= 0) {
      duration = (numberIn(cells, column, this.plan.decimalComma) * this.secondsEach) / this.perSecond;
      if (Number.isNaN(duration)) duration = parseDuration(cells.word(column), this.plan.decimalComma);
      if (!(duration < LONGEST_DURATION)) duration = this.refuse(column, 'a duration');
    } else {
      duration = this.time(columns.end) - this.start;
      if (duration < -DAY / 2 && this.times.evidence.dateless) duration += DAY;
    }
    this.duration = duration > 0 ? duration : 0;
  }

  readEndpoints(): void {
    const { columns } = this;
    this.protocol = this.protocolOf(this.word(columns.proto));
    this.proto = this.protocol.proto;
    // A packet list names the innermost protocol, which can be a link's even inside IP.
    this.skip = this.plan.rows === 'packet' ? '' : (this.protocol.skip ?? '');
    this.src = this.dst = NO_ADDRESS;
    this.sport = this.dport = this.icmpType = this.icmpCode = ABSENT;
    if (this.skip) return;
    this.src = this.address(columns.src);
    const sport = this.endpoint?.port ?? ABSENT;
    this.dst = this.address(columns.dst);
    if (this.skip) return;
    // Zeek says "icmp" for both versions.
    if (this.proto === ICMP && this.endpoint && !isIpv4(this.endpoint.words)) this.proto = ICMP6;
    if (this.isIcmp) {
      this.icmpType = octet(this.count(columns.icmpType));
      this.icmpCode = octet(this.count(columns.icmpCode));
    } else {
      this.sport = this.port(columns.sport, sport);
      this.dport = this.port(columns.dport, this.endpoint?.port ?? ABSENT);
    }
  }

  private readDetails(): void {
    const { columns } = this;
    this.srcPackets = this.count(columns.srcPackets);
    this.dstPackets = this.count(columns.dstPackets);
    this.srcBytes = this.count(columns.srcBytes);
    this.dstBytes = this.count(columns.dstBytes);
    this.answered = false;
    if (columns.action.length > 0) this.blocked = this.blocks(this.word(columns.action));
    this.srcFlags = this.proto === TCP ? this.flagsOf(this.word(columns.flags)) : 0;
    this.dstFlags = this.reply = this.exchange = 0;
    this.state = columns.state.length > 0 ? (STATES.get(this.word(columns.state).toUpperCase()) ?? 0) : 0;
    const service = this.word(columns.service);
    this.service = service && !isBlank(service) ? this.serviceOf(service) : (this.protocol.service ?? '');
    this.name = columns.name.length > 0 ? this.word(columns.name).toLowerCase() : '';
    this.label =
      columns.label.length > 0 ? classOf(this.word(columns.label), this.word(columns.labelDetail)) : '';
  }

  private address(columns: readonly number[]): number {
    const { cells } = this;
    const column = cells.firstFilled(columns);
    this.endpoint = null;
    const value = column < 0 ? -1 : dottedAddress(cells.bytes, cells.starts[column], cells.ends[column]);
    if (value >= 0) return this.addresses.addIpv4(value);
    const text = cells.word(column);
    this.endpoint = this.endpointOf(text);
    if (this.endpoint) return this.addresses.add(...this.endpoint.words);
    // Packet lists show hardware addresses under any name: "Broadcast", "Cisco_4f:8e:f2".
    const hardware =
      this.plan.rows === 'packet' ? !HOST_NAME.test(text) && !/^[\d.]+$/.test(text) : isHardwareAddress(text);
    if (hardware || isBlank(text)) this.skip = this.protocol.skip ?? NOT_IP;
    else
      this.refuse(
        column,
        HOST_NAME.test(text) ? 'an address; export with name resolution off' : 'an address',
      );
    return NO_ADDRESS;
  }

  private port(columns: readonly number[], otherwise: number): number {
    const column = this.cells.firstFilled(columns);
    if (column < 0) return otherwise;
    const port = countIn(this.cells, column, this.plan.decimalComma);
    if (port >= ABSENT && port <= 0xffff) return port;
    const text = this.cells.word(column);
    const beside = this.portOf(text);
    if (beside && this.proto === ABSENT) this.proto = beside.proto;
    if (beside) return beside.port;
    if (/^[a-z][\w*+./-]*$/i.test(text) && !isBlank(text)) return this.portNamed(text);
    if (this.proto === TCP || this.proto === UDP || this.columns.proto.length === 0)
      this.refuse(column, 'a port');
    return ABSENT;
  }

  /** Marks the row as unreadable, unless the cell is merely blank. */
  private refuse(column: number, expected: string): number {
    const text = this.cells.word(column);
    if (this.fault || isBlank(text)) return NaN;
    this.fault = cellFault(text, this.columnName(column), expected);
    this.faultColumn = column;
    return NaN;
  }
}

export function cellFault(text: string, column: string, expected: string): string {
  const shown = (words: string): string =>
    JSON.stringify(words.length > 40 ? `${words.slice(0, 40)}…` : words);
  return `${shown(text)} in column ${shown(column)} is not ${expected}`;
}

export function octet(value: number): number {
  return value >= 0 && value <= 255 ? value : ABSENT;
}
