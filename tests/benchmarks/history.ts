/** A year of 2,000 hosts: `npx tsx tests/benchmarks/history.ts [days]`, after a build. */
import { rmSync } from 'node:fs';
import { judgeNetwork } from '@engine/features/history/judge-network';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { officeDay } from '../support/summaries';
import { newFolder, openWindow } from '../support/window';
import { secondsOf } from './cpu-time';

const DAYS = Number(process.argv[2] ?? 365);
const SIZE = { hosts: 2000, visits: 40, sites: 50_000 };

async function timed(what: string, work: () => Promise<unknown>, pid = process.pid) {
  const { wall, cpu } = await secondsOf(pid, work);
  console.log(`${what}: ${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of the engine’s CPU`);
}

const dataFolder = newFolder();
try {
  const network = new NetworkStore(dataFolder, 'campus');
  const add = (at: number) => network.add(officeDay(at, SIZE), { source: { kind: 'warehouse' } });
  console.log(`${DAYS} days of ${officeDay(0, SIZE).rows.length} behaviours`);
  for (let at = 0; at < DAYS - 1; at++) await add(at);
  await timed('judge, with nothing derived yet', () => judgeNetwork(network));
  await timed('add and judge one more day', () => add(DAYS - 1).then(() => judgeNetwork(network)));
  console.log(`peak memory: ${(process.resourceUsage().maxRSS / 2 ** 20).toFixed(2)} GB`);
  for (let run = 0; run < 3; run++) {
    const { page, server, close } = await openWindow({ dataFolder });
    const entry = page.getByRole('button', { name: /^campus/ });
    await entry.waitFor();
    const open = () => entry.click().then(() => page.getByText(/^against \d+ earlier/).waitFor());
    await timed('open in the window', open, server.pid).finally(close);
  }
} finally {
  rmSync(dataFolder, { recursive: true });
}
