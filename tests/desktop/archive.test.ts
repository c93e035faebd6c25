import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractAll } from '@electron/asar';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeFlowLog } from '../support/logs';
import { BROWSER, newFolder, NO_BROWSER } from '../support/window';
import { startOnStandIn } from './stand-in-desktop';
import { doWholeJob, JOB_MS } from './whole-job';

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();

/** Stands in for the program that packs a deb. It keeps the files that it is to put in /usr/share. */
const FPM = `#!/bin/sh
for given; do
  case $given in *=/usr/share/*) install -D "\${given%%=*}" "$(dirname "$0")/root\${given#*=}" ;; esac
done
`;

describe.skipIf(process.platform !== 'linux')('the Linux package', () => {
  const folder = newFolder();
  const at = (...names: string[]) => join(folder, ...names);
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  const resources = at('release', unpacked, 'resources');

  beforeAll(() => {
    // An empty file stands in for Electron's binary, which has no fuses to set.
    mkdirSync(at('electron', 'resources'), { recursive: true });
    writeFileSync(at('electron', 'electron'), '');
    const config = readFileSync('electron-builder.yml', 'utf8').replace(/^electronFuses:\n( .*\n)+/m, '');
    writeFileSync(at('builder.yml'), config);
    writeFileSync(at('fpm'), FPM, { mode: 0o755 });
    const args = [`-c.electronDist=${at('electron')}`, `-c.directories.output=${at('release')}`];
    execFileSync(
      'node_modules/.bin/electron-builder',
      ['--linux', 'deb', '--config', at('builder.yml'), ...args],
      {
        env: { ...process.env, CUSTOM_FPM_PATH: at('fpm') },
      },
    );
    extractAll(join(resources, 'app.asar'), at('app'));
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('starts with its sandbox, and claims no type of file but its own', () => {
    const shared = (path: string) => readFileSync(at('root/usr/share', path), 'utf8');
    const entry = shared('applications/oddflow.desktop').split('\n');
    expect(entry).toContain('Exec=/opt/Oddflow/oddflow-desktop %U');
    expect(entry).toContain(
      'MimeType=application/vnd.tcpdump.pcap;application/x-pcapng;application/x-oddflow-case;',
    );
    expect(shared('mime/packages/oddflow-desktop.xml').match(/\*\.\w+/g)).toEqual(['*.oddflow']);
    expect(shared('icons/hicolor/scalable/apps/oddflow-desktop.svg')).toContain('<svg');
    expect(readFileSync(join(resources, 'apparmor-profile'), 'utf8')).toMatch(
      /"\/opt\/Oddflow\/oddflow-desktop".*\s+userns,/,
    );
  });

  test('holds all that was built to run, and nothing else', () => {
    const built = filesIn('dist').filter((path) => path !== 'node/start.cjs');
    expect(filesIn(at('app'))).toEqual(['LICENSE', ...built.map((path) => `dist/${path}`), 'package.json']);
  });

  test('holds every thread and data file that the code names', () => {
    const scripts = filesIn(at('app/dist/node')).filter((name) => name.endsWith('.cjs'));
    const code = scripts.map((name) => readFileSync(at('app/dist/node', name), 'utf8')).join('\n');
    const named = (pattern: RegExp) => [...new Set(Array.from(code.matchAll(pattern), ([, name]) => name))];
    const wanted = [
      ...named(/bundledFile\("([^"]+)"\)/g),
      ...named(/readBundledJson\("([^"]+)"\)/g).map((name) => `${name}.json.gz`),
      ...named(/require\("(\.\/[^"]+\.cjs)"\)/g),
    ];
    expect(wanted).toEqual(expect.arrayContaining(['pool-thread.cjs', 'countries.mmdb', 'owners.json.gz']));
    expect(wanted.filter((name) => !existsSync(at('app/dist/node', name)))).toEqual([]);
  });

  test('analyses a log on the command line', () => {
    const args = [at('app/dist/node/oddflow.cjs'), 'analyze', writeFlowLog(folder), '--html', at('log.html')];
    expect(execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })).toContain('10.0.0.9');
    expect(readFileSync(at('log.html'), 'utf8')).toContain('10.0.0.9');
  });

  test('does a whole job on the stand-in', { timeout: JOB_MS }, async ({ skip }) => {
    skip(!BROWSER, NO_BROWSER);
    await doWholeJob(folder, (files) => startOnStandIn(folder, files, at('app/dist/node/main.cjs')));
  });
});
