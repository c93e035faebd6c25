import { TCP } from '@shared/network/protocols';
import { selectRows } from '../../base/columns/rows';
import { Cancelled } from '../../base/pool/faults';
import { CapturedPackets, REPLAY_BYTES } from '../../ingest/capture/packet-store';
import type { Traffic } from '../../traffic/traffic';
import { advance, buildMatcher, FOUND } from './matcher';

/** Shared memory, through which a running search is watched and stopped. */
export interface Watch {
  stop: Int32Array;
  packetsDone: Int32Array;
}

export interface Search {
  traffic: Traffic;
  patterns: Uint8Array[];
  ignoresCase: boolean;
  watch: Watch;
}

const PACKETS_PER_LOOK = 4096;

/** The flows that carry any of the patterns, in one packet or across TCP segments that came in order. */
function search({ traffic, patterns, ignoresCase, watch }: Search): Uint32Array {
  const { packets, flows } = traffic;
  const matcher = buildMatcher(patterns, ignoresCase);
  const isFound = new Uint8Array(flows.count);
  // Per side of each flow: where the search stands, and the sequence number with which it would go on.
  const states = new Uint16Array(2 * flows.count);
  const sequences = new Int32Array(2 * flows.count);
  const store = new CapturedPackets(traffic);
  try {
    for (let row = 0; row < packets.count; row++) {
      if (row % PACKETS_PER_LOOK === 0) {
        if (Atomics.load(watch.stop, 0)) throw new Cancelled();
        Atomics.store(watch.packetsDone, 0, row);
      }
      const flow = packets.flow[row];
      if (flow < 0 || isFound[flow]) continue;
      store.load(row, REPLAY_BYTES);
      const { bytes, at, end, proto, payloadSequence } = store.packet;
      if (at >= end) continue;
      const side = 2 * flow + packets.fromResponder[row];
      const ahead = (payloadSequence - sequences[side]) | 0;
      const state = advance(matcher, proto === TCP && ahead === 0 ? states[side] : 0, bytes, at, end);
      if (state === FOUND) isFound[flow] = 1;
      // A segment that is sent again leaves the search where it was.
      if (ahead < 0 && states[side] !== 0) continue;
      states[side] = state;
      sequences[side] = payloadSequence + end - at;
    }
  } finally {
    store.close();
  }
  return selectRows(flows.count, (flow) => isFound[flow]);
}

export const tasks = { search };

declare module '../../base/pool/runner' {
  interface TaskModules {
    payloadSearch: typeof tasks;
  }
}
