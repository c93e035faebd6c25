import { sumOf } from '@shared/base/statistics';
import { networks, type Network } from '@shared/network/addresses';
import { STATE, TCP } from '@shared/network/protocols';
import { groupByCode, type Groups } from '../../../../base/columns/groups';
import { KeyIndex } from '../../../../base/columns/key-index';
import { AddressOrder } from '../../../../store/address-order';
import type { FlowTable } from '../../../../traffic/flow-table';
import { findText } from '../../../../traffic/text-dictionary';
import type { Traffic } from '../../../../traffic/traffic';
import { SERVICES } from '../language/parse-header';
import type { Choice, End, Scope } from '../language/signature';
import { complement, includes, union, type Range } from './ranges';

/** One of a flow's four addresses and ports, as a place from 1. Where the flow has none, it is 0. */
interface Axis {
  places: Int32Array;
  count: number;
  groups?: Groups;
}

interface Limit {
  axis: Axis;
  ranges: Range[];
}

/** A flow must be within all limits and, if any are named, have one of the services, by their text codes. */
interface Way {
  limits: Limit[];
  services?: number[];
}

/** A rule's scope, made ready for one case. */
export interface Header {
  scope: Scope;
  /** What a flow must pass for the packets of its originator, and of its responder: any one of these. */
  sides: Way[][];
}

const PORT_PLACES = 65_537;
const ESTABLISHED = (['S1', 'SF', 'S2', 'S3', 'RSTO', 'RSTR'] as const).map((name) => STATE[name]);

/** Tests rules' headers against the flows of a case. */
export class HeaderMatcher {
  readonly flows: FlowTable;
  private readonly order: AddressOrder;
  private readonly home: Range[];
  /** Of the originator and the responder. */
  private readonly ends: Record<keyof End, Axis>[];
  private readonly headers = new Map<Scope, Header>();
  private readonly resolved = new Map<Choice, Range[]>();
  private readonly textCodes = new Map<string, number>([['', 0]]);

  constructor(
    private readonly traffic: Traffic,
    homeNetworks: string[],
  ) {
    const { src, dst, sport, dport, count } = (this.flows = traffic.flows);
    const { places } = (this.order = AddressOrder.withoutDatabase(traffic.addresses));
    const axis = (size: number, placeOf: (flow: number) => number): Axis => ({
      count: size,
      places: new Int32Array(count).map((_, flow) => placeOf(flow)),
    });
    const end = (addresses: Uint32Array, ports: Int32Array): Record<keyof End, Axis> => ({
      addresses: axis(places.length, (flow) => places[addresses[flow]]),
      ports: axis(PORT_PLACES, (flow) => ports[flow] + 1),
    });
    this.ends = [end(src, sport), end(dst, dport)];
    this.home = union(networks(...homeNetworks).map((network) => this.rangeOf(network)));
  }

  prepare(scope: Scope): Header {
    const header = this.headers.get(scope) ?? { scope, sides: this.sidesOf(scope) };
    this.headers.set(scope, header);
    return header;
  }

  /** Whether the packets that one side of a flow sent pass the header. */
  passes({ scope, sides }: Header, flow: number, side: number): boolean {
    if (scope.protocols.length > 0 && !scope.protocols.includes(this.flows.proto[flow])) return false;
    for (const way of sides[side])
      if (this.takes(way, flow)) return !scope.established || this.isEstablished(flow);
    return false;
  }

  /** Numbers the flows so that those with one number pass the same of these headers. */
  classify(headers: Header[]): (flow: number) => number {
    const limits = new Set(headers.flatMap(({ sides }) => sides.flat().flatMap((way) => way.limits)));
    const [src, sport, dst, dport] = this.ends
      .flatMap(({ addresses, ports }) => [addresses, ports])
      .map((axis) => stretchesOf(axis, [...limits]));
    const { proto, service } = this.flows;
    const services = [...this.textCodes.values()];
    const classes = new KeyIndex();
    return (flow) =>
      classes.add(
        src(flow) * 2 + +this.isEstablished(flow),
        dst(flow),
        sport(flow) + (proto[flow] << 17),
        dport(flow) + (services.indexOf(service[flow]) << 17),
      );
  }

  /** Visits the flows with a packet that passes, some twice. It looks only at those within its narrowest limit. */
  eachFlow(header: Header, visit: (flow: number) => void): void {
    header.sides.forEach((ways, side) => {
      const check = (flow: number): void => {
        if ((side === 0 || this.isAnswered(flow)) && this.passes(header, flow, side)) visit(flow);
      };
      for (const { limits } of ways) {
        const size = (parts: Uint32Array[]): number => sumOf(parts, ({ length }) => length);
        const [fewest] = limits.map((limit) => flowsWithin(limit)).sort((a, b) => size(a) - size(b));
        if (fewest) fewest.forEach((flows) => flows.forEach(check));
        else for (let flow = 0; flow < this.flows.count; flow++) check(flow);
      }
    });
  }

  private takes({ limits, services }: Way, flow: number): boolean {
    if (services && !services.includes(this.flows.service[flow])) return false;
    for (const { axis, ranges } of limits) if (!includes(ranges, axis.places[flow])) return false;
    return true;
  }

  /** Ways that no flow of the case can take are left out. */
  private sidesOf({ from, to, bothWays, sender, service, servicesOverPorts }: Scope): Way[][] {
    const limitsOf = (part: keyof End, first: number): Limit[] =>
      [from, to].flatMap((end, at) => {
        const axis = this.ends[first ^ at][part];
        return end[part].kind === 'any' ? [] : { axis, ranges: this.rangesOf(end[part], axis) };
      });
    const codesOf = (names: string[]): number[] => names.flatMap((name) => this.codeOf(name));
    const waysOf = (first: number): Way[] => {
      const addresses = limitsOf('addresses', first);
      const limits = [...limitsOf('ports', first), ...addresses];
      if (service) return [{ limits, services: codesOf([service]) }];
      // Where Oddflow has no name for any of the services, the ports are all that there is to go by.
      if (!servicesOverPorts.some((name) => SERVICES.includes(name))) return [{ limits }];
      return [
        { limits: addresses, services: codesOf(servicesOverPorts) },
        { limits, services: codesOf(['']) },
      ];
    };
    const isOpen = ({ limits, services }: Way): boolean =>
      services?.length !== 0 && limits.every((limit) => flowsWithin(limit).some(({ length }) => length > 0));
    return ['client', 'server'].map((role, side) =>
      sender && sender !== role ? [] : (bothWays ? [0, 1] : [side]).flatMap(waysOf).filter(isOpen),
    );
  }

  private rangesOf(choice: Choice, axis: Axis): Range[] {
    const ranges = this.resolved.get(choice) ?? this.resolve(choice, { start: 1, end: axis.count });
    this.resolved.set(choice, ranges);
    return ranges;
  }

  private isAnswered(flow: number): boolean {
    return this.flows.dstPackets[flow] > 0 || this.flows.dstBytes[flow] > 0;
  }

  /** Where there is no handshake to see, both sides must have spoken. */
  private isEstablished(flow: number): boolean {
    const [state, isTcp] = [this.flows.state[flow], this.flows.proto[flow] === TCP];
    return isTcp && state !== STATE.OTH ? ESTABLISHED.includes(state) : this.isAnswered(flow);
  }

  private codeOf(service: string): number[] {
    const code = this.textCodes.get(service) ?? findText(this.traffic.texts, service);
    this.textCodes.set(service, code);
    return code > 0 || service === '' ? [code] : [];
  }

  private rangeOf(network: Network): Range {
    const { low, high } = this.order.placesIn(network);
    return { start: low, end: high + 1 };
  }

  private resolve(choice: Choice, whole: Range): Range[] {
    if (choice.kind === 'any') return [whole];
    if (choice.kind === 'home') return this.home;
    if (choice.kind === 'network') return union([this.rangeOf(choice.network)]);
    if (choice.kind === 'ports') return [{ start: choice.low + 1, end: choice.high + 2 }];
    if (choice.kind === 'not') return complement(this.resolve(choice.part, whole), whole);
    // A list holds what any plain element names and no negated one does, however its lists are nested.
    const parts = elementsOf(choice);
    const plain = parts.filter(({ kind }) => kind !== 'not');
    const held = plain.length > 0 ? union(plain.flatMap((part) => this.resolve(part, whole))) : [whole];
    const excepted = parts.flatMap((part) => (part.kind === 'not' ? this.resolve(part.part, whole) : []));
    return complement(union([...complement(held, whole), ...excepted]), whole);
  }
}

function elementsOf(choice: Choice): Choice[] {
  if (choice.kind === 'not' && choice.part.kind === 'not') return elementsOf(choice.part.part);
  return choice.kind === 'list' ? choice.parts.flatMap(elementsOf) : [choice];
}

/** Numbers the stretches of an axis within which no limit begins or ends, and gives that of a flow. */
function stretchesOf(axis: Axis, limits: Limit[]): (flow: number) => number {
  const stretches = new Int32Array(axis.count + 1);
  for (const ranges of new Set(limits.filter((limit) => limit.axis === axis).map((limit) => limit.ranges)))
    for (const { start, end } of ranges) stretches[start] = stretches[end] = 1;
  for (let place = 1; place < axis.count; place++) stretches[place] += stretches[place - 1];
  return (flow) => stretches[axis.places[flow]];
}

function flowsWithin({ axis, ranges }: Limit): Uint32Array[] {
  const { members, offsets } = (axis.groups ??= groupByCode(axis.places, axis.count));
  return ranges.map(({ start, end }) => members.subarray(offsets[start], offsets[end]));
}
