/**
 * A flow log with several incidents. `tests/unit/cases/stored/noted-case-1.json` names it by its hash, so it must
 * never change, and uses no code that might.
 */
import { writeFileSync } from 'node:fs';

const HEADER =
  'ts,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto,duration,conn_state,orig_pkts,orig_ip_bytes,resp_pkts,resp_ip_bytes';
const START = 1_700_000_000;
const HOURS = 6;

/** Rows in the order of time. */
export function troubledRows(): string[] {
  let state = 1;
  const below = (bound: number) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * bound);
  const rows: [number, string][] = [];
  const add = (at, src, dst, port, rest, proto = 'tcp') =>
    rows.push([
      at,
      `${(START + at).toFixed(3)},${src},${32768 + below(28000)},${dst},${port},${proto},${rest}`,
    ]);
  const repeat = (count, each) => Array.from({ length: count }, (_, at) => each(at));
  const UNANSWERED = '0,S0,1,60,0,0';

  repeat(900, () => {
    const sizes = `${8 + below(12)},${900 + below(2000)},${9 + below(30)},${4000 + below(40000)}`;
    add(
      below(HOURS * 3600),
      `10.0.0.${10 + below(20)}`,
      `93.184.${below(6)}.${1 + below(5)}`,
      443,
      `${1 + below(9)},SF,${sizes}`,
    );
  });
  // One host with two troubles. Its first call goes to the address that it calls least.
  repeat(360, (at) => add(at * 60, '10.0.0.11', at % 3 ? '45.9.1.7' : '45.9.2.8', 50, UNANSWERED));
  repeat(200, (at) => add(12_000 + at / 4, '10.0.0.11', `10.0.1.${1 + at}`, 445, UNANSWERED));
  repeat(180, (at) => add(7 + at * 120, '10.0.0.12', '185.70.3.4', 8443, '0.2,SF,5,410,4,380'));
  repeat(6, (at) =>
    add(15_000 + at * 131, '10.0.0.13', '91.200.5.6', 8080, '120,SF,60000,85000000,30000,1600000'),
  );
  repeat(150, (at) =>
    add(9000 + at * 3 + below(2), '10.0.0.14', '10.0.0.2', 22, `2,SF,14,${1900 + below(40)},12,2900`),
  );
  add(18_000, '10.0.0.15', '86.1.2.3', 80, '60,S0,1300000,1800000000,0,0', 'udp');
  return rows.sort(([a], [b]) => a - b).map(([, row]) => row);
}

export function writeRows(path: string, rows = troubledRows()): string {
  writeFileSync(path, `${HEADER}\n${rows.join('\n')}\n`);
  return path;
}
