import type { FIELDS, MEASURES } from '@shared/methods/simplicity';

// Places in FIELDS and MEASURES. As literals they are folded into the loops that run for every packet.
export const SOURCE = 0;
export const DESTINATION = 1;
export const PORT = 2;
export const PROTOCOL = 3;
export const LENGTH = 0;
export const INFO = 1;

export const MEASURE_COUNT: (typeof MEASURES)['length'] = 2;
/** Numbers per channel in `keys`, and in `sums`. */
export const KEY_SIZE: (typeof FIELDS)['length'] = 4;
export const SUMS_SIZE = 5;

/**
 * A channel is the events that agree in every field: one direction of a conversation, in one protocol. The table
 * of channels is all that learning needs, whatever the context, so it is also what a baseline keeps.
 */
export interface Channels {
  count: number;
  /** Address codes, the service port + 1, and an index into a list of protocol names. */
  keys: Int32Array;
  /** The number of events; then, for each measure, its sum and its sum of squares. */
  sums: Float64Array;
}

export function countEvent(sums: Float64Array, channel: number, length: number, info: number): void {
  const at = SUMS_SIZE * channel;
  sums[at]++;
  sums[at + 1] += length;
  sums[at + 2] += length * length;
  sums[at + 3] += info;
  sums[at + 4] += info * info;
}

export function eventsIn({ sums }: Channels, channel: number): number {
  return sums[SUMS_SIZE * channel];
}

/** The sum of a measure in one channel, or with `power` 2 of its square. */
export function sumIn({ sums }: Channels, channel: number, measure: number, power = 1): number {
  return sums[SUMS_SIZE * channel + 2 * measure + power];
}
