import type { FlowTable } from '../../traffic/flow-table';

/** Of both its flows and its bytes, so that a suppression or rule cannot swallow a behaviour that merely overlaps it. */
const NEARLY_ALL = 0.99;

/** Per finding, the part of its flows for which `matched` is 1, and whether that is nearly all of it. */
export function coverage(
  { srcBytes, dstBytes }: FlowTable,
  findingOfFlow: Int32Array,
  findings: number,
  matched: Uint8Array,
): { share: number; isCovered: boolean }[] {
  // Two places per finding: what is left, and what is matched.
  const [flows, bytes] = [0, 1].map(() => new Float64Array(2 * findings));
  for (let flow = 0; flow < findingOfFlow.length; flow++) {
    if (findingOfFlow[flow] < 0) continue;
    const place = 2 * findingOfFlow[flow] + matched[flow];
    flows[place]++;
    bytes[place] += srcBytes[flow] + dstBytes[flow];
  }
  return Array.from({ length: findings }, (_, index) => {
    const [share, byteShare] = [flows, bytes].map(
      (sums) => sums[2 * index + 1] / (sums[2 * index] + sums[2 * index + 1]),
    );
    return { share: share || 0, isCovered: share >= NEARLY_ALL && !(byteShare < NEARLY_ALL) };
  });
}
