import type { Indicator, Lookup } from '@shared/api/hosts';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import { oneOf, quote } from '@shared/filter/write';
import { parseNetwork, type Network } from '@shared/network/addresses';
import { groupByCode, membersOf, type Groups } from '../../base/columns/groups';
import type { AddressOrder } from '../../store/address-order';
import { addressText } from '../../traffic/address-book';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import { spanOf } from './host-profile';
import { readIndicators, type Wanted } from './indicators';

const MAX_INDICATORS = 50_000;
const EXAMPLES = 3;

/** Flows by address and by name, so that each indicator costs only as much as it finds. */
class Search {
  private readonly bySrc: Groups;
  private readonly byDst: Groups;
  private readonly byName: Groups;
  /** By wanted domain: the text codes of the names under it, and the addresses that were given one of them. */
  private readonly domains = new Map<string, { names: number[]; addresses: Set<number> }>();
  /** The flows and hosts that the present indicator has found. */
  private readonly found: Uint32Array;
  private readonly lastFinder: Uint32Array;
  private finder = 0;

  constructor(
    private readonly traffic: Traffic,
    private readonly order: AddressOrder,
    wanted: Wanted[],
  ) {
    const { flows, addresses, texts, hostNames } = traffic;
    const group = ({ buffer, byteOffset, length }: Uint32Array, count: number): Groups =>
      groupByCode(new Int32Array(buffer, byteOffset, length), count);
    [this.bySrc, this.byDst] = [group(flows.src, addresses.count), group(flows.dst, addresses.count)];
    this.byName = group(flows.name, texts.count);
    [this.found, this.lastFinder] = [new Uint32Array(flows.count), new Uint32Array(addresses.count)];

    for (const { text, kind } of wanted)
      if (kind === 'domain') this.domains.set(text, { names: [], addresses: new Set() });
    if (this.domains.size === 0) return;
    const above = (code: number): { names: number[]; addresses: Set<number> }[] => {
      const labels = textAt(texts, code).toLowerCase().split('.');
      return labels.flatMap((_, at) => this.domains.get(labels.slice(at).join('.')) ?? []);
    };
    for (let code = 1; code < texts.count; code++)
      if (membersOf(this.byName, code).length > 0) for (const { names } of above(code)) names.push(code);
    hostNames.name.forEach((code, at) =>
      above(code).forEach((domain) => domain.addresses.add(hostNames.address[at])),
    );
  }

  find({ text, kind }: Wanted): Indicator {
    const { flows, addresses } = this.traffic;
    const hosts: Indicator['hosts'] = { total: 0, rows: [] };
    let count = 0;
    this.finder++;
    const take = (flow: number, host: number): void => {
      this.found[count++] = flow;
      if (this.lastFinder[host] === this.finder) return;
      this.lastFinder[host] = this.finder;
      if (hosts.total++ < EXAMPLES) hosts.rows.push(addressText(addresses, host));
    };

    let filter = `host ${kind === 'address' ? '=' : 'in'} ${text}`;
    const domain = this.domains.get(text);
    if (domain) {
      for (const name of domain.names)
        for (const flow of membersOf(this.byName, name)) take(flow, flows.src[flow]);
      const reached: string[] = [];
      for (const address of domain.addresses) {
        // A flow with another name went to another site at the same address.
        const nameless = membersOf(this.byDst, address).filter((flow) => flows.name[flow] === 0);
        for (const flow of nameless) take(flow, flows.src[flow]);
        if (nameless.length > 0) reached.push(addressText(addresses, address));
      }
      filter = `name under ${quote(text)}${reached.length > 0 ? ` or (${oneOf('dst', reached)} and name = "")` : ''}`;
    } else {
      const { low, high } = this.order.placesIn(parseNetwork(text) as Network);
      for (const address of this.order.codes.subarray(low, high + 1)) {
        for (const flow of membersOf(this.bySrc, address)) take(flow, flows.dst[flow]);
        for (const flow of membersOf(this.byDst, address)) {
          const place = this.order.places[flows.src[flow]];
          if (place < low || place > high) take(flow, flows.src[flow]);
        }
      }
    }
    return {
      text,
      kind,
      flows: count,
      hosts,
      span: spanOf(this.traffic, this.found.subarray(0, count)),
      filter,
    };
  }
}

export function lookFor(traffic: Traffic, order: AddressOrder, text: string): Lookup {
  const { wanted, unread } = readIndicators(text);
  if (wanted.length > MAX_INDICATORS)
    throw new UserError(
      `Oddflow looks for up to ${formatCount(MAX_INDICATORS)} addresses and domains at a time.`,
    );
  const search = new Search(traffic, order, wanted);
  return {
    indicators: wanted.map((each) => search.find(each)).sort((a, b) => b.flows - a.flows),
    unread: { total: unread.length, rows: unread.slice(0, EXAMPLES) },
  };
}
