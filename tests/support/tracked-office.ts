import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mix32 } from '@shared/base/random';
import { dayOf, pc } from './summaries';

const HEADER =
  'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes';

/** A day's flows in order: six PCs, a beacon, scanning from outside and, if asked for, an upload. */
export function officeLines(day: number, { uploads = false } = {}): string[] {
  let thrown = 1000 * day;
  const dice = () => (mix32(++thrown * 7919 + day) >>> 0) / 2 ** 32;
  const flows: [number, string][] = [];
  const add = (second, src, dst, port, sent, received) => {
    const time = Date.parse(dayOf(day)) / 1000 + second;
    const sizes = received
      ? `SF,${5 + Math.ceil(sent / 1400)},${sent},${5 + Math.ceil(received / 1400)},${received}`
      : 'S0,1,60,0,0';
    flows.push([time, `${time.toFixed(3)},${src},${20_000 + flows.length},${dst},${port},tcp,0.4,${sizes}`]);
  };
  for (let visit = 0; visit < 600; visit++)
    add(
      86_000 * dice(),
      pc(visit % 6),
      `198.51.100.${Math.floor(200 ** dice())}`,
      443,
      Math.floor(900 + 2000 * dice()),
      Math.floor(3000 * 50 ** dice()),
    );
  for (let second = 30; second < 86_000; second += 240 + 120 * dice())
    add(second, pc(2), '203.0.113.66', 8443, 700, 500);
  for (let probe = 0; probe < 200; probe++)
    add(86_000 * dice(), `192.0.2.${probe}`, pc(probe % 6), 23, 60, 0);
  if (uploads) add(40_000, pc(4), '203.0.113.99', 443, 9e6, 9e4);
  return flows.sort((a, b) => a[0] - b[0]).map(([, line]) => line);
}

export function writeLog(folder: string, name: string, lines: string[]): string {
  writeFileSync(join(folder, name), `${[HEADER, ...lines].join('\n')}\n`);
  return join(folder, name);
}
