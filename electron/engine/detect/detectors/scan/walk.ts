import type { Rows } from '../../../base/columns/rows';

/** Threshold Random Walk (Jung et al., 2004): first contacts succeed with these odds. */
const BENIGN_SUCCESS = 0.8;
const SCANNER_SUCCESS = 0.2;
const DETECTION = 0.99;
const FALSE_ALARM = 0.01;

const FAILURE_BITS = Math.log2((1 - SCANNER_SUCCESS) / (1 - BENIGN_SUCCESS));
const SUCCESS_BITS = Math.log2(SCANNER_SUCCESS / BENIGN_SUCCESS);
const BENIGN_BITS = Math.log2((1 - DETECTION) / (1 - FALSE_ALARM));
export const SCANNER_BITS = Math.log2(DETECTION / FALSE_ALARM);

/**
 * The highest log-likelihood ratio that the walk reaches. It never expires, so that slow scans count, and a verdict
 * of "benign" starts it afresh, so that earlier good conduct hides nothing.
 */
export function walk(contacts: Rows, failed: (contact: number) => boolean): number {
  let [bits, peak] = [0, 0];
  for (const contact of contacts) {
    bits += failed(contact) ? FAILURE_BITS : SUCCESS_BITS;
    if (bits < BENIGN_BITS) bits = 0;
    if (bits > peak) peak = bits;
  }
  return peak;
}
