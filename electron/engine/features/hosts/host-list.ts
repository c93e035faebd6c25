import type { HostRow, HostScope, Top } from '@shared/api/hosts';
import type { Annotation } from '@shared/case/casework';
import { networkContains, parseNetwork } from '@shared/network/addresses';
import { heaviest, mapTop } from '../../base/columns/heaviest';
import { addressText, addressWords, NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import { textAt } from '../../traffic/text-dictionary';
import { directoryOf, Volumes } from './directory';

const HOSTS_LISTED = 2000;
/** Above any count of flows, so that hosts with flagged flows come first. */
const FLAGGED_WEIGHT = 2 ** 32;

/** The hosts of some flows. */
export class HostList {
  private readonly volumes: Volumes;
  private readonly peers: Uint32Array;
  private readonly nameOf: Uint32Array;

  constructor(
    private readonly scene: Scene,
    ranks: Uint16Array,
    selected: Uint32Array,
  ) {
    const { flows, addresses } = scene.traffic;
    const { pairOf, pairs, nameOf } = directoryOf(scene);
    const conversationOf = scene.conversations.of;
    const isSeen = new Uint8Array(pairs);
    const [volumes, peers] = [new Volumes(addresses.count, flows, ranks), new Uint32Array(addresses.count)];
    for (let at = 0; at < selected.length; at++) {
      const flow = selected[at];
      const [src, dst, pair] = [flows.src[flow], flows.dst[flow], pairOf[conversationOf[flow]]];
      const isNew = 1 - isSeen[pair];
      isSeen[pair] = 1;
      volumes.add(src, flow, true);
      peers[src] += isNew;
      if (dst === src) continue;
      volumes.add(dst, flow, false);
      peers[dst] += isNew;
    }
    [this.volumes, this.peers, this.nameOf] = [volumes, peers, nameOf];
  }

  top(scope: HostScope, search: string, annotations: Annotation[]): Top<HostRow> {
    const [isWanted, { flows, flagged, size }] = [this.matcher(scope, search, annotations), this.volumes];
    const weightOf = (code: number): number =>
      isWanted(code) ? flagged[code] * FLAGGED_WEIGHT + flows[code] : 0;
    return mapTop(heaviest(size, weightOf, HOSTS_LISTED), (code) => this.row(code));
  }

  *all(scope: HostScope, search: string, annotations: Annotation[]): Generator<HostRow> {
    const isWanted = this.matcher(scope, search, annotations);
    for (let code = 0; code < this.volumes.size; code++) if (isWanted(code)) yield this.row(code);
  }

  private row(code: number): HostRow {
    const { traffic, inside } = this.scene;
    return {
      address: addressText(traffic.addresses, code),
      name: textAt(traffic.texts, this.nameOf[code]),
      isInside: inside[code] === 1,
      peers: this.peers[code],
      ...this.volumes.of(code),
    };
  }

  private matcher(scope: HostScope, search: string, annotations: Annotation[]): (code: number) => boolean {
    const { traffic, inside } = this.scene;
    const text = search.trim().toLowerCase();
    const block = text.includes('/') && parseNetwork(text);
    const namesGiven = annotations.filter(
      ({ kind, name }) => kind === 'host' && name?.toLowerCase().includes(text),
    );
    const isFound = (code: number): boolean => {
      if (block) return networkContains(block, addressWords(traffic.addresses, code));
      const [address, name] = [addressText(traffic.addresses, code), this.nameOf[code]];
      if (address.includes(text) || namesGiven.some(({ key }) => key === address)) return true;
      return name !== 0 && textAt(traffic.texts, name).toLowerCase().includes(text);
    };
    return (code) =>
      code !== NO_ADDRESS &&
      this.volumes.flows[code] > 0 &&
      (scope === 'all' || (inside[code] === 1) === (scope === 'inside')) &&
      (text === '' || isFound(code));
  }
}
