import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import * as files from '@engine/base/stored/replace-file';
import { addAnalysis } from '@engine/features/history/add-analysis';
import { hasNews, judgedDay, judgeNetwork } from '@engine/features/history/judge-network';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { keyOf } from '@engine/features/history/summary/rows';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { analyseFiles } from '../../support/analysis';
import { dayOf, officeDay, row } from '../../support/summaries';
import { officeLines, writeLog } from '../../support/tracked-office';

const folder = mkdtempSync(join(tmpdir(), 'oddflow-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

let made = 0;
const newNetwork = () => new NetworkStore(folder, `net ${made++}`);
const addDay = (network: NetworkStore, at: number, summary = officeDay(at)) =>
  network.add(summary, { source: { kind: 'warehouse' } });
const daysOf = async (network: NetworkStore) => (await network.read()).days.map(({ day }) => day);

async function filled(order: number[]) {
  const network = newNetwork();
  for (const at of order) await addDay(network, at).then(() => judgeNetwork(network));
  return network;
}

test('days that come twice, out of order or are removed again give the same history and judgement', async () => {
  const [plain, mixed] = [await filled([0, 1, 2, 3]), await filled([3, 1, 1, 7, 0, 2, 3])];
  await mixed.removeDay(dayOf(7));
  expect(await mixed.read()).toEqual(await plain.read());
  expect((await judgedDay(mixed)).sightings).toEqual((await judgedDay(plain)).sightings);
  expect(await judgeNetwork(mixed)).toEqual(await judgeNetwork(plain));
  expect(readdirSync(mixed.folder).sort()).toEqual(readdirSync(plain.folder).sort());
});

test('what only weeks show is news on one day alone', async () => {
  const [network, news] = [newNetwork(), [] as boolean[]];
  for (let at = 0; at < 9; at++) {
    const summary = officeDay(at);
    summary.rows.push(row('10.0.1.2', 'leak.example', { sent: 9e5, received: 900 }));
    await addDay(network, at, summary);
    news.push(await hasNews(network, await judgeNetwork(network), 'medium'));
  }
  expect(news.filter(Boolean)).toHaveLength(1);
  expect((await judgeNetwork(network)).findings[0]).toMatchObject({ kind: 'slow-leak', first: dayOf(0) });
  expect(news.at(-1)).toBe(false);
});

test('a network of version 1 opens whole', async () => {
  cpSync(join(import.meta.dirname, '../cases/stored/network-1'), join(folder, 'networks/kept'), {
    recursive: true,
  });
  const network = new NetworkStore(folder, 'kept');
  expect(await network.read()).toEqual(
    JSON.parse(readFileSync(join(network.folder, 'network.json'), 'utf8')).data,
  );
  const { findings } = await judgeNetwork(network);
  expect(findings[0]).toMatchObject({
    verdict: 'attack',
    first: dayOf(0),
    title: expect.stringContaining('203.0.113.66'),
  });
});

test('writers at the same time lose nothing', async () => {
  const { name } = newNetwork();
  await Promise.all([0, 1, 2, 3].map((at) => addDay(new NetworkStore(folder, name), at)));
  expect((await judgeNetwork(new NetworkStore(folder, name))).days).toEqual([0, 1, 2, 3].map(dayOf));
});

test('a disk that fills between a part and the record leaves the history as it was', async () => {
  const network = await filled([0, 1]);
  const [before, { replaceFile }] = [await network.read(), files];
  const spy = vi
    .spyOn(files, 'replaceFile')
    .mockImplementationOnce(replaceFile)
    .mockRejectedValueOnce(new Error('ENOSPC'));
  await expect(addDay(network, 1, { ...officeDay(1), rows: [row('10.0.0.1', 'a.example')] })).rejects.toThrow(
    /is as it was/,
  );
  spy.mockRestore();
  expect(await network.read()).toEqual(before);
  expect((await network.readDay(before.days[1])).rows).toHaveLength(officeDay(1).rows.length);
});

test('old days go, but a clock that runs ahead pushes none out', async () => {
  const network = await filled([0, 1, 2]);
  await network.change((record) => ({ ...record, settings: { ...record.settings, keepDays: 2 } }));
  await addDay(network, 40_000);
  expect(await daysOf(network)).toEqual([1, 2, 40_000].map(dayOf));
  expect(readdirSync(network.folder).filter((name) => name.endsWith('-day'))).toHaveLength(3);
});

test('damage is named, and a newer record is left alone', async () => {
  const network = await filled([0, 1]);
  writeFileSync(join(network.folder, readdirSync(network.folder).sort()[0]), 'x');
  await expect(judgeNetwork(network, dayOf(0))).rejects.toThrow(/damaged.*Remove 2024-01-01/);
  const record = join(network.folder, 'network.json');
  writeFileSync(record, readFileSync(record, 'utf8').replace('"version": 1', '"version": 99'));
  await expect(addDay(network, 2)).rejects.toThrow(/newer Oddflow/);
  expect(() => new NetworkStore(folder, '../other')).toThrow(/name/);
});

test(
  'flows count once, in whatever parts they come, and scanning is one row',
  { timeout: 120_000 },
  async () => {
    const lines = officeLines(0);
    const analysed = (chosen: string[]) =>
      analyseFiles(
        { paths: [writeLog(folder, `${made++}.csv`, chosen)], baselinePaths: [], settings: DEFAULT_SETTINGS },
        folder,
      );
    const [whole, early, middle, late] = [
      await analysed(lines),
      await analysed(lines.slice(0, 500)),
      await analysed(lines.slice(300, 800)),
      await analysed(lines.slice(500)),
    ];
    async function rowsAfter(...analyses) {
      const network = newNetwork();
      for (const analysis of analyses) await addAnalysis(network, analysis, analysis.database);
      const { rows } = await network.readDay((await network.read()).days[0]);
      return rows
        .map((own) => ({ ...own, period: 0, jitter: 0 }))
        .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
    }
    const rows = await rowsAfter(whole);
    expect(rows.reduce((sum, { flows }) => sum + flows, 0)).toBe(lines.length);
    expect(rows.filter(({ service }) => service === 23)).toMatchObject([
      { client: '', party: '', failed: 200 },
    ]);
    for (const parts of [
      [whole, whole],
      [late, early],
      [early, whole],
      [whole, middle],
      [middle, late, early],
    ])
      expect(await rowsAfter(...parts)).toEqual(rows);
  },
);
