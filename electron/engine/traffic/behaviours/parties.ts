import { sharedColumn } from '@shared/base/memory';
import { KeyIndex } from '../../base/columns/key-index';
import { domainOf, isAddressText, isLocalName } from '../../network/domains';
import { DNS, serviceOf, WEB } from '../../network/ports';
import { isWellKnown } from '../../network/well-known';
import type { FlowId } from '../ids';
import { SIDE, type Sides } from '../sides';
import { findText, textAt, TextDictionaryBuilder, type TextDictionary } from '../text-dictionary';
import type { Traffic } from '../traffic';
import { LookUps } from './look-ups';

/** Places in WAY_NAMES. */
export const WAY = { address: 0, name: 1, lookUp: 2, proxy: 3, resolver: 4 } as const;

/** Whom each flow's client meant to reach. */
export interface Parties {
  /** Party 0 has no name: there the flow's destination is the party. */
  names: TextDictionary;
  /** Per flow, its party and its WAY. */
  of: Uint32Array;
  way: Uint8Array;
  /** Per flow, 1 if a DNS answer had given its destination. */
  wasLookedUp: Uint8Array;
  /** Per party, the party that is its registered domain, and 1 if that is a large vendor's or web service's. */
  domain: Uint32Array;
  isWellKnown: Uint8Array;
}

/** A server that is asked for this many unrelated domains, off the web's own ports, hands requests on. */
const PROXY_DOMAINS = 4;
/** A client that uses this many names of one domain, each hardly twice, is talking to the domain. */
const CHANGING_NAMES = 8;

class PartyNames {
  private readonly texts = new TextDictionaryBuilder();
  readonly domain = [0];
  readonly wellKnown = [0];

  add(name: string): number {
    const party = this.texts.add(name);
    if (party < this.domain.length) return party;
    const domain = domainOf(name);
    this.domain[party] = party;
    this.wellKnown[party] = Number(isWellKnown(domain));
    if (domain !== name) this.domain[party] = this.add(domain);
    return party;
  }

  /** Gives the party for a code of `texts`, and 0 for what `nameOf` leaves empty. */
  reader(texts: TextDictionary, nameOf: (text: string) => string): (code: number) => number {
    const known = new Int32Array(texts.count).fill(-1, 1);
    return (code) => (known[code] < 0 ? (known[code] = this.add(nameOf(textAt(texts, code)))) : known[code]);
  }

  finish(): Pick<Parties, 'names' | 'domain' | 'isWellKnown'> {
    return {
      names: this.texts.finish(),
      domain: Uint32Array.from(this.domain),
      isWellKnown: Uint8Array.from(this.wellKnown),
    };
  }
}

const publicName = (name: string): string => (isLocalName(name) || isAddressText(name) ? '' : name);

/** Per flow, 1 if it asks a proxy for somebody else: with CONNECT, or with a whole URL as its target (RFC 9112). */
function markProxied({ flows, texts, events }: Traffic): Uint8Array {
  const proxied = new Uint8Array(flows.count);
  const namesServer = ({ bytes, offsets }: TextDictionary, target: number): boolean =>
    offsets[target + 1] - offsets[target] > 1 && /[\w[]/.test(String.fromCharCode(bytes[offsets[target]]));
  for (let flow = 0; flow < flows.count; flow++)
    if (flows.url[flow] !== 0 && namesServer(texts, flows.url[flow])) proxied[flow] = 1;
  const { http } = events;
  for (let request = 0; request < http.count; request++)
    if (namesServer(events.texts, http.uri[request])) proxied[http.flow[request]] = 1;
  return proxied;
}

/** Per flow, the party that most of its questions are about (Boyer and Moore's vote), since one socket may ask many. */
function askedDomains({ flows, events }: Traffic, names: PartyNames): Uint32Array {
  const domainIn = names.reader(events.texts, (name) => publicName(name) && domainOf(name));
  const [leader, lead] = [new Uint32Array(flows.count), new Uint32Array(flows.count)];
  for (let question = 0; question < events.dns.count; question++) {
    const flow = events.dns.flow[question];
    const domain = domainIn(events.dns.query[question]);
    if (lead[flow] === 0) leader[flow] = domain;
    lead[flow] += leader[flow] === domain ? 1 : -1;
  }
  return leader;
}

/** A name that a client sends to an inside server is that server's own, unless the server is a proxy. */
function settleInsideNames(
  { flows }: Traffic,
  sides: Sides,
  { of, way }: Pick<Parties, 'of' | 'way'>,
  domain: number[],
): void {
  const isInDoubt = (flow: FlowId): boolean =>
    way[flow] === WAY.name && sides[flows.dst[flow]] !== SIDE.outside;
  const [seen, servers] = [new KeyIndex(), new KeyIndex()];
  const domains: number[] = [];
  for (let flow = 0; flow < flows.count; flow++) {
    if (!isInDoubt(flow) || WEB.has(serviceOf(flows.proto[flow], flows.dport[flow]))) continue;
    const server = servers.add(flows.dst[flow], flows.dport[flow]);
    if (seen.size === seen.add(server, domain[of[flow]])) domains[server] = (domains[server] ?? 0) + 1;
  }
  for (let flow = 0; flow < flows.count; flow++) {
    if (!isInDoubt(flow)) continue;
    if (domains[servers.find(flows.dst[flow], flows.dport[flow])] >= PROXY_DOMAINS) way[flow] = WAY.proxy;
    else of[flow] = way[flow] = WAY.address;
  }
}

function foldChangingNames({ flows }: Traffic, of: Uint32Array, domain: number[]): void {
  const [seen, pairs] = [new KeyIndex(), new KeyIndex()];
  const [names, uses]: number[][] = [[], []];
  const isBelowDomain = (flow: FlowId): boolean => of[flow] !== domain[of[flow]];
  for (let flow = 0; flow < flows.count; flow++) {
    if (!isBelowDomain(flow)) continue;
    const pair = pairs.add(flows.src[flow], domain[of[flow]]);
    uses[pair] = (uses[pair] ?? 0) + 1;
    names[pair] = (names[pair] ?? 0) + Number(seen.size === seen.add(pair, of[flow]));
  }
  for (let flow = 0; flow < flows.count; flow++) {
    if (!isBelowDomain(flow)) continue;
    const pair = pairs.find(flows.src[flow], domain[of[flow]]);
    if (names[pair] >= CHANGING_NAMES && uses[pair] < CHANGING_NAMES * names[pair])
      of[flow] = domain[of[flow]];
  }
}

export function findParties(traffic: Traffic, sides: Sides): Parties {
  const { flows, texts, events } = traffic;
  const names = new PartyNames();
  const of = sharedColumn(Uint32Array, flows.count);
  const way = sharedColumn(Uint8Array, flows.count);
  const wasLookedUp = sharedColumn(Uint8Array, flows.count);
  const sent = names.reader(texts, publicName);
  const sentToProxy = names.reader(texts, (name) => (isAddressText(name) ? name : publicName(name)));
  const answered = names.reader(events.texts, publicName);
  const [asked, proxied, lookUps] = [
    askedDomains(traffic, names),
    markProxied(traffic),
    new LookUps(traffic),
  ];
  const dns = findText(texts, 'dns');

  for (let flow = 0; flow < flows.count; flow++) {
    const [client, server, name] = [flows.src[flow], flows.dst[flow], flows.name[flow]];
    const lookedUp = lookUps.nameOf(client, server, flows.start[flow]);
    if (lookedUp !== 0) wasLookedUp[flow] = 1;
    if ((name | lookedUp | asked[flow]) === 0 || sides[server] === SIDE.group) continue;
    let reached: number = WAY.name;
    if (flows.service[flow] === dns || DNS.has(serviceOf(flows.proto[flow], flows.dport[flow]))) {
      of[flow] = asked[flow] || names.domain[sent(name)];
      reached = WAY.resolver;
    } else if (sides[client] === SIDE.outside && sides[server] === SIDE.inside) {
      continue;
    } else if (proxied[flow] && !WEB.has(serviceOf(flows.proto[flow], flows.dport[flow]))) {
      of[flow] = sentToProxy(name);
      reached = WAY.proxy;
    } else if (name === 0 && sides[server] === SIDE.outside) {
      of[flow] = answered(lookedUp);
      reached = WAY.lookUp;
    } else of[flow] = sent(name);
    if (of[flow] !== 0) way[flow] = reached;
  }
  settleInsideNames(traffic, sides, { of, way }, names.domain);
  foldChangingNames(traffic, of, names.domain);
  return { ...names.finish(), of, way, wasLookedUp };
}
