import type { Dice } from './dice';
import { hostAt, type Host } from './frames';
import { dnsExchange } from './messages';
import { HOUR, type Wire } from './wire';

export interface NamedHost extends Host {
  name: string;
}

const server = (name: string, address: string): NamedHost => ({
  ...hostAt(address),
  name: `${name}.office.example`,
});

export const GATEWAY = server('gateway', '10.20.0.1');
/** Serves DNS, DHCP and NTP. */
export const RESOLVER = server('ns', '10.20.0.53');
export const DOMAIN_CONTROLLER = server('dc', '10.20.0.5');
/** The sales team browses through it. */
export const PROXY = server('proxy', '10.20.0.8');
export const FILES = server('files', '10.20.0.10');
export const PRINTER = server('printer', '10.20.0.30');
export const WIKI = server('wiki', 'fd20:0:0:1::10');
/** These three are reached from outside, through the gateway. */
export const MAIL = server('mail', '10.20.1.25');
export const FTP = server('ftp', '10.20.1.21');
export const SHOP = { ...hostAt('10.20.1.80'), name: 'shop.example.com' };

export interface Workstation extends NamedHost {
  team: string;
  account: string;
}

const TEAMS = Object.entries({ sales: 'seller', finance: 'accountant', design: 'designer' });

export const WORKSTATIONS: Workstation[] = TEAMS.flatMap(([team, role], index) =>
  Array.from({ length: 12 }, (_, desk) => ({
    ...hostAt(`10.20.${7 + index}.${101 + desk}`),
    name: `${team}-${String(desk + 1).padStart(2, '0')}`,
    team,
    account: `${role}${desk + 1}`,
  })),
);

export function outsideHost(address: string, name = ''): NamedHost {
  return { ...hostAt(address, GATEWAY.mac), name };
}

/** First octets that hold no private, reserved or documentation block. */
const PUBLIC_OCTETS = Array.from({ length: 223 }, (_, index) => index + 1).filter(
  (octet) => ![10, 100, 127, 169, 172, 192, 198, 203].includes(octet),
);

/** One who does no harm. A public address gives the world map something to show. */
export function stranger(dice: Dice, name = ''): NamedHost {
  const octets = [dice.pick(PUBLIC_OCTETS), dice.whole(0, 255), dice.whole(0, 255), dice.whole(1, 254)];
  return outsideHost(octets.join('.'), name);
}

const DOCUMENTATION_BLOCKS = ['192.0.2', '198.51.100', '203.0.113'];

/** Up to 522 hosts in the blocks of RFC 5737. They leave the addresses up to .80 to the incidents. */
export function scanner(number: number): NamedHost {
  return outsideHost(`${DOCUMENTATION_BLOCKS[number % 3]}.${81 + Math.floor(number / 3)}`);
}

/** How busy people are in each hour of the day. */
const RHYTHM = [1, 1, 1, 1, 1, 1, 2, 4, 7, 10, 10, 9, 5, 7, 10, 9, 8, 6, 4, 4, 4, 3, 2, 1];

export function busyMoment(dice: Dice, from = 0, to = 23.95 * HOUR): number {
  for (;;) {
    const time = dice.between(from, to);
    if (dice.chance(RHYTHM[Math.floor(time / HOUR)] / 10)) return time;
  }
}

/** Asks the resolver for a host's address. Returns when the answer came. */
export function lookUp(wire: Wire, time: number, client: Host, { name, bytes }: NamedHost): number {
  const exchange = dnsExchange(wire.dice, name, bytes.length === 4 ? 'A' : 'AAAA', bytes);
  return wire.udp({ time, client, server: RESOLVER, port: 53 }, ...exchange) + 0.001;
}
