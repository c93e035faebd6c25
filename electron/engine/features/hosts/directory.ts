import type { Volume } from '@shared/api/hosts';
import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import { NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowTable } from '../../traffic/flow-table';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';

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
export function serverNameTest({
  flows,
  texts,
}: Pick<Traffic, 'flows' | 'texts'>): (flow: number) => boolean {
  const noNames = new Set([0]);
  return (flow) => {
    const name = flows.name[flow];
    if (noNames.has(name) || NAMING_PORTS.includes(flows.dport[flow])) return false;
    if (WRITTEN_ADDRESS.test(textAt(texts, name))) noNames.add(name);
    return !noNames.has(name);
  };
}

export const directoryOf = derived(
  ({ traffic: { flows, texts, addresses, hostNames }, conversations }: Scene): Directory => {
    const namesItsServer = serverNameTest({ flows, texts });
    const [nameOf, peersOf] = [new Uint32Array(addresses.count), new Uint32Array(addresses.count)];
    hostNames.address.forEach((address, at) => (nameOf[address] ||= hostNames.name[at]));
    for (let flow = 0; flow < flows.count; flow++)
      if (nameOf[flows.dst[flow]] === 0 && namesItsServer(flow)) nameOf[flows.dst[flow]] = flows.name[flow];

    const index = new KeyIndex();
    const pairOf = new Uint32Array(conversations.count);
    for (let conversation = 0; conversation < conversations.count; conversation++) {
      const flow = conversations.members[conversations.offsets[conversation]];
      const [src, dst, known] = [flows.src[flow], flows.dst[flow], index.size];
      pairOf[conversation] = index.add(Math.min(src, dst), Math.max(src, dst));
      if (index.size === known) continue;
      peersOf[src]++;
      if (dst !== src) peersOf[dst]++;
    }
    nameOf[NO_ADDRESS] = 0;
    return { nameOf, peersOf, pairOf, pairs: index.size };
  },
);

/** Flows and bytes, summed under numbers below `size`. */
export class Volumes {
  readonly flows: Uint32Array;
  readonly flagged: Uint32Array;
  private readonly sent: Float64Array;
  private readonly received: Float64Array;

  constructor(
    readonly size: number,
    private readonly table: FlowTable,
    private readonly ranks: Uint16Array,
  ) {
    [this.flows, this.flagged] = [new Uint32Array(size), new Uint32Array(size)];
    [this.sent, this.received] = [new Float64Array(size), new Float64Array(size)];
  }

  add(code: number, flow: number, asCaller: boolean): void {
    const { srcBytes, dstBytes } = this.table;
    this.flows[code]++;
    if (this.ranks[flow] > 0) this.flagged[code]++;
    this.sent[code] += asCaller ? srcBytes[flow] : dstBytes[flow];
    this.received[code] += asCaller ? dstBytes[flow] : srcBytes[flow];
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
