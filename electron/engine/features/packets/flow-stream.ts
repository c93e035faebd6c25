import { STREAM_LIMIT } from '@shared/api/streams';
import { sharedColumn } from '@shared/base/memory';
import { ACK, TCP } from '@shared/network/protocols';
import type { CapturedPackets } from '../../ingest/capture/packet-store';
import { TcpStream } from '../../ingest/streams/tcp-stream';
import { frameNumber } from '../../traffic/packet-index';

/** What one side said before the other spoke, or one datagram. */
export interface Turn {
  fromResponder: boolean;
  /** In which it starts. */
  frame: number;
  /** Bytes just before it that were sent but are not in the capture. */
  missing: number;
  bytes: Uint8Array;
}

export interface FlowStream {
  turns: Turn[];
  /** It goes on past the limit. */
  isCut: boolean;
}

/** What the two sides of a flow said. The turns lie in one block of shared memory. */
export function flowStream(store: CapturedPackets, flow: number, limit = STREAM_LIMIT): FlowStream {
  const { traffic } = store;
  const { proto, srcBytes, dstBytes } = traffic.flows;
  const isTcp = proto[flow] === TCP;
  const all = sharedColumn(Uint8Array, Math.min(limit, srcBytes[flow] + dstBytes[flow]));
  const starts: (Omit<Turn, 'bytes'> & { at: number })[] = [];
  const missing = [0, 0];
  let [length, isCut] = [0, false];

  function append(side: number, bytes: Buffer, row: number): void {
    const fromResponder = side === 1;
    const kept = bytes.subarray(0, all.length - length);
    isCut ||= kept.length < bytes.length;
    if (kept.length === 0) return;
    if (!isTcp || starts.at(-1)?.fromResponder !== fromResponder || missing[side] > 0)
      starts.push({ fromResponder, frame: frameNumber(traffic, row), missing: missing[side], at: length });
    missing[side] = 0;
    all.set(kept, length);
    length += kept.length;
  }

  const sides = [0, 1].map(
    (side) =>
      new TcpStream({
        data: (bytes, row) => append(side, bytes, row),
        gap: (bytes) => (missing[side] += bytes),
      }),
  );
  store.eachDatagram(
    flow,
    () => true,
    (packet, row) => {
      const side = traffic.packets.fromResponder[row];
      if (!isTcp) append(side, packet.bytes.subarray(packet.at, packet.end), row);
      else {
        if (packet.payloadBytes > 0 && packet.tcpFlags & ACK)
          sides[1 - side].acknowledge(packet.acknowledgement);
        sides[side].add(packet, row);
      }
      return !isCut;
    },
  );
  for (const side of sides) side.finish();
  return {
    turns: starts.map(({ at, ...turn }, place) => ({
      ...turn,
      bytes: all.subarray(at, starts[place + 1]?.at ?? length),
    })),
    isCut,
  };
}
