import type { Rows } from '../../../base/columns/rows';
import type { PacketStore } from '../../../ingest/capture/packet-store';

/** Ping programs begin with a time and a counter, and fill the rest with one fixed pattern. */
const STAMP_BYTES = 24;
const MOST_READ = 64;

/** Of the first pings of some flows, how many there are and how many different fillings they have. */
export function countFillings(packets: PacketStore, flows: Rows): { read: number; different: number } {
  const fillings = new Set<string>();
  let read = 0;
  for (const flow of flows.subarray(0, MOST_READ)) {
    for (const packet of packets.packetsOf(flow).slice(0, MOST_READ - read)) {
      const payload = packets.payload(packet);
      // A test of the path varies the length of its pattern only.
      fillings.add(Buffer.from(payload.subarray(STAMP_BYTES, 2 * STAMP_BYTES)).toString('latin1'));
      read++;
    }
  }
  return { read, different: fillings.size };
}
