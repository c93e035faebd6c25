import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { replaceFile } from '@engine/base/stored/replace-file';
import { writeFlowLog } from '../../support/logs';
import { newFolder, ODDFLOW } from '../../support/window';

describe('the outputs of the command line', () => {
  const folder = newFolder();
  const log = writeFlowLog(folder);
  const at = (name) => join(folder, name);
  const oddflow = (...args: string[]) =>
    spawnSync(process.execPath, [ODDFLOW, ...args], { cwd: folder, encoding: 'utf8' });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test.each([
    ['--html', 'monday.csv', log],
    ['--json', 'case.oddflow', 'tests/unit/cases/stored/case-1.json'],
    ['--flows', 'week.oddflow-baseline', 'tests/unit/cases/stored/baseline-1.json'],
    ['--report', 'mapping.json', 'tests/unit/cases/stored/table-mapping-1.json'],
    ['--report', 'notes.md', 'README.md'],
  ])('%s leaves %s as it is', (option, name, source) => {
    copyFileSync(source, at(name));
    expect(oddflow('analyze', option, name, log)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${name}: this exists and is no earlier`),
    });
    expect(readFileSync(at(name))).toEqual(readFileSync(source));
  });

  test('each replaces an earlier one of its kind, and no other kind', () => {
    const reports = ['r.md', 'r.json', 'r.csv'].flatMap((name) => ['--report', name]);
    const all = ['analyze', log, '--json', 'a.json', '--flows', 'f.csv', '--html', 'r.html', ...reports];
    expect(oddflow(...all)).toMatchObject({ status: 0, stderr: '' });
    const first = statSync(at('r.html')).ino;
    expect(oddflow(...all)).toMatchObject({ status: 0, stderr: '' });
    expect(statSync(at('r.html')).ino).not.toBe(first);
    expect(oddflow('inspect', log, '--json', 'r.html').status).toBe(1);
    expect(oddflow('inspect', log, '--json', 'new', '--flows', './new').stderr).toContain('two outputs');
  });

  test('none replaces an input, even one of its kind inside a folder', () => {
    mkdirSync(at('earlier'));
    oddflow('inspect', log, '--flows', 'earlier/day.csv');
    for (const args of [
      ['inspect', 'earlier/day.csv'],
      ['analyze', log, '--baseline', 'earlier'],
    ])
      expect(oddflow(...args, '--flows', './earlier/day.csv').stderr).toContain('never overwrites');
  });

  test('a reader that leaves early does not cost the report', async () => {
    const child = spawn(process.execPath, [ODDFLOW, 'analyze', log, '--flows', '-', '--html', at('p.html')]);
    child.stdout.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(readFileSync(at('p.html'), 'utf8')).toMatch(/<\/html>\s*$/);
  });

  test('a write that fails half-way leaves the earlier file, and nothing else', async () => {
    mkdirSync(at('half'));
    writeFileSync(at('half/r.html'), 'whole');
    writeFileSync(at('half/.oddflow-99999999-ab.part'), 'left by a kill');
    const failing = (out) => {
      out.write('half');
      throw new Error('no room');
    };
    await expect(replaceFile(at('half/r.html'), failing)).rejects.toThrow('no room');
    expect(readdirSync(at('half'))).toEqual(['r.html']);
    expect(readFileSync(at('half/r.html'), 'utf8')).toBe('whole');
  });

  test.each(['SIGINT', 'SIGHUP', 'SIGKILL'] as const)(
    '%s leaves no unpacked copy for long',
    async (signal) => {
      const temporary = at(signal);
      mkdirSync(temporary);
      writeFileSync(at('log.csv.gz'), gzipSync(readFileSync(log)));
      const options = { env: { ...process.env, TMPDIR: temporary } };
      const child = spawn(process.execPath, [ODDFLOW, 'analyze', at('log.csv.gz')], options);
      await vi.waitUntil(() => readdirSync(temporary, { recursive: true }).length > 1, {
        timeout: 60_000,
        interval: 5,
      });
      child.kill(signal);
      await once(child, 'exit');
      if (signal === 'SIGKILL') spawnSync(process.execPath, [ODDFLOW, 'inspect', log], options);
      expect(readdirSync(temporary)).toEqual([]);
    },
  );
});
