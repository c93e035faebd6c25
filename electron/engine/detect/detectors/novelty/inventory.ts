import type { NoveltyKind } from '@shared/case/baselines';
import { networks } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import { addressWords, markNetworks } from '../../../traffic/address-book';
import type { Scene } from '../../../traffic/behaviours/scene';

/** Who and what took part in earlier traffic. */
export interface Inventory {
  /** Four words for each inside host and outside peer. */
  addresses: Int32Array;
  /** Pairs of a place in `addresses`, or OUTSIDE, and a service that was given there. */
  services: Int32Array;
}

/** In place of a server: some host outside. */
const OUTSIDE = -1;
const NO_ONE_HOST = networks('0.0.0.0/32', '224.0.0.0/3', '::/128', 'ff00::/8');

/** `address` is a code, and `service` as from `serviceOf`; each is 0 where it does not apply. */
type Visitor = (kind: NoveltyKind, behaviour: number, address: number, service: number) => void;

/** Visits what each behaviour shows to exist. An address that was only probed does not. */
export function visitMembers({ census, inside, behaviours, traffic }: Scene, visit: Visitor): void {
  const isGroup = markNetworks(traffic.addresses, NO_ONE_HOST);
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    const [src, dst, service] = [census.src[behaviour], census.dst[behaviour], census.service[behaviour]];
    if (inside[src]) visit('hosts', behaviour, src, 0);
    if (isGroup[dst] || isGroup[src]) continue;
    const served = census.served[behaviour] > 0 && census.dstPackets[behaviour] > 0;
    if (inside[dst] && served) {
      visit('hosts', behaviour, dst, 0);
      if (traffic.provides.ports) visit('services', behaviour, dst, service);
    } else if (inside[src] && !inside[dst]) {
      visit('peers', behaviour, dst, 0);
      if (traffic.provides.ports) visit('ports', behaviour, 0, service);
    }
  }
}

/** An inventory that can be asked and added to, in the address codes of one scene. */
export class InventoryIndex {
  private readonly addresses = new KeyIndex();
  private readonly services = new KeyIndex();

  constructor(
    private readonly scene: Scene,
    { addresses, services }: Inventory = { addresses: new Int32Array(), services: new Int32Array() },
  ) {
    for (let at = 0; at < addresses.length; at += 4)
      this.addresses.add(addresses[at], addresses[at + 1], addresses[at + 2], addresses[at + 3]);
    for (let at = 0; at < services.length; at += 2) this.services.add(services[at], services[at + 1]);
  }

  has(kind: NoveltyKind, address: number, service: number): boolean {
    if (kind === 'ports') return this.services.find(OUTSIDE, service) >= 0;
    const place = this.addresses.find(...addressWords(this.scene.traffic.addresses, address));
    return place >= 0 && (kind !== 'services' || this.services.find(place, service) >= 0);
  }

  add(kind: NoveltyKind, address: number, service: number): void {
    const place =
      kind === 'ports' ? OUTSIDE : this.addresses.add(...addressWords(this.scene.traffic.addresses, address));
    if (kind === 'ports' || kind === 'services') this.services.add(place, service);
  }

  get inventory(): Inventory {
    return {
      addresses: this.addresses.words.slice(0, 4 * this.addresses.size),
      services: this.services.words.subarray(0, 4 * this.services.size).filter((_, at) => at % 4 < 2),
    };
  }
}
