import { UDP } from '@shared/network/protocols';
import { KeyIndex } from '../../../base/columns/key-index';
import { RCODES } from '../../../network/dns-codes';
import { rpcCallOf } from '../../../network/rpc';
import { countLogins } from '../../../traffic/events/count-logins';
import { NO_FLOW, type Events } from '../../../traffic/events/event-tables';
import type { FlowTable } from '../../../traffic/flow-table';
import { textAt, TextDictionaryBuilder, type TextDictionary } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';
import { hostNamesOf } from '../../assembly/merge-traffic';
import { parseEndpoint } from '../cells/addresses';

const MOST_ATTACHMENTS = 100;

/** A builder in which the texts keep their codes. */
export function reopened({ count, bytes, offsets }: TextDictionary): TextDictionaryBuilder {
  const builder = new TextDictionaryBuilder();
  for (let code = 1; code < count; code++) builder.addBytes(bytes, offsets[code], offsets[code + 1]);
  return builder;
}

/** Gives flows and hosts what a capture's packets would have told. The events are in order of time. */
export function describeFlows(traffic: Traffic): Traffic {
  const events = completeEvents(traffic.events, traffic.flows);
  const { flows } = traffic;
  const { dns, http, tls } = events;
  const texts = reopened(traffic.texts);
  const { bytes, offsets } = events.texts;
  const codes = new Uint32Array(events.texts.count);
  const own = (code: number): number =>
    (codes[code] ||= texts.addBytes(bytes, offsets[code], offsets[code + 1]));
  const words: string[] = [];
  const word = (code: number): string => (words[code] ??= textAt(events.texts, code));
  const each = (
    table: { count: number; flow: Int32Array },
    visit: (row: number, flow: number) => void,
  ): void => {
    for (let row = 0; row < table.count; row++) if (table.flow[row] !== NO_FLOW) visit(row, table.flow[row]);
  };

  each(dns, (row, flow) => {
    if (word(dns.protocol[row]) === 'nbns') return;
    flows.name[flow] ||= own(dns.query[row]);
    flows.reply[flow] ||= 1 + RCODES.indexOf(word(dns.rcode[row]));
  });
  each(http, (row, flow) => {
    flows.name[flow] ||= own(http.host[row]);
    flows.url[flow] ||= own(http.uri[row]);
    flows.reply[flow] ||= http.status[row] || 0;
  });
  each(tls, (row, flow) => (flows.name[flow] ||= own(tls.server_name[row])));
  countLogins(flows, events);

  const names = namesInEvents(traffic, events, own, word, texts);
  for (const table of [http, tls]) {
    each(table, (_, flow) => {
      const name = flows.name[flow];
      if (name === 0 || flows.dstPackets[flow] === 0 || names.find(flows.dst[flow], name) >= 0) return;
      // No domain ends in a digit or holds a colon, and a request whose target is no path goes to a proxy.
      if (!/\d$|:/.test(texts.textOf(name)) && /^(\/|$)/.test(texts.textOf(flows.url[flow])))
        names.add(flows.dst[flow], name);
    });
  }
  return { ...traffic, events, texts: texts.finish(), hostNames: hostNamesOf(names) };
}

/** Pairs of an address code and a text code: what DNS and DHCP call the hosts of the traffic. */
function namesInEvents(
  { addresses }: Traffic,
  { dns, link, texts: told }: Events,
  own: (code: number) => number,
  word: (code: number) => string,
  texts: TextDictionaryBuilder,
): KeyIndex {
  const book = new KeyIndex(addresses.count);
  const { words } = addresses;
  for (let at = 0; at < words.length; at += 4)
    book.add(words[at], words[at + 1], words[at + 2], words[at + 3]);
  const names = new KeyIndex();
  const name = (address: string, code: () => number): void => {
    const found = /[.:]/.test(address) && parseEndpoint(address)?.words;
    // Block lists answer with the unspecified address, which DHCP clients send from.
    const host = found && (found[0] || found[3]) ? book.find(...found) : -1;
    if (host > 0 && code() !== 0) names.add(host, code());
  };

  const seen = new KeyIndex();
  for (let row = 0; row < dns.count; row++) {
    const before = seen.size;
    if (dns.answers[row] === 0 || seen.add(dns.query[row], dns.answers[row]) < before) continue;
    if (word(dns.protocol[row]) === 'nbns') continue;
    const answers = textAt(told, dns.answers[row]).split(' ');
    const asked = reversedAddress(textAt(told, dns.query[row]));
    if (asked) name(asked, () => texts.add(answers[answers.length - 1].toLowerCase()));
    else if (word(dns.type[row]) !== 'TXT')
      for (const answer of answers) name(answer, () => own(dns.query[row]));
  }
  for (let row = 0; row < link.count; row++)
    if (link.host_name[row] !== 0)
      name(word(link.address[row]), () => texts.add(word(link.host_name[row]).toLowerCase()));
  return names;
}

/** The address that a reverse look-up asks about, or the empty text. */
function reversedAddress(name: string): string {
  if (!name.endsWith('.arpa')) return '';
  const parts = name.split('.').slice(0, -2).reverse();
  return name.endsWith('.ip6.arpa') ? parts.join('').replace(/.{4}(?!$)/g, '$&:') : parts.join('.');
}

/** Fills in what follows from an event's flow, or from the events before it there. */
function completeEvents(events: Events, flows: FlowTable): Events {
  const { tls, smb, rpc, login, mail, file } = events;
  const texts = reopened(events.texts);
  for (let row = 0; row < tls.count; row++)
    tls.protocol[row] ||= texts.add(flows.proto[tls.flow[row]] === UDP ? 'quic' : 'tls');
  for (let row = 0; row < rpc.count; row++) {
    if (rpc.interface_name[row] !== 0 || rpc.interface[row] === 0) continue;
    const call = rpcCallOf(texts.textOf(rpc.interface[row]), rpc.opnum[row]);
    rpc.interface_name[row] = texts.add(call.interface_name ?? '');
    rpc.operation[row] ||= texts.add(call.operation ?? '');
  }

  const [accounts, shares] = [new Map<number, number>(), new Map<number, number>()];
  for (let row = 0, next = 0; row < smb.count; row++) {
    for (; next < login.count && login.time[next] <= smb.time[row]; next++)
      if (login.account[next] !== 0 && texts.textOf(login.result[next]) !== 'failure')
        accounts.set(login.flow[next], login.account[next]);
    const flow = smb.flow[row];
    if (flow === NO_FLOW) continue;
    smb.account[row] ||= accounts.get(flow) ?? 0;
    shares.set(flow, (smb.share[row] ||= shares.get(flow) ?? 0));
  }

  const [messages, attached] = [new Map<number, number>(), new Map<number, string[]>()];
  for (let row = 0, next = 0; mail.count > 0 && row < file.count; row++) {
    for (; next < mail.count && mail.time[next] <= file.time[row]; next++)
      messages.set(mail.flow[next], next);
    const message = messages.get(file.flow[row]);
    if (message === undefined || file.name[row] === 0 || file.flow[row] === NO_FLOW) continue;
    attached.set(message, [
      ...(attached.get(message) ?? []).slice(0, MOST_ATTACHMENTS),
      texts.textOf(file.name[row]),
    ]);
  }
  for (const [message, names] of attached) mail.attachments[message] ||= texts.add(names.join(', '));
  return { ...events, texts: texts.finish() };
}
