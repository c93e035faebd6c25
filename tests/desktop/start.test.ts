import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '@engine/base/bundle';
import { explainFailure } from '../../electron/headless/start-failure';
import { newFolder, stopServer } from '../support/window';

const NO_SANDBOX = 'FATAL: The SUID sandbox helper binary was found, but is not configured correctly.';

test.each([
  ['FATAL: No usable sandbox! Update your kernel', /user namespaces/],
  ['Running as root without --no-sandbox is not supported.', /as root/],
  ['electron: error while loading shared libraries: libnss3.so: cannot open', /library libnss3\.so is/],
  ['ERROR: Missing X server or $DISPLAY', /display/],
  ['', /stopped at once/],
])('the cause of "%s"', (printed, cause) => {
  expect(explainFailure(printed, '/opt/electron').cause).toMatch(cause);
});

describe.skipIf(process.platform !== 'linux')('npm start, with a script for Electron', () => {
  const folder = newFolder();
  const record = 'node_modules/electron/path.txt';
  const binary = join(folder, "user's", existsSync(record) ? readFileSync(record, 'utf8') : 'electron');
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  function start(script: string, args: string[]) {
    mkdirSync(dirname(binary), { recursive: true });
    writeFileSync(binary, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const env = { ...process.env, DISPLAY: ':99', ELECTRON_OVERRIDE_DIST_PATH: dirname(binary) };
    const child = spawn(process.execPath, [bundledFile('start.cjs'), ...args], { env });
    onTestFinished(() => stopServer(child));
    const printed = { out: '', err: '' };
    child.stdout.on('data', (chunk) => (printed.out += chunk));
    child.stderr.on('data', (chunk) => (printed.err += chunk));
    return { child, printed };
  }

  test('passes files, options and switches on, and ends with the window', async () => {
    const { child, printed } = start('shift; printf "%s|" "$@"', ['--no-sandbox', '--port', '0', 'a b.pcap']);
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(printed.out).toBe('a b.pcap|--port=0|--no-sandbox|');
  });

  test('names the remedy for the sandbox, and serves the browser without the switches', async () => {
    const args = ['--disable-gpu', '--data-dir', join(folder, 'data')];
    const { printed } = start(`echo "${NO_SANDBOX}" >&2; exit 133`, args);
    await vi.waitFor(() => expect(printed.out).toMatch(/^http:\/\/127\.0\.0\.1:/), 60_000);
    expect(printed.err).toContain('withholds the user namespaces');
    expect(printed.err).toContain(`sudo chmod 4755 '${folder}/user'\\''s/chrome-sandbox'`);
    expect((await fetch(printed.out.trim())).status).toBe(200);
  });
});
