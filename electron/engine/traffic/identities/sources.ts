import { systemIn } from '../../network/systems';
import { isMachineAccount } from '../../network/windows-codes';
import { addressCodes, eventTexts, textReader } from '../events/readers';
import { findText } from '../text-dictionary';
import type { Traffic } from '../traffic';
import { Ledger } from './ledger';

/** Not an address, and not what a host calls itself for want of a name. */
function hostName(text: string): string {
  const isName =
    /^[\p{L}\d][\p{L}\d _.'’-]*$/u.test(text) && !/^([\d.]+|localhost(\..*)?|workstation)$/i.test(text);
  return isName ? text : '';
}

const machineName = (account: string): string =>
  isMachineAccount(account) ? hostName(account.slice(0, -1)) : '';
const userName = (account: string): string => (isMachineAccount(account.split('@')[0]) ? '' : account);

/** By the text of a hardware address, the codes of the addresses that it was leased or holds in IPv6. */
export type Holdings = Map<number, Set<number>>;

function noteAddresses(traffic: Traffic, ledger: Ledger): Holdings {
  const { link } = traffic.events;
  const text = eventTexts(traffic);
  const hostOf = textReader(traffic, addressCodes(traffic));
  const hardware = {
    dhcp: ledger.source('hardware', 'DHCP'),
    arp: ledger.source('hardware', 'ARP'),
    nd: ledger.source('hardware', 'Neighbour discovery'),
    frame: ledger.source('hardware', 'Its frames'),
  };
  const name = ledger.source('names', 'DHCP', hostName);
  // A client names itself before it has an address, and the server's answer need not repeat the name.
  const nameOfMac = new Map<number, number>();
  for (let row = 0; row < link.count; row++)
    if (link.host_name[row]) nameOfMac.set(link.mac[row], link.host_name[row]);

  const holdings: Holdings = new Map();
  for (let row = 0; row < link.count; row++) {
    const [protocol, host, mac] = [text(link.protocol[row]), hostOf(link.address[row]), link.mac[row]];
    if (!host || !mac || (protocol === 'dhcp' && !holdsLease(text(link.action[row])))) continue;
    hardware[protocol as keyof typeof hardware]?.(host, mac, link.time[row]);
    if (protocol === 'dhcp') name(host, nameOfMac.get(mac) ?? 0, link.time[row]);
    // ARP does not count: a router, or a spoofer, answers for others.
    if (protocol === 'dhcp' || protocol === 'nd')
      holdings.set(mac, (holdings.get(mac) ?? new Set()).add(host));
  }
  return holdings;
}

const holdsLease = (action: string): boolean => ['request', 'ack', 'inform', 'release'].includes(action);

function noteLogins(traffic: Traffic, ledger: Ledger): void {
  const { login } = traffic.events;
  const { src, dst } = traffic.flows;
  const text = eventTexts(traffic);
  const names = {
    address: ledger.source('names', 'Kerberos', hostName),
    account: ledger.source('names', 'Kerberos', machineName),
    server: ledger.source('names', 'NTLM', hostName),
    client: ledger.source('names', 'NTLM', hostName),
    service: ledger.source('names', 'Tickets shown to it', (service) =>
      hostName(service.split('/')[1] ?? ''),
    ),
  };
  const accounts = new Map(
    ['Kerberos', 'NTLM', 'LDAP', 'IMAP', 'POP3', 'SMTP', 'HTTP', 'FTP', 'Telnet'].map((how) => [
      how.toLowerCase(),
      ledger.source('accounts', how, userName),
    ]),
  );
  const systems = new Map(
    ['NTLM', 'SSH'].map((how) => [how.toLowerCase(), ledger.source('systems', how, systemIn)]),
  );

  for (let row = 0; row < login.count; row++) {
    const [client, server, time] = [src[login.flow[row]], dst[login.flow[row]], login.time[row]];
    const protocol = text(login.protocol[row]);
    const isKerberos = protocol === 'kerberos';
    (isKerberos ? names.address : names.client)(client, login.workstation[row], time);
    names.server(server, login.server_name[row], time);
    systems.get(protocol)?.(client, login.client_software[row], time);
    systems.get(protocol)?.(server, login.server_software[row], time);
    if (text(login.result[row]) !== 'success') continue;
    accounts.get(protocol)?.(client, login.account[row], time);
    if (isKerberos) names.account(client, login.account[row], time);
    if (text(login.request[row]) === 'AP') names.service(server, login.service[row], time);
  }
}

function noteSoftware(traffic: Traffic, ledger: Ledger): void {
  const { http, mail, link, dns } = traffic.events;
  const { src } = traffic.flows;
  const hostOf = textReader(traffic, addressCodes(traffic));

  const registered = ledger.source('names', 'NetBIOS', hostName);
  const registration = findText(traffic.events.texts, 'REGISTER');
  for (let row = 0; row < dns.count; row++)
    if (dns.type[row] === registration) registered(hostOf(dns.answers[row]), dns.query[row], dns.time[row]);

  const greeting = ledger.source('names', 'Mail greeting', hostName);
  for (let row = 0; row < mail.count; row++)
    greeting(src[mail.flow[row]], mail.greeting[row], mail.time[row]);
  const agent = ledger.source('systems', 'User agent', systemIn);
  for (let row = 0; row < http.count; row++) agent(src[http.flow[row]], http.user_agent[row], http.time[row]);
  const vendor = ledger.source('systems', 'DHCP', (vendorClass) => systemIn(vendorClass) || vendorClass);
  for (let row = 0; row < link.count; row++)
    if (link.vendor[row]) vendor(hostOf(link.address[row]), link.vendor[row], link.time[row]);
}

export function readSources(traffic: Traffic): { ledger: Ledger; holdings: Holdings } {
  const ledger = new Ledger(traffic.events.texts);
  const holdings = noteAddresses(traffic, ledger);
  noteLogins(traffic, ledger);
  noteSoftware(traffic, ledger);
  return { ledger, holdings };
}
