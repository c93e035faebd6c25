/** One thing that is known of a host. */
export interface Known {
  value: string;
  /** Where it was seen: "DHCP", "Kerberos". */
  how: string;
  /** When, if the input says. */
  first?: number;
  last?: number;
}

/** What traffic says of a host, most of it in the host's own words. Each list has its best first. */
export interface Identity {
  names: Known[];
  hardware: Known[];
  /** Of people and services, not of the machine itself. */
  accounts: Known[];
  systems: Known[];
  roles: Known[];
  /** The same machine under another lease, or in IPv6. */
  otherAddresses: Known[];
}

export type Aspect = keyof Identity;

/** The most telling first. */
export const ROLES = [
  'controller',
  'gateway',
  'proxy',
  'resolver',
  'DHCP server',
  'mail server',
  'printer',
  'industrial device',
  'industrial master',
  'file server',
  'workstation',
] as const;

export type Role = (typeof ROLES)[number];
