import { getDomain, parse } from 'tldts';
import { parseAddress } from '@shared/network/addresses';
import { allRows, splitRows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import type { Scene } from '../../../traffic/behaviours/scene';
import { findText, textAt, type TextDictionary } from '../../../traffic/text-dictionary';
import { insideNetworkReader } from './inside-networks';

/** What the traffic calls the inside, in lower case. */
export interface InsideNames {
  /** Of hosts and shares. */
  names: Set<string>;
  /** Every name under these is inside too. */
  domains: Set<string>;
  accounts: Set<string>;
}

const PRIVATE_ENDINGS = 'local lan internal intranet corp home localdomain home.arpa ip6.arpa'.split(' ');
/** NBNS, mDNS and LLMNR, which are asked only about neighbours. */
const NEIGHBOUR_PORTS = [137, 5353, 5355];
const SEARCHED_FOR = /^(?:wpad|isatap|_ldap\._tcp|_kerberos\._(?:tcp|udp))$/;

function textsOf(texts: TextDictionary, codes: Uint32Array, keep?: (row: number) => unknown): string[] {
  const distinct = new Set(keep ? codes.filter((_, row) => keep(row)) : codes);
  distinct.delete(0);
  return [...distinct].map((code) => textAt(texts, code).toLowerCase());
}

/** A resolver that finds no address tries the name again with the site's own domain after it. */
function searchDomains(asked: Set<string>, resolved: Set<string>): string[] {
  return [...asked].flatMap((name) => {
    for (let dot = name.indexOf('.'); dot > 0 && !resolved.has(name); dot = name.indexOf('.', dot + 1)) {
      const start = name.slice(0, dot);
      if (SEARCHED_FOR.test(start) || (asked.has(start) && parse(start).domain && parse(start).isIcann))
        return [name.slice(dot + 1)];
    }
    return [];
  });
}

/** The names that DNS gives to inside addresses, either way round, whether or not those take part in any flow. */
function answeredNames({ traffic: { events }, homeNetworks }: Scene): string[] {
  const { dns, texts } = events;
  const isInside = insideNetworkReader(homeNetworks);
  const answered = allRows(dns.count).filter((row) => dns.answers[row] !== 0);
  return splitRows(answered, 1, dns.query, dns.answers).flatMap(([row]) => {
    const [query, answers] = [
      textAt(texts, dns.query[row]),
      textAt(texts, dns.answers[row]).toLowerCase().split(' '),
    ];
    if (query.endsWith('.in-addr.arpa'))
      return isInside(query.split('.', 4).reverse().join('.')) ? answers : [];
    return answers.some((answer) => /^[\d.]+$|:/.test(answer) && isInside(answer)) ? query : [];
  });
}

function findInsideNames(scene: Scene): InsideNames {
  const {
    traffic: { hostNames, texts, flows, events },
    inside,
  } = scene;
  const { dns, login, smb, mail, link } = events;
  const [dnsService, plainDns] = [findText(texts, 'dns'), findText(events.texts, 'dns')];
  const isLookUp = (flow: number): boolean => flows.service[flow] === dnsService || flows.dport[flow] === 53;
  // What a proxy is asked for is not its name.
  const isRelayed = (flow: number): boolean =>
    flows.url[flow] !== 0 && texts.bytes[texts.offsets[flows.url[flow]]] !== '/'.charCodeAt(0);
  const isFromInside = (flow: number): boolean => flow < 0 || inside[flows.src[flow]] === 1;
  const isAtHome = (flow: number): boolean => isFromInside(flow) || inside[flows.dst[flow]] === 1;

  const asked = new Set([
    ...textsOf(texts, flows.name, (flow) => isLookUp(flow) && isFromInside(flow)),
    ...textsOf(events.texts, dns.query, (row) => isFromInside(dns.flow[row])),
  ]);
  const services = textsOf(events.texts, login.service);
  const logins = [
    ...services.filter((service) => !service.includes('/') && service !== 'krbtgt'),
    ...textsOf(events.texts, login.account, (row) => isAtHome(login.flow[row])),
    ...textsOf(events.texts, smb.account),
  ];
  const realms = textsOf(events.texts, login.domain, (row) => inside[flows.dst[login.flow[row]]]);
  const hosts = [
    ...answeredNames(scene),
    ...textsOf(events.texts, login.server_name, (row) => inside[flows.dst[login.flow[row]]]),
    ...textsOf(texts, hostNames.name, (at) => inside[hostNames.address[at]]),
    ...textsOf(
      texts,
      flows.name,
      (flow) =>
        NEIGHBOUR_PORTS.includes(flows.dport[flow]) ||
        (inside[flows.dst[flow]] && !isLookUp(flow) && !isRelayed(flow)),
    ),
    ...textsOf(events.texts, dns.query, (row) => dns.protocol[row] !== plainDns && dns.protocol[row] !== 0),
    ...[...asked].filter((name) => !name.includes('.')),
    ...textsOf(events.texts, login.workstation, (row) => isFromInside(login.flow[row])),
    ...textsOf(events.texts, link.host_name),
    ...logins.filter((account) => account.endsWith('$')),
    ...realms,
  ];
  // These are known to be inside, but a client may put any domain after them.
  const others = [
    ...services.flatMap((service) => service.split(/[/@:]/).slice(1)),
    ...textsOf(events.texts, mail.greeting, (row) => isFromInside(mail.flow[row])),
    ...textsOf(events.texts, smb.share).flatMap((share) => share.split('\\')),
  ];
  const domains = [...hosts, ...searchDomains(asked, new Set(textsOf(texts, hostNames.name)))].flatMap(
    (name) => (name.endsWith('.arpa') ? [] : (getDomain(name, { allowPrivateDomains: true }) ?? [])),
  );
  const names = [...hosts, ...others].map((name) => name.replace(/\$$|<\w\w>$/, '').trim());
  return {
    names: new Set(names.filter((name) => name !== '' && !parseAddress(name))),
    domains: new Set([...PRIVATE_ENDINGS, ...domains]),
    accounts: new Set(logins.filter((account) => !account.endsWith('$'))),
  };
}

export const insideNamesOf = derived(findInsideNames);

export function isInsideName({ names, domains }: InsideNames, name: string): boolean {
  const labels = name.split('.');
  return names.has(name) || labels.some((_, at) => domains.has(labels.slice(at).join('.')));
}
