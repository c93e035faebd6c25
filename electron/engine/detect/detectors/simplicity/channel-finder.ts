import { sharedColumn } from '@shared/base/memory';
import type { Groups } from '../../../base/columns/groups';
import type { FlowTable } from '../../../traffic/flow-table';
import { DESTINATION, KEY_SIZE, PORT, PROTOCOL, SOURCE, SUMS_SIZE, type Channels } from './channels';

/** Numbers channels as their events come. Conversations are numbered already, so it needs no hashing. */
export class ChannelFinder {
  readonly sums: Float64Array;
  private readonly keys: Int32Array;
  private count = 0;
  /** The few channels of one side of a conversation form a chain. A link is 1 + a channel, and 0 ends it. */
  private readonly heads: Int32Array;
  private readonly links: Int32Array;

  /** Of the `room` for channels, only what is used takes memory. */
  constructor(
    private readonly flows: FlowTable,
    private readonly conversations: Groups,
    room: number,
  ) {
    this.keys = sharedColumn(Int32Array, KEY_SIZE * room);
    this.sums = sharedColumn(Float64Array, SUMS_SIZE * room);
    this.heads = new Int32Array(2 * conversations.count);
    this.links = new Int32Array(room);
  }

  find(flow: number, fromResponder: number, protocol: number): number {
    const { keys, heads, links, flows } = this;
    const side = 2 * this.conversations.of[flow] + fromResponder;
    for (let known = heads[side] - 1; known >= 0; known = links[known] - 1) {
      if (keys[KEY_SIZE * known + PROTOCOL] === protocol) return known;
    }
    const channel = this.count++;
    links[channel] = heads[side];
    heads[side] = channel + 1;
    keys[KEY_SIZE * channel + SOURCE] = fromResponder ? flows.dst[flow] : flows.src[flow];
    keys[KEY_SIZE * channel + DESTINATION] = fromResponder ? flows.src[flow] : flows.dst[flow];
    keys[KEY_SIZE * channel + PORT] = flows.dport[flow] + 1;
    keys[KEY_SIZE * channel + PROTOCOL] = protocol;
    return channel;
  }

  finish(): Channels {
    const { count, keys, sums } = this;
    return { count, keys: keys.subarray(0, KEY_SIZE * count), sums: sums.subarray(0, SUMS_SIZE * count) };
  }
}
