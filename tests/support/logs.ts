import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@shared/base/random';
import { EPOCH } from './traffic';

export const FLOW_LOG_HEADER =
  'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes';

/** A small Zeek-style log of two hours: web browsing, and 10.0.0.9 calling an address that never answers. */
export function writeFlowLog(folder: string, name = 'flows.csv', seed = 1): string {
  const random = seededRandom(seed);
  const pick = (count) => 1 + Math.floor(random() * count);
  const rows = [FLOW_LOG_HEADER];
  for (let row = 0; row < 600; row++) {
    rows.push(
      `${EPOCH + random() * 7200},10.0.0.${pick(8)},${40000 + row},198.51.100.${pick(60)},443,tcp,${random() * 5},SF,10,${900 + pick(900)},12,${4000 + pick(40000)}`,
    );
  }
  for (let call = 0; call < 340; call++) {
    rows.push(`${EPOCH + call * 21 + random()},10.0.0.9,${50000 + call},203.0.113.5,6667,tcp,0,S0,1,60,0,0`);
  }
  const path = join(folder, name);
  writeFileSync(path, `${rows.join('\n')}\n`);
  return path;
}
