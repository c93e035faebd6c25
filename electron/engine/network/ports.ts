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
export const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, step) => first + step);

export const DNS = new Set([...udp(53), ...tcp(53)]);
export const WEB = new Set([...tcp(80, 443), ...udp(443)]);
export const IRC = tcp(194, ...range(6660, 6669), 6697);
export const FILE_SHARING = new Set(
  [...range(6881, 6889), 6969, 4662, 4672, 6346, 51413].flatMap((port) => [...tcp(port), ...udp(port)]),
);

/** Naming, time, addressing, discovery and monitoring: periodic by design, and often unanswered. */
export const HOUSEKEEPING = new Set([
  ...DNS,
  ...udp(67, 68, 123, 137, 138, 161, 162, 514, 546, 547, 1900, 2055, 3544, 3702, 5351, 5353, 5355, 6343),
  ...tcp(113, 853, 7680),
]);

/** Where a password opens a shell or a desktop. */
export const REMOTE_LOGIN = new Set(tcp(22, 23, 512, 513, 514, 2222, 2323, 3389, 5900, 5901));
/** Where programs log in all day, so that many short sessions are usual between inside hosts. */
export const PROGRAM_LOGIN = new Set(tcp(21, 110, 139, 143, 445, 993, 995, 1433, 1521, 3306, 5432, 6379));
export const ADMINISTRATION = new Set([...REMOTE_LOGIN, ...tcp(135, 139, 445, 5985, 5986)]);

/** Mail, push, calls, VPNs and the like, which ordinary hosts reach across the Internet. */
const EVERYDAY = new Set([
  ...tcp(21, 22, 25, 43, 110, 143, 465, 587, 993, 995, 1194, 1723, 1883, 1935, 3478, 4070, 5060, 5061),
  ...tcp(5222, 5223, 5228, 5938, 8080, 8443, 8883),
  ...udp(500, 1194, 1701, ...range(3478, 3481), 4500, 5060, 8801, ...range(19302, 19309), 41641, 51820),
  ...[ICMP, ICMP6, 47, 50].map((proto) => serviceOf(proto, ABSENT)),
]);

/** Services that have little business crossing a border. */
const OUT_OF_PLACE = new Set([...tcp(23, 135, 139, 445, 512, 513, 514, 2323), ...udp(69), ...IRC]);

/** Directory, printing, storage, casting, monitoring and control protocols of a local network. */
const LOCAL = new Set([
  ...ADMINISTRATION,
  ...PROGRAM_LOGIN,
  ...tcp(88, 102, 111, 389, 502, 515, 548, 631, 636, 2049, 3128, 3268, 4840, 5357, 8008, 8009),
  ...tcp(9100, 10050, 10051, 20000, 44818),
  ...udp(88, 111, 389, 1812, 1813, 2049, 47808),
]);

export function isKnown(service: number): boolean {
  return (
    WEB.has(service) ||
    HOUSEKEEPING.has(service) ||
    EVERYDAY.has(service) ||
    LOCAL.has(service) ||
    OUT_OF_PLACE.has(service)
  );
}

export const UNLISTED_BITS = 6;

/** It stands for all ports of a protocol at once, because the input does not say which was used. */
export function lacksPort(service: number): boolean {
  const proto = protoOf(service);
  return portOf(service) === ABSENT && (proto === TCP || proto === UDP || proto === ABSENT);
}

/** How surprising a service is on any network, before this one has been seen. */
export function priorBits(service: number, outbound: boolean): number {
  if (lacksPort(service) || WEB.has(service) || HOUSEKEEPING.has(service)) return 0;
  if (!outbound) return isKnown(service) ? 0 : UNLISTED_BITS / 2;
  return EVERYDAY.has(service) ? 2 : OUT_OF_PLACE.has(service) ? 10 : UNLISTED_BITS;
}
