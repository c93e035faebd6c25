import { getDomain } from 'tldts';

/** Names that never leave a network (RFC 6762, RFC 8375, and what routers hand out), and reverse look-ups. */
const LOCAL = /\.(?:arpa|local|lan|home|internal|intranet|localdomain|localhost|corp)$/;

/** The part of a name that somebody registered or rented: example.co.uk, or one customer's name in a cloud. */
export function domainOf(name: string): string {
  return getDomain(name, { allowPrivateDomains: true, extractHostname: false }) ?? name;
}

export const isLocalName = (name: string): boolean => !name.includes('.') || LOCAL.test(name);

/** No domain ends in a digit or holds a colon. */
export const isAddressText = (name: string): boolean => /\d$|:/.test(name);

/** One customer's name under a domain that a cloud or a hoster has registered. */
export const isRented = (domain: string): boolean => getDomain(domain, { extractHostname: false }) !== domain;
