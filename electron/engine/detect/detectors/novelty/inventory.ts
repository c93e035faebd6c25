import type { NoveltyKind } from '@shared/case/baselines';
import { formatAddress, networkContains, networks, type AddressWords } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { addressWords } from '../../../traffic/address-book';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { SIDE } from '../../../traffic/sides';
import { textAt } from '../../../traffic/text-dictionary';
import { serviceWords } from '../../kit/words';

/** Who and what took part in earlier traffic. */
export interface Inventory {
  /** Four words for each inside host and outside address. */
  addresses: Int32Array;
  /** Pairs of a place in `addresses`, or OUTSIDE, and a service that was given there. */
  services: Int32Array;
  /** Registered domains. The first release kept neither these nor the addresses that called in. */
  domains?: string[];
}

/** What the baseline has and the traffic lacks. */
export interface Gone {
  count: number;
  items: { kind: 'hosts' | 'services'; label: string }[];
}

/** In place of a server: some host outside. */
const OUTSIDE = -1;
const MOST_GONE = 500;

/** `code` is that of an address or, for domains, of a party; `service` is as from `serviceOf`. Each is 0 where it does not apply. */
type Visitor = (kind: NoveltyKind, behaviour: number, code: number, service: number) => void;

/** Visits what each behaviour shows to exist. An address that was only probed, or that only sent strays, does not. */
export function visitMembers({ census, sides, behaviours, parties, traffic }: Scene, visit: Visitor): void {
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    const [src, dst, service] = [census.src[behaviour], census.dst[behaviour], census.service[behaviour]];
    const [from, to] = [sides[src], sides[dst]];
    const isStray =
      census.served[behaviour] + census.failed[behaviour] === 0 && census.dstPackets[behaviour] === 0;
    if (to !== SIDE.group && (isStray || census.role[behaviour] === ROLE.reply)) continue;
    if (from === SIDE.inside) visit('hosts', behaviour, src, 0);
    if (to === SIDE.group || from === SIDE.group) continue;
    if (from === SIDE.inside && census.party[behaviour] !== 0)
      visit('domains', behaviour, parties.domain[census.party[behaviour]], 0);
    if (to === SIDE.inside && census.served[behaviour] > 0 && census.dstPackets[behaviour] > 0) {
      visit('hosts', behaviour, dst, 0);
      if (traffic.provides.ports) visit('services', behaviour, dst, service);
      if (from === SIDE.outside) visit('visitors', behaviour, src, 0);
    } else if (from === SIDE.inside && to === SIDE.outside) {
      visit('peers', behaviour, dst, 0);
      if (traffic.provides.ports) visit('ports', behaviour, 0, service);
    }
  }
}

/** An inventory that can be asked and added to, in the codes of one scene. */
export class InventoryIndex {
  private readonly addresses = new KeyIndex();
  private readonly services = new KeyIndex();
  private readonly domains: Set<string>;
  private readonly isOfFirstRelease: boolean;

  constructor(
    private readonly scene: Scene,
    { addresses, services, domains }: Inventory = { addresses: new Int32Array(), services: new Int32Array() },
  ) {
    for (let at = 0; at < addresses.length; at += 4)
      this.addresses.add(addresses[at], addresses[at + 1], addresses[at + 2], addresses[at + 3]);
    for (let at = 0; at < services.length; at += 2) this.services.add(services[at], services[at + 1]);
    this.domains = new Set(domains);
    this.isOfFirstRelease = !domains;
  }

  /** Whether its lacking such a thing means anything. */
  tellsOf(kind: NoveltyKind): boolean {
    return kind === 'domains' ? this.domains.size > 0 : kind !== 'visitors' || !this.isOfFirstRelease;
  }

  has(kind: NoveltyKind, code: number, service: number): boolean {
    if (kind === 'domains') return this.domains.has(textAt(this.scene.parties.names, code));
    if (kind === 'ports') return this.services.find(OUTSIDE, service) >= 0;
    const place = this.addresses.find(...addressWords(this.scene.traffic.addresses, code));
    return place >= 0 && (kind !== 'services' || this.services.find(place, service) >= 0);
  }

  add(kind: NoveltyKind, code: number, service: number): void {
    if (kind === 'domains') return void this.domains.add(textAt(this.scene.parties.names, code));
    const place =
      kind === 'ports' ? OUTSIDE : this.addresses.add(...addressWords(this.scene.traffic.addresses, code));
    if (kind === 'ports' || kind === 'services') this.services.add(place, service);
  }

  /** Its inside hosts that `present` lacks, and the services that it lacks of hosts that it has. */
  goneFrom(present: InventoryIndex): Gone {
    const home = networks(...this.scene.homeNetworks);
    const wordsAt = (place: number): AddressWords =>
      Array.from(
        this.addresses.words.subarray(4 * place, 4 * place + 4),
        (word) => word >>> 0,
      ) as unknown as AddressWords;
    const items: Gone['items'] = [];
    for (let place = 0; place < this.addresses.size; place++) {
      const words = wordsAt(place);
      if (present.addresses.find(...words) < 0 && home.some((block) => networkContains(block, words)))
        items.push({ kind: 'hosts', label: formatAddress(words) });
    }
    for (let at = 0; at < this.services.size && this.scene.traffic.provides.ports; at++) {
      const [place, service] = this.services.words.subarray(4 * at, 4 * at + 2);
      const now = place === OUTSIDE ? -1 : present.addresses.find(...wordsAt(place));
      if (now >= 0 && present.services.find(now, service) < 0)
        items.push({ kind: 'services', label: `${formatAddress(wordsAt(place))} ${serviceWords(service)}` });
    }
    return { count: items.length, items: items.slice(0, MOST_GONE) };
  }

  get inventory(): Inventory {
    return {
      addresses: this.addresses.words.slice(0, 4 * this.addresses.size),
      services: this.services.words.subarray(0, 4 * this.services.size).filter((_, at) => at % 4 < 2),
      domains: [...this.domains],
    };
  }
}
