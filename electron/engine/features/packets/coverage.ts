import type { Coverage } from '@shared/api/packets';
import type { TimeRange } from '@shared/base/time';
import { STATE, TCP } from '@shared/network/protocols';
import type { Traffic } from '../../traffic/traffic';

const SHOWN_SLICES = 120;
/** Gaps are looked for this much more finely than activity is shown. */
const CELLS = 50 * SHOWN_SLICES;
const MAX_GAPS = 50;
/** A gap is this many times longer than the next longest tenth of the silences, so quiet traffic has none. */
const GAP_FACTOR = 10;
const MIN_GAP_SECONDS = 5;
/** Fewer packets in one direction may be a probe and its retries. */
const CARRIED_ON_PACKETS = 4;

function gapsAmong(first: Float64Array, last: Float64Array): TimeRange[] {
  const busy = [...first.keys()].filter((cell) => first[cell] <= last[cell]);
  const length = ({ start, end }: TimeRange): number => end - start;
  const silences = busy
    .slice(1)
    .map((cell, before) => ({ start: last[busy[before]], end: first[cell] }))
    .sort((a, b) => length(b) - length(a));
  const usual = silences.length < 2 ? 0 : length(silences[Math.ceil(silences.length / 10)]);
  return silences
    .slice(0, MAX_GAPS)
    .filter((silence) => length(silence) >= Math.max(MIN_GAP_SECONDS, GAP_FACTOR * usual))
    .sort((a, b) => a.start - b.start);
}

/** When the input recorded traffic, and whether it saw both directions. */
export function coverageOf({ flows, packets, span, files }: Traffic): Coverage {
  const byPacket = files.every((file) => file.packetCount > 0 || file.records === 0);
  const times = byPacket ? packets.time.subarray(0, packets.count) : flows.start.subarray(0, flows.count);
  const activity = new Array<number>(SHOWN_SLICES).fill(0);
  const first = new Float64Array(CELLS).fill(Infinity);
  const last = new Float64Array(CELLS).fill(-Infinity);
  for (let row = 0; span && row < times.length; row++) {
    const time = times[row];
    if (!(time >= span.start)) continue;
    const cell = Math.min(
      CELLS - 1,
      Math.floor((CELLS * (time - span.start)) / (span.end - span.start || 1)),
    );
    activity[Math.floor((cell * SHOWN_SLICES) / CELLS)]++;
    if (time < first[cell]) first[cell] = time;
    if (time > last[cell]) last[cell] = time;
  }

  let [oneWayFlows, connections, halfSeenConnections] = [0, 0, 0];
  for (let flow = 0; flow < flows.count; flow++) {
    const isOneWay = flows.srcPackets[flow] === 0 || flows.dstPackets[flow] === 0;
    if (isOneWay) oneWayFlows++;
    const carriedOn = flows.srcPackets[flow] + flows.dstPackets[flow] >= CARRIED_ON_PACKETS;
    const state = flows.state[flow];
    const isAttempt = state === STATE.S0 || state === STATE.REJ || (state === 0 && isOneWay);
    if (flows.proto[flow] !== TCP || !carriedOn || isAttempt) continue;
    connections++;
    if (isOneWay) halfSeenConnections++;
  }
  const unit = byPacket ? 'packets' : 'flows';
  return { activity, unit, gaps: gapsAmong(first, last), oneWayFlows, connections, halfSeenConnections };
}
