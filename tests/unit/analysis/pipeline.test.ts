import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterAll, describe, expect, test } from 'vitest';
import { Pipeline } from '@engine/app/analysis/pipeline';
import { WorkerPool } from '@engine/base/pool/pool';
import { writeSample } from '@engine/features/sample/write-sample';
import { DEFAULT_SETTINGS } from '@shared/case/casework';
import { inlineRunner } from '../../support/inline-runner';
import { writeFlowLog } from '../../support/logs';
import { newFolder } from '../../support/window';

const folder = newFolder();
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describe('the pipeline', () => {
  const inputs = { paths: [writeFlowLog(folder)], baselinePaths: [], settings: DEFAULT_SETTINGS };

  function recorded(failing?: string, threads = 1) {
    const ran: string[] = [];
    const run = async (module, name, input, report) => {
      ran.push(name.startsWith('score') ? input.id : name);
      if (failing && input?.id === failing) throw new Error('out of order');
      return inlineRunner.run(module, name, input, report);
    };
    return { ran, pipeline: new Pipeline({ runner: { threads, run }, scratchFolder: folder }) };
  }

  test('reruns only what depends on a change', async () => {
    const { ran, pipeline } = recorded();
    await pipeline.run(inputs);
    const { traffic } = pipeline.products;
    const rerun = async (settings) => {
      ran.length = 0;
      await pipeline.run({ ...inputs, settings: { ...DEFAULT_SETTINGS, ...settings } });
      return ran.filter((name) => name !== 'detectors');
    };
    expect(await rerun({})).toEqual([]);
    expect(await rerun({ parameters: { cluster: { minPts: 5 } } })).toEqual(['cluster', 'findings']);
    expect(await rerun({ home: ['10.0.0.0/29'] })).toEqual(
      expect.arrayContaining(['outline', 'completeScene', 'lof', 'findings']),
    );
    expect(pipeline.products.traffic).toBe(traffic);
  });

  test('starts the detectors that need no events before decoding ends, with the same outcomes', async () => {
    const paths = [join(folder, 'sample.pcap')];
    writeSample(paths[0]);
    const [alone, beside] = [recorded(), recorded(undefined, 4)];
    for (const { pipeline } of [alone, beside]) await pipeline.run({ ...inputs, paths });
    expect(alone.ran.indexOf('lof')).toBeGreaterThan(alone.ran.indexOf('completeScene'));
    expect(beside.ran.indexOf('lof')).toBeLessThan(beside.ran.indexOf('join'));
    expect(beside.ran.toSorted()).toEqual(alone.ran.toSorted());
    expect(beside.pipeline.failures).toEqual([]);
    expect(isDeepStrictEqual(beside.pipeline.products.outcomes, alone.pipeline.products.outcomes)).toBe(true);
  });

  test('learns the baseline again when its columns are mapped differently', async () => {
    const { pipeline } = recorded();
    const withBaseline = { ...inputs, baselinePaths: [writeFlowLog(folder, 'earlier.csv', 2)] };
    await pipeline.run(withBaseline);
    const earlier = pipeline.products.baseline!;
    const mappings = [{ header: [], columns: { src: 'id.resp_h', dst: 'id.orig_h' } }];
    const remapped = { ...withBaseline, settings: { ...DEFAULT_SETTINGS, mappings } };
    const reopened = recorded().pipeline;
    await Promise.all([pipeline.run(remapped), reopened.run(remapped)]);
    expect(isDeepStrictEqual(reopened.products.baseline, earlier)).toBe(false);
    expect(isDeepStrictEqual(reopened.products.baseline, pipeline.products.baseline)).toBe(true);
  });

  test('gives the findings of the others when one detector fails', async () => {
    const { pipeline } = recorded('lof');
    await pipeline.run(inputs);
    const { set } = pipeline.products.findings!;
    expect(set.detectors.find(({ id }) => id === 'lof')).toMatchObject({
      ran: false,
      reason: 'it failed (out of order)',
    });
    expect(set.findings.some(({ subject }) => subject === '10.0.0.9')).toBe(true);
    expect(pipeline.failures).toEqual(['lof']);
  });
});

describe('the pool', () => {
  const script = join(folder, 'thread.cjs');
  writeFileSync(
    script,
    `const { parentPort, threadId } = require('node:worker_threads');
     parentPort.on('message', ({ input }) => {
       if (input === 'die') process.exit(7);
       while (input === 'spin');
       parentPort.postMessage({ result: input === 'who' ? threadId : input });
     });`,
  );

  test('reports a thread that dies, and goes on with a new one', async () => {
    const pool = new WorkerPool(1, script);
    const [dying, next] = [pool.run('sample', 'write', 'die'), pool.run('sample', 'write', 'next')];
    await expect(dying).rejects.toThrow('A worker thread stopped: it ended with code 7.');
    expect(await next).toBe('next');
    pool.cancel();
  });

  test('gives a task to the thread that has run its module', async () => {
    const pool = new WorkerPool(2, script);
    const threads = await Promise.all([pool.run('sample', 'write', 'who'), pool.run('files', 'hash', 'who')]);
    for (const at of [1, 1, 0, 0])
      expect(await pool.run(['sample', 'files'][at], 'write', 'who')).toBe(threads[at]);
    pool.cancel();
  });

  test('cancels running and waiting tasks', async () => {
    const pool = new WorkerPool(1, script);
    const tasks = Promise.allSettled([
      pool.run('sample', 'write', 'spin'),
      pool.run('sample', 'write', 'waiting'),
    ]);
    pool.cancel();
    expect(await tasks).toMatchObject([
      { reason: { message: 'Cancelled.' } },
      { reason: { message: 'Cancelled.' } },
    ]);
    expect(await pool.run('sample', 'write', 'again')).toBe('again');
    pool.cancel();
  });
});
