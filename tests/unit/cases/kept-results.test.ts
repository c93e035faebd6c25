import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { KeptResults } from '@engine/app/analysis/kept-results';
import { Pipeline } from '@engine/app/analysis/pipeline';
import { DamagedFile, openColumnFile, writeColumnFile } from '@engine/base/stored/column-file';
import { writeSample } from '@engine/features/sample/write-sample';
import { describeFile } from '@engine/ingest/files/evidence';
import { sharedColumn } from '@shared/base/memory';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { pcap, tcpSession } from '../../support/captures';
import { caseBench } from '../../support/case-bench';
import { inlineRunner } from '../../support/inline-runner';
import { writeFlowLog } from '../../support/logs';
import { ODDFLOW } from '../../support/window';

/** As a failing disk would: the file's time stays. */
function rot(path: string, spoil: (bytes: Buffer) => unknown) {
  const [bytes, { atime, mtime }] = [readFileSync(path), statSync(path)];
  spoil(bytes);
  writeFileSync(path, bytes);
  utimesSync(path, atime, mtime);
}

describe('a column file', () => {
  const column = sharedColumn(Float64Array, 10_000).fill(7);

  test('gives back any value, stores a column once, and unused ones not at all', async () => {
    const path = caseBench().at('file');
    const value = {
      ...JSON.parse('{"__proto__": {"text": "captured"}}'),
      nested: [{ column, twin: column.subarray(0), few: column.subarray(3, 5) }],
      unused: new Uint32Array(50_000),
      map: new Map([[1, new Set([NaN, undefined])]]),
    };
    await writeColumnFile(path, value);
    expect(statSync(path).size).toBeLessThan(column.byteLength + 1000);
    const read = openColumnFile(path, () => {}).value as typeof value;
    expect(structuredClone(read)).toEqual(value);
    expect(read.nested[0].column.buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  test('gives back all that the detectors make of the sample', async () => {
    const { at, folder } = caseBench();
    writeSample(at('sample.pcap'));
    const pipeline = new Pipeline({ runner: inlineRunner, scratchFolder: folder });
    await pipeline.run({ paths: [at('sample.pcap')], baselinePaths: [], settings: DEFAULT_SETTINGS });
    await writeColumnFile(at('file'), pipeline.products);
    const [read, made] = [openColumnFile(at('file'), () => {}).value, pipeline.products].map((each) =>
      structuredClone(each),
    );
    expect(isDeepStrictEqual(read, made)).toBe(true);
  });

  test('never gives a damaged column', async () => {
    const path = caseBench().at('file');
    await writeColumnFile(path, { column });
    rot(path, (bytes) => bytes[500]++);
    const file = openColumnFile(path, () => {});
    expect(file.readAll).toThrow(DamagedFile);
    file.close();
  });
});

test('the results used longest ago go when there are too many', async () => {
  const { at, folder, namesIn } = caseBench();
  const kept = new KeptResults(at('data'), 25_000);
  const files = [{ ...describeFile(writeFlowLog(folder)), sha256: 'ab' }];
  const products = (bytes) => ({ outcomes: { big: new Uint8Array(bytes).fill(1) } });
  const old = await kept.keep('old', { files, choices: 1 }, products(10_000));
  const unused = await kept.keep('unused', { files, choices: 2 }, products(10_000));
  for (const entry of [old, unused]) utimesSync(entry!, 1000, 1000);
  (await kept.restore({ files, choices: 1 }, { runner: inlineRunner, scratchFolder: folder }))!.close();
  await kept.keep('new', { files, choices: 3 }, products(10_000));
  await kept.keep('huge', { files, choices: 4 }, products(30_000));
  expect(
    namesIn('data', 'results')
      .map((name) => name.split('.').at(-1))
      .sort(),
  ).toEqual(['new', 'old']);
});

test(
  'analyze --data-dir uses results again until the file, the settings or the copy changes',
  { timeout: 300_000 },
  () => {
    const { at, folder, namesIn } = caseBench();
    const log = writeFlowLog(folder);
    function analyze(...args: string[]) {
      const outputs = ['--json', at('r.json'), '--flows', at('f.csv')];
      const env = { ...process.env, HOME: at('home'), XDG_DATA_HOME: at('home') };
      const run = spawnSync(process.execPath, [ODDFLOW, 'analyze', log, ...outputs, ...args], {
        encoding: 'utf8',
        env,
      });
      expect(run).toMatchObject({ status: 0, stderr: '' });
      const { timings, ...result } = JSON.parse(readFileSync(at('r.json'), 'utf8'));
      return { wasRead: 'read' in timings, result, flows: readFileSync(at('f.csv'), 'utf8') };
    }
    const keeping = (...args: string[]) => analyze('--data-dir', at('data'), ...args);
    const copy = () => at('data', 'results', namesIn('data', 'results')[0], 'results');

    const first = analyze();
    expect(namesIn().sort()).toEqual(['f.csv', 'flows.csv', 'r.json']);
    expect(keeping()).toEqual(first);
    if (process.platform !== 'win32')
      expect([at('data'), copy()].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
    writeFileSync(log, readFileSync(log));
    expect(keeping()).toEqual({ ...first, wasRead: false });

    truncateSync(copy(), 1000);
    expect(keeping()).toEqual(first);
    rot(copy(), (bytes) => bytes.fill(0xff, 0, 60_000));
    expect(keeping()).toEqual(first);

    expect(keeping('--home', '10.0.0.0/25')).toMatchObject({
      wasRead: true,
      result: { homeNetworks: ['10.0.0.0/25'] },
    });
    rot(log, (bytes) => bytes.write('6668', bytes.indexOf(',6667,') + 1));
    expect(keeping('--home', '10.0.0.0/25').flows).toContain(',6668,');
  },
);

test('a case reopens without reading, shows the packets of a compressed capture, and takes its results along when deleted', async () => {
  const { at, start, namesIn } = caseBench();
  const session = tcpSession({ src: '10.0.0.1', dst: '10.0.0.2', dport: 7 }, 'Hello there', 'Hello you');
  writeFileSync(at('talk.pcap.gz'), gzipSync(pcap(session)));
  let app = start();
  const { id } = await app.open(at('talk.pcap.gz'));
  await app.api.exportCase();
  await expect
    .poll(() => namesIn('data', 'results').filter((name) => name.endsWith(id)), { timeout: 60_000 })
    .toHaveLength(1);
  const results = await app.api.results();
  await app.engine.stop();

  app = start();
  await app.api.openCase(id);
  await app.settled();
  expect(app.statuses.map((status) => status?.stage)).not.toContain('reading');
  expect((await app.api.results())!.set.detectors).toEqual(results!.set.detectors);
  expect(await app.rows('payload contains "Hello you"')).toHaveLength(1);
  await app.api.deleteCase(id);
  expect(['results', 'cases', 'scratch'].flatMap((name) => namesIn('data', name))).toEqual([]);
});
