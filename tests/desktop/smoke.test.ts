import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { _electron, chromium } from 'playwright-core';
import { beforeEach, expect, test, vi } from 'vitest';
import { newFolder } from '../support/window';
import { doWholeJob, JOB_MS, type Desktop } from './whole-job';

// Importing the package would start a download, so its record of the binary is read instead.
const RECORD = 'node_modules/electron/path.txt';
/** The executable of a packaged app: as it is shipped, and with the fuse that allows `--inspect`. */
const { ODDFLOW_INSTALLED = '', ODDFLOW_INSPECTABLE = '' } = process.env;

/** Playwright reaches into the main process, and so can answer its dialogs. */
async function inspect(executablePath: string, args: string[]): Promise<Desktop> {
  const app = await _electron.launch({ executablePath, args, chromiumSandbox: true });
  return {
    page: await app.firstWindow(),
    answerSave: (path) =>
      app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      }, path),
    quit: () => app.close(),
  };
}

/** With its fuses set, only the app's page can be reached. */
async function attach(executablePath: string, args: string[]): Promise<Desktop> {
  const app = spawn(executablePath, ['--remote-debugging-port=0', ...args]);
  const exit = once(app, 'exit');
  let printed = '';
  app.stderr.on('data', (chunk) => (printed += chunk));
  const address = /DevTools listening on (ws:\S+)\s/;
  await vi.waitFor(() => expect(printed).toMatch(address), 60_000);
  const browser = await chromium.connectOverCDP(address.exec(printed)![1]);
  const session = await browser.newBrowserCDPSession();
  return {
    page: await vi.waitUntil(() => browser.contexts()[0].pages()[0], 60_000),
    async quit() {
      // Electron quits without an answer.
      session.send('Browser.close').catch(() => {});
      expect(await exit).toEqual([0, null]);
    },
  };
}

let folder: string;
const argsFor = (files: string[]) => [`--data-dir=${join(folder, 'data')}`, ...files];

beforeEach(() => {
  folder = newFolder();
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

test('a whole job in real Electron', { timeout: JOB_MS }, async ({ skip }) => {
  skip(!existsSync(RECORD), "Electron's binary is not installed: run npx install-electron");
  if (process.platform === 'linux') {
    skip(!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY, 'there is no display');
    skip(process.getuid!() === 0, 'the sandbox does not run as root');
  }
  const executable = resolve('node_modules/electron/dist', readFileSync(RECORD, 'utf8'));
  await doWholeJob(folder, (files) => inspect(executable, ['.', ...argsFor(files)]));
});

test('a whole job in the installed app', { timeout: JOB_MS }, async ({ skip }) => {
  skip(!ODDFLOW_INSTALLED, 'ODDFLOW_INSTALLED names no executable');
  await doWholeJob(folder, (files) => attach(ODDFLOW_INSTALLED, argsFor(files)));
});

test('a whole job in the inspectable app, with its exports', { timeout: JOB_MS }, async ({ skip }) => {
  skip(!ODDFLOW_INSPECTABLE, 'ODDFLOW_INSPECTABLE names no executable');
  await doWholeJob(folder, (files) => inspect(ODDFLOW_INSPECTABLE, argsFor(files)));
});
