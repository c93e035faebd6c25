import { totalOf } from '@shared/base/statistics';
import type { CaptureSummary } from '@shared/traffic/capture';
import type { Traffic } from './traffic';

export function summariseTraffic({
  files,
  flows,
  addresses,
  packetCount,
  span,
  provides,
  health,
}: Traffic): CaptureSummary {
  // The address book also holds hosts that were only named, as in a DNS answer.
  const seen = new Uint8Array(addresses.count);
  let bytes = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    bytes += flows.srcBytes[flow] + flows.dstBytes[flow];
    seen[flows.src[flow]] = seen[flows.dst[flow]] = 1;
  }
  return {
    files: files.map(({ name, bytes, format, records }) => ({ name, bytes, format, records })),
    packets: packetCount,
    flows: flows.count,
    bytes,
    hosts: totalOf(seen.subarray(1)),
    span,
    provides,
    health,
  };
}
