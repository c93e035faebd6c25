export const V5 = { headerBytes: 24, recordBytes: 48 };
/** By version: NetFlow 9 (RFC 3954) and IPFIX (RFC 7011). */
export const SETS_AT: Readonly<Record<number, number>> = { 9: 20, 10: 16 };
export const FIRST_DATA_SET = 256;

/** Whether a datagram is NetFlow 5 or 9, or IPFIX. They have no fixed port, but their lengths must add up. */
export function isFlowExport(view: DataView, start: number, end: number): boolean {
  if (end - start < V5.headerBytes) return false;
  const [version, count] = [view.getUint16(start), view.getUint16(start + 2)];
  if (version === 5) return count > 0 && end - start === V5.headerBytes + count * V5.recordBytes;
  if (version === 10 ? count !== end - start : version !== 9 || count === 0) return false;
  let at = start + SETS_AT[version];
  while (at + 4 <= end) {
    const [id, length] = [view.getUint16(at), view.getUint16(at + 2)];
    // Some exporters fill the datagram up with zeros.
    if (id === 0 && length === 0) return at > start + SETS_AT[version];
    if (length < 4 || (id > 3 && id < FIRST_DATA_SET)) return false;
    at += length;
  }
  return at <= end;
}
