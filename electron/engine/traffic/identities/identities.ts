import type { Aspect, Identity, Known, Role } from '@shared/traffic/identity';
import { derived } from '../../base/derived';
import { addressText } from '../address-book';
import { findText, textAt } from '../text-dictionary';
import type { Traffic } from '../traffic';
import { mergeKnown, type Ledger } from './ledger';
import { hasRole, rolesOf } from './roles';
import { readSources } from './sources';

const MOST_LISTED = 12;

/** Who the hosts are, by address code. */
export class Identities {
  private readonly ledger: Ledger;
  /** Of each host whose address only one machine ever held, all the addresses of that machine. */
  private readonly machines = new Map<number, Set<number>>();
  private readonly proxyNames = new Map<number, string[]>();
  private givenNames?: Map<number, number[]>;

  constructor(private readonly traffic: Traffic) {
    const { ledger, holdings } = readSources(traffic);
    this.ledger = ledger;
    const handedOn = new Set<number>();
    for (const hosts of holdings.values()) {
      if (hosts.size > MOST_LISTED) continue;
      for (const host of hosts) {
        if (this.machines.has(host)) handedOn.add(host);
        this.machines.set(host, hosts);
      }
    }
    for (const host of handedOn) this.machines.delete(host);
  }

  /** For single look-ups: it scans the DNS table. */
  of(host: number): Identity {
    const listed = (aspect: Aspect, more: Known[] = []): Known[] =>
      mergeKnown([...this.known(host, aspect), ...more]).slice(0, MOST_LISTED);
    return {
      names: listed(
        'names',
        this.namesGiven(host).map((name) => this.traced(name)),
      ),
      hardware: listed('hardware'),
      accounts: listed('accounts'),
      systems: listed('systems'),
      roles: rolesOf(this.traffic, host),
      otherAddresses: this.twins(host).map((twin) => ({
        ...this.ledger.known(twin, 'hardware')[0],
        value: addressText(this.traffic.addresses, twin),
      })),
    };
  }

  /** What the host calls itself, or else what others call it; empty if there is neither. */
  nameOf(host: number): string {
    return this.known(host, 'names')[0]?.value ?? this.namesGiven(host)[0] ?? '';
  }

  userOf(host: number): string {
    return this.known(host, 'accounts')[0]?.value ?? '';
  }

  hasRole(host: number, role: Role): boolean {
    return hasRole(this.traffic, host, role);
  }

  /** A new lease is the same host, so it keeps what was learned under the other. */
  known(host: number, aspect: Aspect): Known[] {
    const twins = aspect === 'hardware' ? [] : this.twins(host).filter((twin) => this.machines.has(twin));
    return [host, ...twins].flatMap((each) => this.ledger.known(each, aspect));
  }

  private twins(host: number): number[] {
    return [...(this.machines.get(host) ?? [])].filter((twin) => twin !== host);
  }

  private namesGiven(host: number): string[] {
    // Its clients send a proxy the names of others.
    if (this.hasRole(host, 'proxy')) return this.namesInDns(host);
    const { hostNames, texts } = this.traffic;
    if (!this.givenNames) {
      const names = (this.givenNames = new Map<number, number[]>());
      hostNames.address.forEach((address, at) => {
        if (!names.get(address)?.push(hostNames.name[at])) names.set(address, [hostNames.name[at]]);
      });
    }
    return (this.givenNames.get(host) ?? []).slice(0, MOST_LISTED).map((name) => textAt(texts, name));
  }

  private namesInDns(host: number): string[] {
    const { dns, texts } = this.traffic.events;
    const known = this.proxyNames.get(host);
    if (known) return known;
    const answer = findText(texts, addressText(this.traffic.addresses, host));
    const queries = [...new Set(dns.query.filter((_, row) => dns.answers[row] === answer))];
    const names = queries.slice(0, MOST_LISTED).map((query) => textAt(texts, query));
    this.proxyNames.set(host, names);
    return names;
  }

  /** With the times at which it was looked up, if it was. */
  private traced(name: string): Known {
    const { dns, texts } = this.traffic.events;
    const code = findText(texts, name);
    const [first, last] = [dns.query.indexOf(code), dns.query.lastIndexOf(code)];
    if (first < 0) return { value: name, how: 'Named in its traffic' };
    return { value: name, how: 'DNS', first: dns.time[first], last: dns.time[last] };
  }
}

export const identitiesOf = derived((traffic: Traffic) => new Identities(traffic));
