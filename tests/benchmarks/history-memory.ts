/** The largest summaries that a warehouse gives, with new parties and visitors each day: `npx tsx tests/benchmarks/history-memory.ts [days]` */
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { MOST_ROWS } from '@engine/features/history/summary/definition';
import { HEADING } from '@engine/features/history/summary/rows';
import { dayOf, pc, row } from '../support/summaries';
import { newFolder, ODDFLOW } from '../support/window';

const DAYS = Number(process.argv[2] ?? 30);
const HOSTS = 20_000;
const outside = (at: number) => [11 + (at >> 24), (at >> 16) & 255, (at >> 8) & 255, at & 255].join('.');

/** A third each: calls to shared parties, calls to parties that never recur, and visitors that never recur. */
function rowOf(day: number, at: number) {
  const [host, passing, sizes] = [pc(at % HOSTS), outside(MOST_ROWS * (day + 1) + at), { sent: 3000 + at }];
  if (at % 3 === 0) return row(host, outside(at % 9973), sizes);
  return at % 3 === 1
    ? row(host, passing, sizes)
    : row(passing, pc(0), { ...sizes, direction: HEADING.inbound });
}

const dataFolder = process.argv[3] ?? newFolder();
try {
  const network = new NetworkStore(dataFolder, 'campus');
  for (let day = 0; day < DAYS; day++) {
    const rows = Array.from({ length: MOST_ROWS }, (_, at) => rowOf(day, at));
    await network.add(
      { day: dayOf(day), rows, marks: [], alarms: null, caveats: [] },
      { source: { kind: 'warehouse' } },
    );
  }
  const report =
    "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage(),['maxRSS','userCPUTime'])))";
  execFileSync(process.execPath, ['--import', report, ODDFLOW, 'track', 'campus', '--data-dir', dataFolder], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
} finally {
  if (!process.argv[3]) rmSync(dataFolder, { recursive: true });
}
