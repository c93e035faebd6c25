import { PORT_TABLE, type PortEntry, type PortName, type PortUse } from '@shared/network/port-table';
import { ABSENT, ICMP, ICMP6, TCP, UDP } from '@shared/network/protocols';

/** A service is a protocol with its destination port, packed into a number below SERVICE_COUNT. */
const PORTS = 65536;
const PORTLESS = 2 * PORTS;
export const SERVICE_COUNT = PORTLESS + 257;

export function serviceOf(proto: number, port: number): number {
  if (port !== ABSENT && (proto === TCP || proto === UDP)) return proto === TCP ? port : PORTS + port;
  return PORTLESS + 1 + proto;
}

export function protoOf(service: number): number {
  return service < PORTS ? TCP : service < PORTLESS ? UDP : service - PORTLESS - 1;
}

export function portOf(service: number): number {
  return service < PORTLESS ? service % PORTS : ABSENT;
}

export function isIcmp(proto: number): boolean {
  return proto === ICMP || proto === ICMP6;
}

export const tcp = (...ports: number[]): number[] => ports.map((port) => serviceOf(TCP, port));
export const udp = (...ports: number[]): number[] => ports.map((port) => serviceOf(UDP, port));

const servicesOf = (entry: PortEntry): number[] => [
  ...tcp(...(entry.tcp ?? [])),
  ...udp(...(entry.udp ?? [])),
];

export function servicesNamed(...names: PortName[]): Set<number> {
  return new Set(names.flatMap((name) => servicesOf(PORT_TABLE[name])));
}

const ENTRIES = new Map(
  Object.values<PortEntry>(PORT_TABLE).flatMap((entry) =>
    servicesOf(entry).map((service) => [service, entry] as const),
  ),
);

function usedFor(use: PortUse): Set<number> {
  return new Set([...ENTRIES].filter(([, { uses }]) => uses.includes(use)).map(([service]) => service));
}

export const DNS = servicesNamed('dns');
export const WEB = usedFor('web');
export const ANY_WEB = servicesNamed('http', 'tls', 'other web', 'test web');
export const FILE_SHARING = usedFor('file sharing');
export const HOUSEKEEPING = usedFor('housekeeping');
export const REMOTE_LOGIN = usedFor('remote login');
export const PROGRAM_LOGIN = usedFor('program login');
export const ADMINISTRATION = usedFor('administration');
export const DESKTOP = usedFor('desktop');
const INSIDE_ONLY = usedFor('inside only');
/** With ping, GRE and IPsec, which have no ports. */
const EVERYDAY = new Set([
  ...usedFor('everyday'),
  ...[ICMP, ICMP6, 47, 50].map((proto) => serviceOf(proto, ABSENT)),
]);

/** Servers commonly listen here. The peers of a swarm use any port, their usual ones too. */
export function isKnown(service: number): boolean {
  return EVERYDAY.has(service) || (ENTRIES.has(service) && !FILE_SHARING.has(service));
}

export const mostRequestBytes = (service: number): number => ENTRIES.get(service)?.requestBytes ?? Infinity;

/** It stands for all ports of a protocol at once, because the input does not say which was used. */
export function lacksPort(service: number): boolean {
  const proto = protoOf(service);
  return portOf(service) === ABSENT && (proto === TCP || proto === UDP || proto === ABSENT);
}

export type PortKind = 'usual' | 'everyday' | 'unlisted' | 'inside only';

/** What a service is on the way out to the Internet. */
export function kindOfPort(service: number): PortKind {
  if (lacksPort(service) || WEB.has(service)) return 'usual';
  if (EVERYDAY.has(service) || HOUSEKEEPING.has(service)) return 'everyday';
  return INSIDE_ONLY.has(service) ? 'inside only' : 'unlisted';
}
