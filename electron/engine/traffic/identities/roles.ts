import { ROLES, type Known, type Role } from '@shared/traffic/identity';
import { derived } from '../../base/derived';
import { serviceOf, tcp, udp } from '../../network/ports';
import { isMachineAccount } from '../../network/windows-codes';
import { addressCodes, eventTexts, textReader } from '../events/readers';
import { hasFailed } from '../flow-table';
import type { Traffic } from '../traffic';

/** For inputs without events: what a host must be, if it holds a dialogue on one of these ports. */
const SERVED: [services: number[], role: Role, how: string][] = [
  [[...tcp(88), ...udp(88)], 'controller', 'Answers on the Kerberos port'],
  [udp(53), 'resolver', 'Answers on the DNS port'],
  [tcp(3128), 'proxy', 'Answers on a proxy’s port'],
  [tcp(25), 'mail server', 'Answers on the SMTP port'],
  [tcp(515, 9100), 'printer', 'Answers on a printing port'],
];
const ROLE_OF_SERVICE = new Map(
  SERVED.flatMap(([services, ...role]) => services.map((service) => [service, role])),
);
/** A scan's handshake has fewer. */
const DIALOGUE_PACKETS = 3;
const FIRST_UDP_SERVICE = udp(0)[0];

type Give = (host: number, role: Role, how: string, time: number) => void;

function fromWindows(traffic: Traffic, give: Give): void {
  const { login, rpc, smb } = traffic.events;
  const { src, dst } = traffic.flows;
  const text = eventTexts(traffic);
  const isUser = textReader(traffic, (account) => account !== '' && !isMachineAccount(account));
  for (let row = 0; row < login.count; row++) {
    const [flow, time, request] = [login.flow[row], login.time[row], text(login.request[row])];
    if ((request !== 'AS' && request !== 'TGS') || !(login.result[row] || login.error[row])) continue;
    give(dst[flow], 'controller', 'Issues Kerberos tickets', time);
    if (request === 'AS' && text(login.result[row]) === 'success' && isUser(login.account[row]))
      give(src[flow], 'workstation', 'A user logs on at it', time);
  }
  for (let row = 0; row < rpc.count; row++)
    if (text(rpc.interface_name[row]) === 'netlogon')
      give(dst[rpc.flow[row]], 'controller', 'Serves Netlogon', rpc.time[row]);
  const shareName = textReader(traffic, (share) => share.slice(share.lastIndexOf('\\') + 1).toLowerCase());
  for (let row = 0; row < smb.count; row++) {
    if (text(smb.action[row]) !== 'connect' || !['', 'SUCCESS'].includes(text(smb.status[row]))) continue;
    const [server, share, time] = [dst[smb.flow[row]], shareName(smb.share[row]), smb.time[row]];
    if (share === 'sysvol' || share === 'netlogon')
      give(server, 'controller', 'Shares the domain’s policies', time);
    else if (share && !share.endsWith('$')) give(server, 'file server', 'Shares files', time);
  }
}

function fromOtherEvents(traffic: Traffic, give: Give): void {
  const { link, http, industrial } = traffic.events;
  const { src, dst } = traffic.flows;
  const text = eventTexts(traffic);
  const hostOf = textReader(traffic, addressCodes(traffic));
  for (let row = 0; row < link.count; row++) {
    const [action, time] = [text(link.action[row]), link.time[row]];
    if (action === 'router') give(hostOf(link.address[row]), 'gateway', 'Advertises IPv6 routes', time);
    if (action !== 'ack') continue;
    give(hostOf(link.target[row]), 'DHCP server', 'Gives out leases', time);
    give(hostOf(link.gateway[row]), 'gateway', 'Named by DHCP', time);
  }
  const isBrowser = textReader(traffic, (agent) =>
    /^Mozilla\/.*(Windows NT|Macintosh|X11).*(Firefox|Safari)\//.test(agent),
  );
  for (let row = 0; row < http.count; row++) {
    const [flow, time] = [http.flow[row], http.time[row]];
    if (http.status[row] === 200 && text(http.method[row]) === 'CONNECT')
      give(dst[flow], 'proxy', 'Grants CONNECT', time);
    if (isBrowser(http.user_agent[row])) give(src[flow], 'workstation', 'Runs a desktop browser', time);
  }
  for (let row = 0; row < industrial.count; row++) {
    give(dst[industrial.flow[row]], 'industrial device', 'Is polled', industrial.time[row]);
    give(src[industrial.flow[row]], 'industrial master', 'Polls devices', industrial.time[row]);
  }
}

function fromFlows({ flows, provides }: Traffic, give: Give): void {
  for (let flow = 0; flow < flows.count; flow++) {
    const service = serviceOf(flows.proto[flow], flows.dport[flow]);
    const served = ROLE_OF_SERVICE.get(service);
    if (!served || hasFailed(flows, flow)) continue;
    if (flows.dstPackets[flow] >= (service < FIRST_UDP_SERVICE ? DIALOGUE_PACKETS : 1))
      give(flows.dst[flow], served[0], served[1], provides.times ? flows.start[flow] : NaN);
  }
}

/** By address code, what each host is seen to do for others. */
const rolesByHost = derived((traffic: Traffic): Map<number, Partial<Record<Role, Known>>> => {
  const hosts = new Map<number, Partial<Record<Role, Known>>>();
  const give: Give = (host, role, how, time) => {
    if (!host) return;
    let roles = hosts.get(host);
    if (!roles) hosts.set(host, (roles = {}));
    const known = (roles[role] ??= { value: role, how, first: Number.isNaN(time) ? undefined : time });
    if (known.how === how && !Number.isNaN(time)) known.last = time;
  };
  fromWindows(traffic, give);
  fromOtherEvents(traffic, give);
  fromFlows(traffic, give);
  return hosts;
});

export const hasRole = (traffic: Traffic, host: number, role: Role): boolean =>
  rolesByHost(traffic).get(host)?.[role] !== undefined;

export function rolesOf(traffic: Traffic, host: number): Known[] {
  const roles = rolesByHost(traffic).get(host) ?? {};
  // People log on at servers too, and a proxy passes on its clients' user agents.
  const isServer = roles.controller ?? roles.proxy ?? roles.gateway;
  return ROLES.flatMap((role) => (role === 'workstation' && isServer ? [] : (roles[role] ?? [])));
}
