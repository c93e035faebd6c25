import type { FlowTable } from '../../../../traffic/flow-table';
import type { Rate } from '../language/signature';
import type { Origin } from './piece';

/** Counts the matches of one rule in periods that start with a first match, as Snort's thresholds do. */
export class RateCounter {
  private readonly periods = new Map<number, { start: number; count: number; waiting: Set<number> }>();
  private lastRow = -1;

  constructor(
    private readonly rate: Rate,
    private readonly flows: FlowTable,
  ) {}

  /** Gives the flows that match from now on: all of the period, once it has enough matches. */
  add(origin: Origin): number[] {
    // A turn repeats what its first packet held.
    if (origin.row >= 0 && origin.row <= this.lastRow) return [];
    this.lastRow = origin.row;
    const key = this.keyOf(origin);
    let period = this.periods.get(key);
    if (!period || origin.time - period.start > this.rate.seconds)
      this.periods.set(key, (period = { start: origin.time, count: 0, waiting: new Set() }));
    period.waiting.add(origin.flow);
    if (++period.count < this.rate.count) return [];
    const flows = [...period.waiting];
    period.waiting.clear();
    return flows;
  }

  private keyOf({ flow, side }: Origin): number {
    const ends = [this.flows.src[flow], this.flows.dst[flow]];
    const pair = Math.min(...ends) * 2 ** 26 + Math.max(...ends);
    const keys: Partial<Record<string, number>> = {
      by_src: ends[side],
      by_dst: ends[1 - side],
      by_both: pair,
      by_flow: flow,
    };
    return keys[this.rate.track] ?? 0;
  }
}
