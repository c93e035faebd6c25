import type { FlowTable } from '../../../../traffic/flow-table';
import type { FlowSet } from '../../flow-set';
import type { Rate } from '../language/signature';
import type { Origin } from './piece';

/** Each match of a rule with a rate. They are counted once all threads have found theirs. */
export interface Hits {
  rate: Rate;
  times: number[];
  /** Twice the flow, plus the side. */
  senders: number[];
}

export class HitRecorder {
  readonly hits: Hits;
  private readonly lastRowOfFlow = new Map<number, number>();

  constructor(rate: Rate) {
    this.hits = { rate, times: [], senders: [] };
  }

  add({ flow, side, time, row }: Origin): void {
    // A turn repeats what its packets held.
    if (row >= 0 && row <= (this.lastRowOfFlow.get(flow) ?? -1)) return;
    this.lastRowOfFlow.set(flow, row);
    this.hits.times.push(time);
    this.hits.senders.push(2 * flow + side);
  }
}

function trackOf({ track }: Rate, { src, dst }: FlowTable, flow: number, side: number): number {
  if (track === 'by_flow') return flow;
  if (track === 'by_both') return Math.min(src[flow], dst[flow]) * 2 ** 26 + Math.max(src[flow], dst[flow]);
  if (track === 'by_src') return (side === 0 ? src : dst)[flow];
  return track === 'by_dst' ? (side === 0 ? dst : src)[flow] : 0;
}

/** Adds the flows of every period with enough hits. A period starts with a first hit, as those of Snort's thresholds do. */
export function addFrequent(parts: Hits[], flows: FlowTable, found: FlowSet): void {
  const [{ rate }] = parts;
  const [times, senders] = [parts.flatMap((part) => part.times), parts.flatMap((part) => part.senders)];
  const order = [...times.keys()].sort((a, b) => times[a] - times[b] || senders[a] - senders[b]);
  const periods = new Map<number, { start: number; count: number; waiting: number[] }>();
  for (const hit of order) {
    const flow = senders[hit] >> 1;
    const track = trackOf(rate, flows, flow, senders[hit] & 1);
    let period = periods.get(track);
    if (!period || times[hit] - period.start > rate.seconds)
      periods.set(track, (period = { start: times[hit], count: 0, waiting: [] }));
    period.waiting.push(flow);
    if (++period.count >= rate.count) for (const each of period.waiting.splice(0)) found.add(each);
  }
}
