import type { Indicator, Lookup } from '@shared/api/hosts';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import { oneOf, quote } from '@shared/filter/write';
import { formatBlock, type Network } from '@shared/network/addresses';
import { groupByCode, membersOf, type Groups } from '../../base/columns/groups';
import type { AddressOrder } from '../../store/address-order';
import { addressText } from '../../traffic/address-book';
import { isUnused } from '../../traffic/gather';
import { textAt, type TextDictionary } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import { spanOf } from './host-profile';
import { readIndicators, type Wanted } from './indicators';

const MAX_INDICATORS = 50_000;
const EXAMPLES = 3;
const UNREAD_SHOWN = 5;

type TextKind = Exclude<Indicator['kind'], 'address' | 'network'>;

/** Texts of the flows or, with `flowOfRow`, of their events. */
type Place = [codes: Uint32Array, texts: TextDictionary, flowOfRow?: Int32Array];

/** The filter's field for each kind of text, and the columns that this field reads. */
function placesOf({ flows, texts, events }: Traffic): Record<TextKind, { field: string; places: Place[] }> {
  const { dns, http, tls, file } = events;
  const among = (table: { flow: Int32Array }, codes: Uint32Array): Place => [codes, events.texts, table.flow];
  return {
    domain: {
      field: 'name',
      places: [
        [flows.name, texts],
        among(dns, dns.query),
        among(http, http.host),
        among(tls, tls.server_name),
      ],
    },
    file: { field: 'file.name', places: [among(file, file.name)] },
    sha256: { field: 'file.sha256', places: [among(file, file.sha256)] },
    ja3: { field: 'tls.ja3', places: [among(tls, tls.ja3)] },
    ja4: { field: 'tls.ja4', places: [among(tls, tls.ja4)] },
  };
}

const LACKING: Record<TextKind, string> = {
  domain: 'names',
  file: 'file names',
  sha256: 'hashes',
  ja3: 'JA3',
  ja4: 'JA4',
};

/** Per wanted text, the rows that have it. A domain is had by every name below it. */
function rowsByText(
  [codes, texts, flowOfRow]: Place,
  wanted: Set<string>,
  isDomain: boolean,
): Map<string, number[]> {
  const found = new Map<string, number[]>();
  if (wanted.size === 0) return found;
  const byCode = new Map<number, string[]>();
  const isMet = new Uint8Array(texts.count);
  codes.forEach((code, row) => {
    if (!isMet[code]) {
      isMet[code] = 1;
      const text = textAt(texts, code).toLowerCase();
      const meant = isDomain ? text.split('.').map((_, at, labels) => labels.slice(at).join('.')) : [text];
      if (meant.some((each) => wanted.has(each)))
        byCode.set(
          code,
          meant.filter((each) => wanted.has(each)),
        );
    }
    const flow = flowOfRow ? flowOfRow[row] : row;
    for (const text of (flow >= 0 && byCode.get(code)) || [])
      if (!found.get(text)?.push(flow)) found.set(text, [flow]);
  });
  return found;
}

/** Flows by address and by text, so that each indicator costs only as much as it finds. */
class Search {
  private readonly bySrc: Groups;
  private readonly byDst: Groups;
  private readonly byText = new Map<
    string,
    { field: string; isBlind: boolean; flows: Map<string, number[]>[] }
  >();
  /** By wanted domain, the rows of `hostNames` that give an address a name under it. */
  private readonly named: Map<string, number[]>;
  /** Per flow and per host, the last indicator that found it. */
  private readonly finderOfFlow: Uint32Array;
  private readonly finderOfHost: Uint32Array;
  private finder = 0;

  constructor(
    private readonly traffic: Traffic,
    private readonly order: AddressOrder,
    wanted: Wanted[],
  ) {
    const { flows, addresses, texts, hostNames, provides } = traffic;
    const group = ({ buffer, byteOffset, length }: Uint32Array): Groups =>
      groupByCode(new Int32Array(buffer, byteOffset, length), addresses.count);
    [this.bySrc, this.byDst] = [group(flows.src), group(flows.dst)];
    [this.finderOfFlow, this.finderOfHost] = [new Uint32Array(flows.count), new Uint32Array(addresses.count)];

    const textsOf = (kind: string): Set<string> =>
      new Set(wanted.flatMap((each) => (each.kind === kind ? each.text : [])));
    for (const [kind, { field, places }] of Object.entries(placesOf(traffic))) {
      const isBlind = !provides.payload && places.every(([codes]) => isUnused(codes, codes.length));
      this.byText.set(kind, {
        field,
        isBlind,
        flows: places.map((place) => rowsByText(place, textsOf(kind), kind === 'domain')),
      });
    }
    this.named = rowsByText([hostNames.name, texts], textsOf('domain'), true);
  }

  find({ text, kind, blocks = [] }: Wanted): Indicator {
    const hosts: Indicator['hosts'] = { total: 0, rows: [] };
    const found: number[] = [];
    const finder = ++this.finder;
    const take = (flow: number, host = this.traffic.flows.src[flow]): void => {
      if (this.finderOfFlow[flow] === finder) return;
      this.finderOfFlow[flow] = finder;
      found.push(flow);
      if (this.finderOfHost[host] === finder) return;
      this.finderOfHost[host] = finder;
      if (hosts.total++ < EXAMPLES) hosts.rows.push(addressText(this.traffic.addresses, host));
    };

    const texts = this.byText.get(kind);
    for (const flows of texts?.flows ?? []) for (const flow of flows.get(text) ?? []) take(flow);
    for (const block of blocks) this.findBlock(block, take);
    let filter = texts ? `${texts.field} = ${quote(text)}` : oneOf('host', blocks.map(formatBlock));
    if (kind === 'domain') filter = `name under ${quote(text)}${this.findNameless(text, take)}`;
    return {
      ...{ text, kind, hosts, filter },
      flows: found.length,
      span: spanOf(this.traffic, Uint32Array.from(found)),
      lacks: texts?.isBlind && found.length === 0 ? LACKING[kind as TextKind] : undefined,
    };
  }

  private findBlock(block: Network, take: (flow: number, host: number) => void): void {
    const { src, dst } = this.traffic.flows;
    const { low, high } = this.order.placesIn(block);
    const addresses = this.order.codes.subarray(low, high + 1);
    for (const address of addresses) for (const flow of membersOf(this.bySrc, address)) take(flow, dst[flow]);
    for (const address of addresses) for (const flow of membersOf(this.byDst, address)) take(flow, src[flow]);
  }

  /** Takes the nameless flows to addresses that were given a name under the domain, and gives what that adds to the filter. */
  private findNameless(domain: string, take: (flow: number) => void): string {
    const { flows, addresses, hostNames } = this.traffic;
    const reached: string[] = [];
    for (const address of new Set(this.named.get(domain)?.map((row) => hostNames.address[row]))) {
      // A flow with another name went to another site at the same address.
      const nameless = membersOf(this.byDst, address).filter((flow) => flows.name[flow] === 0);
      for (const flow of nameless) take(flow);
      if (nameless.length > 0) reached.push(addressText(addresses, address));
    }
    return reached.length > 0 ? ` or (${oneOf('dst', reached)} and name = "")` : '';
  }
}

export function lookFor(traffic: Traffic, order: AddressOrder, text: string): Lookup {
  const { wanted, unread } = readIndicators(text);
  if (wanted.length > MAX_INDICATORS)
    throw new UserError(`Oddflow looks for up to ${formatCount(MAX_INDICATORS)} indicators at a time.`);
  const search = new Search(traffic, order, wanted);
  return {
    indicators: wanted.map((each) => search.find(each)).sort((a, b) => b.flows - a.flows),
    unread: { total: unread.length, rows: unread.slice(0, UNREAD_SHOWN) },
  };
}
