import type { HostFacts, Side, Volume } from '@shared/api/hosts';
import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import { addressText, addressWords, findAddress, NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowTable } from '../../traffic/flow-table';
import { identitiesOf } from '../../traffic/identities/identities';
import { hasRole } from '../../traffic/identities/roles';
import { SIDE } from '../../traffic/sides';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import type { Analysis } from '../kit/analysis';
import type { Listing } from '../kit/listing';

/** What holds of each host whatever the filter. */
interface Directory {
  /** Per address code, the text code of its first name, or 0. */
  nameOf: Uint32Array;
  /** Per address code, how many hosts it exchanged flows with. */
  peersOf: Uint32Array;
  /** Per conversation, a number that it shares with all others between the same two hosts. */
  pairOf: Uint32Array;
  pairs: number;
}

/** On these ports a flow's name is a question about some other host. */
const NAMING_PORTS = [53, 137, 5353, 5355];

const WRITTEN_ADDRESS = /^[\d.]+(:\d+)?$|:.*:/;

/** Tells whether a flow's name is one under which its destination was called, as in HTTP and TLS. An address is no name. */
export function serverNameTest(traffic: Traffic): (flow: number) => boolean {
  const { flows, texts } = traffic;
  const noNames = new Set([0]);
  return (flow) => {
    const name = flows.name[flow];
    if (noNames.has(name) || NAMING_PORTS.includes(flows.dport[flow])) return false;
    if (WRITTEN_ADDRESS.test(textAt(texts, name))) noNames.add(name);
    return !noNames.has(name) && !hasRole(traffic, flows.dst[flow], 'proxy');
  };
}

export const directoryOf = derived(({ traffic, conversations }: Scene): Directory => {
  const { flows, addresses, hostNames } = traffic;
  const namesItsServer = serverNameTest(traffic);
  const [nameOf, peersOf] = [new Uint32Array(addresses.count), new Uint32Array(addresses.count)];
  hostNames.address.forEach((address, at) => {
    if (!hasRole(traffic, address, 'proxy')) nameOf[address] ||= hostNames.name[at];
  });
  for (let flow = 0; flow < flows.count; flow++)
    if (nameOf[flows.dst[flow]] === 0 && namesItsServer(flow)) nameOf[flows.dst[flow]] = flows.name[flow];

  const index = new KeyIndex(conversations.count);
  const pairOf = new Uint32Array(conversations.count);
  for (let conversation = 0; conversation < conversations.count; conversation++) {
    const flow = conversations.members[conversations.offsets[conversation]];
    const src = flows.src[flow];
    const dst = flows.dst[flow];
    const known = index.size;
    pairOf[conversation] = index.add(Math.min(src, dst), Math.max(src, dst));
    if (index.size === known) continue;
    peersOf[src]++;
    if (dst !== src) peersOf[dst]++;
  }
  nameOf[NO_ADDRESS] = 0;
  return { nameOf, peersOf, pairOf, pairs: index.size };
});

const SIDE_NAMES: Record<number, Side> = {
  [SIDE.inside]: 'inside',
  [SIDE.outside]: 'outside',
  [SIDE.group]: 'group',
};

/** What the traffic calls a host; empty if nothing. */
export function hostName(scene: Scene, code: number): string {
  return (
    identitiesOf(scene.traffic).nameOf(code) || textAt(scene.traffic.texts, directoryOf(scene).nameOf[code])
  );
}

/** The columns that every table of hosts has. */
export interface HostColumns extends Pick<Listing<unknown>, 'numbers' | 'texts'> {
  of: (code: number) => HostFacts;
  /** Those by which it can be searched for. */
  namesOf: (code: number) => string[];
}

export async function hostColumns({ scene, store, work, regions }: Analysis): Promise<HostColumns> {
  const { addresses } = scene.traffic;
  const { places } = await store.addressOrder();
  const notes = new Map(
    work.annotations
      .filter(({ kind }) => kind === 'host')
      .map((note) => [findAddress(addresses, note.key), note]),
  );
  const name = (code: number): string => notes.get(code)?.name || hostName(scene, code);
  const side = (code: number): Side => SIDE_NAMES[scene.sides[code]];
  const regionsOf = await regions.finder();
  const place = (code: number): Pick<HostFacts, 'country' | 'owner'> => {
    const { country, asn } = side(code) === 'outside' ? regionsOf(addressWords(addresses, code)) : {};
    return { country: country?.key ? country.name : '', owner: asn?.key ? asn.name : '' };
  };
  const verdict = (code: number): HostFacts['verdict'] => notes.get(code)?.verdict ?? '';
  return {
    of: (code) => ({
      address: addressText(addresses, code),
      name: name(code),
      side: side(code),
      verdict: verdict(code),
      ...place(code),
    }),
    namesOf: (code) => [notes.get(code)?.name ?? '', hostName(scene, code)],
    numbers: { address: (code) => places[code] },
    texts: { name, side, verdict },
  };
}

/** Flows and bytes, summed under numbers below `size`. */
export class Volumes {
  readonly flows: Uint32Array;
  readonly flagged: Uint32Array;
  private readonly sent: Float64Array;
  private readonly received: Float64Array;
  private readonly srcBytes: FlowTable['srcBytes'];
  private readonly dstBytes: FlowTable['dstBytes'];

  constructor(
    readonly size: number,
    { srcBytes, dstBytes }: Pick<FlowTable, 'srcBytes' | 'dstBytes'>,
    private readonly ranks: Uint16Array,
  ) {
    [this.srcBytes, this.dstBytes] = [srcBytes, dstBytes];
    [this.flows, this.flagged] = [new Uint32Array(size), new Uint32Array(size)];
    [this.sent, this.received] = [new Float64Array(size), new Float64Array(size)];
  }

  add(code: number, flow: number, asCaller: boolean, sign = 1): void {
    const { srcBytes, dstBytes } = this;
    this.flows[code] += sign;
    if (this.ranks[flow] > 0) this.flagged[code] += sign;
    this.sent[code] += sign * (asCaller ? srcBytes[flow] : dstBytes[flow]);
    this.received[code] += sign * (asCaller ? dstBytes[flow] : srcBytes[flow]);
  }

  copy(): Volumes {
    const copy = new Volumes(this.size, { srcBytes: this.srcBytes, dstBytes: this.dstBytes }, this.ranks);
    for (const name of ['flows', 'flagged', 'sent', 'received'] as const) copy[name].set(this[name]);
    return copy;
  }

  get columns(): Record<keyof Volume, (code: number) => number> {
    const { flows, flagged, sent, received } = this;
    return {
      flows: (code) => flows[code],
      flagged: (code) => flagged[code],
      sent: (code) => sent[code],
      received: (code) => received[code],
    };
  }

  of(code: number): Volume {
    return {
      flows: this.flows[code],
      flagged: this.flagged[code],
      sent: this.sent[code],
      received: this.received[code],
    };
  }
}
