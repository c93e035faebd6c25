import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { dnsCodeName } from '../../../network/dns-codes';
import { domainOf } from '../../../network/domains';
import { isDirectoryLookUp } from '../../../network/name-shapes';
import { DNS } from '../../../network/ports';
import { WAY } from '../../../traffic/behaviours/parties';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { EventsBuilder, type Events } from '../../../traffic/events/event-tables';
import { textAt } from '../../../traffic/text-dictionary';

/** All that one client asked under one domain. */
export interface Asking {
  host: number;
  domain: string;
  /** Rows of the DNS events. */
  rows: Rows;
  /** The host also connects to that domain, which is what look-ups are for. */
  isUsed: boolean;
}

export interface Questions {
  dns: Events['dns'];
  text: (code: number) => string;
  askings: Asking[];
  /** Per address code, 1 for a host that connects to most of what it looks up, so that not doing so tells something. */
  connects: Uint8Array;
}

/** A list of packets, or a flow log with names, has one question per flow. */
function questionsOfFlows({ traffic: { flows, texts }, behaviours, census }: Scene): Events {
  const events = new EventsBuilder();
  for (let flow = 0; flow < flows.count; flow++) {
    if (flows.name[flow] === 0 || !DNS.has(census.service[behaviours.of[flow]])) continue;
    const place = { flow, file: flows.file[flow], record: flows.record[flow], time: flows.start[flow] };
    const rcode = flows.reply[flow] > 0 ? dnsCodeName(flows.reply[flow] - 1) : '';
    events.add('dns', place, { protocol: 'dns', query: textAt(texts, flows.name[flow]), rcode });
  }
  return events.finish();
}

/** Pairs of a host and the domain of a party that it connects to, directly or through a proxy. */
function domainsUsed({ census, parties, behaviours }: Scene): Set<string> {
  const used = new Set<string>();
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    const party = census.party[behaviour];
    if (party !== 0 && parties.way[behaviours.members[behaviours.offsets[behaviour]]] !== WAY.resolver)
      used.add(`${census.src[behaviour]} ${textAt(parties.names, parties.domain[party])}`);
  }
  return used;
}

export function gatherQuestions(scene: Scene): Questions {
  const { traffic, behaviours, census, inside } = scene;
  const { dns, texts } = traffic.events.dns.count > 0 ? traffic.events : questionsOfFlows(scene);
  const known: string[] = [];
  const text = (code: number): string => (known[code] ??= textAt(texts, code));
  const [numbers, domains] = [new Map<string, number>(), ['']];
  const numberOfQuery = new Int32Array(texts.count).fill(-1);
  const domainAt = (row: number): number => {
    const code = dns.query[row];
    if (numberOfQuery[code] >= 0) return numberOfQuery[code];
    const name = text(code);
    if (!name.includes('.') || name.endsWith('.arpa') || isDirectoryLookUp(name))
      return (numberOfQuery[code] = 0);
    const domain = domainOf(name);
    if (!numbers.has(domain)) numbers.set(domain, domains.push(domain) - 1);
    return (numberOfQuery[code] = numbers.get(domain) ?? 0);
  };
  const [src, dst] = [traffic.flows.src, traffic.flows.dst].map(
    (ends) => (row: number) => ends[dns.flow[row]],
  );
  const asked = selectRows(dns.count, (row) => {
    const role = census.role[behaviours.of[dns.flow[row]]];
    return (
      text(dns.protocol[row]) === 'dns' && role !== ROLE.chatter && role !== ROLE.relay && domainAt(row) > 0
    );
  });

  // A resolver is not blamed for what it was asked.
  const askedOf = new KeyIndex();
  for (const row of asked) if (src(row) !== dst(row)) askedOf.add(dst(row), domainAt(row));
  const own = asked.filter((row) => askedOf.find(src(row), domainAt(row)) < 0);

  const used = domainsUsed(scene);
  const askings = splitRows(own, 1, src, domainAt).map((rows): Asking => {
    const [host, domain] = [src(rows[0]), domains[domainAt(rows[0])]];
    return { host, domain, rows, isUsed: used.has(`${host} ${domain}`) };
  });
  const balance = new Int32Array(inside.length);
  for (const { host, isUsed, rows } of askings)
    if (dns.answers[rows[0]] !== 0) balance[host] += isUsed ? 1 : -1;
  return { dns, text, askings, connects: Uint8Array.from(balance, (lead) => Number(lead > 1)) };
}
