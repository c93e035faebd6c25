import type { HostRow, HostScope } from '@shared/api/hosts';
import { networkContains, parseNetwork } from '@shared/network/addresses';
import { summing } from '../../base/columns/tally';
import { derived } from '../../base/derived';
import { addressText, addressWords, NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import { SIDE } from '../../traffic/sides';
import type { Analysis } from '../kit/analysis';
import type { Listing } from '../kit/listing';
import { directoryOf, Volumes, type HostColumns } from './directory';

/** Above any count of flows, so that hosts with flagged flows come first. */
const FLAGGED_WEIGHT = 2 ** 32;

const hostCounter = derived((scene: Scene, ranks: Uint16Array) => {
  const { flows, addresses } = scene.traffic;
  const { pairOf, pairs } = directoryOf(scene);
  const conversationOf = scene.conversations.of;
  const { src: sources, dst: destinations } = flows;
  return summing({
    rows: flows.count,
    empty: () => ({
      volumes: new Volumes(addresses.count, flows, ranks),
      peers: new Uint32Array(addresses.count),
      ofPair: new Uint32Array(pairs),
    }),
    copy: ({ volumes, peers, ofPair }) => ({
      volumes: volumes.copy(),
      peers: peers.slice(),
      ofPair: ofPair.slice(),
    }),
    add({ volumes, peers, ofPair }, selected, sign) {
      for (let at = 0; at < selected.length; at++) {
        const flow = selected[at];
        const src = sources[flow];
        const dst = destinations[flow];
        const pair = pairOf[conversationOf[flow]];
        const before = ofPair[pair];
        ofPair[pair] += sign;
        const gained = before === 0 || ofPair[pair] === 0 ? sign : 0;
        volumes.add(src, flow, true, sign);
        peers[src] += gained;
        if (dst === src) continue;
        volumes.add(dst, flow, false, sign);
        peers[dst] += gained;
      }
    },
  });
});

const countHosts = derived((scene: Scene, ranks: Uint16Array, selected: Uint32Array) =>
  hostCounter(scene, ranks)(selected),
);

/** A group is no host, so it is listed only in its own scope, or when it is searched for. */
function matcher(
  scene: Scene,
  hosts: HostColumns,
  scope: HostScope,
  search: string,
): (code: number) => boolean {
  const { addresses } = scene.traffic;
  const text = search.trim().toLowerCase();
  const block = text.includes('/') && parseNetwork(text);
  const isInScope = (side: number): boolean =>
    scope === 'all' ? side !== SIDE.group || text !== '' : side === SIDE[scope];
  const isFound = (code: number): boolean =>
    block
      ? networkContains(block, addressWords(addresses, code))
      : addressText(addresses, code).includes(text) ||
        hosts.namesOf(code).some((name) => name.toLowerCase().includes(text));
  return (code) => code !== NO_ADDRESS && isInScope(scene.sides[code]) && (text === '' || isFound(code));
}

/** The hosts of some flows. */
export function hostList(
  { scene, ranks }: Analysis,
  hosts: HostColumns,
  selected: Uint32Array,
  scope: HostScope,
  search: string,
): Listing<HostRow> {
  const { volumes, peers } = countHosts(scene, ranks, selected);
  const { flows, flagged } = volumes;
  const isWanted = matcher(scene, hosts, scope, search);
  return {
    size: volumes.size,
    weight: (code) => (flows[code] > 0 && isWanted(code) ? flagged[code] * FLAGGED_WEIGHT + flows[code] : 0),
    row: (code) => ({ ...hosts.of(code), peers: peers[code], ...volumes.of(code) }),
    numbers: { ...volumes.columns, ...hosts.numbers, peers: (code) => peers[code] },
    texts: hosts.texts,
  };
}
