import type { RowReader } from './row-reader';

export const MOST_PACKETS = 2 ** 32 - 1;
export const UNEQUAL_TOTAL = 'total unlike the sum of its parts';
/** Sizes that are written with a unit are rounded. */
const TOLERANCE = 0.1;

const differs = (total: number, sum: number): boolean => Math.abs(total - sum) > 1 + TOLERANCE * total;

/** Fills in each side's volumes from the totals. A total that both sides share is split evenly. */
export function settleVolumes(row: RowReader): void {
  const packets = row.count(row.columns.packets);
  const bytes = row.count(row.columns.bytes);
  if (differs(bytes, row.srcBytes + row.dstBytes) || differs(packets, row.srcPackets + row.dstPackets))
    row.flaw = UNEQUAL_TOTAL;
  // No connection is empty: a sensor that counts nothing at all, as Zeek with bad checksums, has not counted.
  const hasBytes = bytes > 0 || row.srcBytes > 0 || row.dstBytes > 0;
  const hasPackets = packets > 0 || row.srcPackets > 0 || row.dstPackets > 0;
  row.uncounted = Number.isNaN(packets) && Number.isNaN(row.srcPackets) && Number.isNaN(row.dstPackets);
  if (row.unsized) row.srcBytes = row.dstBytes = NaN;
  else row.unsized = !hasBytes && (!hasPackets || (Number.isNaN(bytes) && Number.isNaN(row.srcBytes)));

  if (Number.isNaN(row.dstBytes)) row.dstBytes = bytes - row.srcBytes;
  if (Number.isNaN(row.dstPackets)) row.dstPackets = packets - row.srcPackets;
  if (Number.isNaN(row.dstPackets)) {
    const answered = Number.isNaN(row.dstBytes) ? row.answered : row.dstBytes > 0;
    row.dstPackets = !answered ? 0 : Number.isNaN(packets) ? 1 : Math.floor(packets / 2);
  }
  if (Number.isNaN(row.srcPackets)) row.srcPackets = Number.isNaN(packets) ? 1 : packets - row.dstPackets;
  if (Number.isNaN(row.dstBytes))
    row.dstBytes = Math.floor((bytes * row.dstPackets) / (row.srcPackets + row.dstPackets)) || 0;
  if (Number.isNaN(row.srcBytes)) row.srcBytes = bytes - row.dstBytes || 0;
  if (row.srcPackets < 0 || row.dstPackets < 0 || row.srcBytes < 0 || row.dstBytes < 0)
    row.fault ||= 'one side sent more than the total';
  if (row.srcPackets > MOST_PACKETS || row.dstPackets > MOST_PACKETS)
    row.fault ||= 'too many packets for one flow';
}
