/** A year of 2,000 hosts: `npx tsx tests/benchmarks/history.ts [days]`, after a build. */
import { rmSync } from 'node:fs';
import { judgeNetwork } from '@engine/features/history/judge-network';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { officeDay } from '../support/summaries';
import { newFolder, openWindow } from '../support/window';

const DAYS = Number(process.argv[2] ?? 365);
const SIZE = { hosts: 2000, visits: 40, sites: 50_000 };

async function timed(what: string, work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  console.log(`${what}: ${((performance.now() - started) / 1000).toFixed(2)} s`);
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
  const { page, close } = await openWindow({ dataFolder });
  const entry = page.getByRole('button', { name: /^campus/ });
  await entry.waitFor();
  await timed('open in the window', () =>
    entry.click().then(() => page.getByText(/^against \d+ earlier/).waitFor()),
  ).finally(close);
} finally {
  rmSync(dataFolder, { recursive: true });
}
