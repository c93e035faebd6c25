import { spawnSync } from 'node:child_process';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeSample } from '@engine/features/sample/write-sample';
import { printable } from '../../../electron/headless/terminal';
import { startEngine } from '../../support/engine-client';
import { writeFlowLog } from '../../support/logs';
import { newFolder, ODDFLOW } from '../../support/window';

describe('the command line', () => {
  const folder = newFolder();
  const log = writeFlowLog(folder);
  const oddflow = (...args: string[]) =>
    spawnSync(process.execPath, [ODDFLOW, ...args], { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('prints the findings, and gives JSON alone on standard output when asked', () => {
    expect(oddflow('analyze', log).stdout).toMatch(/^Rank .*\n +1 .*10\.0\.0\.9/m);
    const { capture, findings, patterns, detectors } = JSON.parse(
      oddflow('analyze', log, '--json', '-').stdout,
    );
    expect(capture).toMatchObject({ flows: 940, packets: 600 * 22 + 340, skipped: {} });
    expect(findings[0]).toMatchObject({ rank: 1, flows: 340 });
    expect(patterns).toMatchObject([
      { filter: expect.stringMatching(/^src = 10\.0\.0\.9 and /), flagged: 340, normal: 0, findings: [1] },
    ]);
    expect(detectors).toContainEqual({ id: 'payload', ran: false, reason: 'the input has no payload' });
  });

  test('gives the same scores and clusters on any number of threads', () => {
    writeSample(join(folder, 'sample.pcap'));
    const [one, three] = ['1', '3'].map(
      (threads) => oddflow('analyze', 'sample.pcap', '--flows', '-', '--threads', threads).stdout,
    );
    expect(one.split('\n').length).toBeGreaterThan(5000);
    expect(three === one).toBe(true);
  });

  test.each([
    ['missing.pcap', null],
    ['empty.pcap', ''],
    ['letter.txt', 'Dear reader,\n\nthis is no traffic.\n'],
    ['picture.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 255, 0, 7])],
  ])('refuses %s in one line that names it', (name, content) => {
    if (content !== null) writeFileSync(join(folder, name), content);
    const { status, stderr } = oddflow('analyze', name);
    expect(status).toBe(1);
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(name)]);
  });

  test.each([
    [['analyze']],
    [['analyze', 'x', '--home', '10.0.0.0/33']],
    [['inspect', 'x', '--time-zone', 'Mars']],
    [['inspect', 'x', '--from', 'soon']],
    [['dance']],
  ])('exits with 2 for %j', (args) => expect(oddflow(...args).status).toBe(2));

  test('reproduces a saved case, with its thresholds', async () => {
    const app = startEngine(join(folder, 'data'));
    await app.open(log);
    await app.api.changeSettings({ home: ['10.0.0.0/25'] });
    await app.settled();
    await app.api.changeCasework({ thresholds: { overall: 1000, detectors: {} } });
    copyFileSync(await app.engine.control.pathOf((await app.api.exportCase()).handle), join(folder, 'saved'));
    await app.engine.stop();
    expect(JSON.parse(oddflow('analyze', 'saved', '--json', '-').stdout)).toMatchObject({
      homeNetworks: ['10.0.0.0/25'],
      findings: [],
    });
  });

  test('keeps escape sequences in captured text from the terminal', () => {
    expect(printable('a\x1b[2J\u202eb')).toBe('a\uFFFD[2J\uFFFDb');
  });
});
