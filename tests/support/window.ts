import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { THRIFTY_ENVIRONMENT } from '../../electron/headless/thrifty-process';

export const ODDFLOW = fileURLToPath(new URL('../../dist/node/oddflow.cjs', import.meta.url));

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

/** Undefined where there is none, and browser tests then skip. */
export const BROWSER =
  process.env.CHROMIUM_PATH ??
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find((path) => existsSync(path));

export const NO_BROWSER = BROWSER ? '' : 'no Chromium on PATH or in CHROMIUM_PATH';

export const newFolder = () => mkdtempSync(join(tmpdir(), 'oddflow-test-'));

/** With the default `env` the server is one process, which a test can kill or measure. */
export async function startServer(
  args: string[],
  env: NodeJS.ProcessEnv = { ...process.env, ...THRIFTY_ENVIRONMENT },
): Promise<{ address: string; server: ChildProcess }> {
  const server = spawn(process.execPath, [ODDFLOW, 'serve', '--port', '0', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env,
  });
  const { value: address } = await createInterface(server.stdout!)[Symbol.asyncIterator]().next();
  if (!address) throw new Error('oddflow serve did not start');
  return { address, server };
}

export async function stopServer(server: ChildProcess, signal: NodeJS.Signals = 'SIGTERM') {
  if (server.exitCode === null && server.signalCode === null && server.kill(signal))
    await once(server, 'exit');
}

/** What tests do in the page, whatever hosts it. */
export function stepsIn(page: Page) {
  /** Waits until the analysis has ended and no view is loading. */
  async function settled() {
    await page.getByRole('navigation', { name: 'Views' }).waitFor();
    await page.waitForFunction(() => !document.querySelector('[role=progressbar], [aria-busy=true]'));
  }

  return {
    settled,
    async openSample() {
      await page.getByRole('button', { name: 'Open the sample' }).click();
      await settled();
    },
    async show(view: string) {
      const navigation = page.getByRole('navigation', { name: 'Views' });
      const [link, folded] = [
        navigation.getByRole('button', { name: view, exact: true }),
        navigation.getByRole('button', { expanded: false }),
      ];
      await navigation.waitFor();
      while ((await link.count()) === 0) await folded.first().click();
      await link.click();
      await settled();
    },
  };
}

interface WindowOptions {
  files?: string[];
  /** Given, it outlives the window; otherwise a new one is made and removed. */
  dataFolder?: string;
  dark?: boolean;
}

/** The built window in Chromium, on the built engine. */
export async function openWindow({ files = [], dataFolder, dark }: WindowOptions = {}) {
  const folder = dataFolder ?? newFolder();
  const [{ address, server }, browser] = await Promise.all([
    startServer(['--data-dir', folder, ...files]),
    chromium.launch({ executablePath: BROWSER }),
  ]);
  const page: Page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    colorScheme: dark ? 'dark' : 'light',
  });
  page.setDefaultTimeout(60_000);
  /** Uncaught errors, console errors and requests for anything but the server. */
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on(
    'request',
    (request) =>
      /^http/.test(request.url()) && !request.url().startsWith(address) && faults.push(request.url()),
  );
  // File dialogs are caught only once a listener is in place, which would otherwise race with a key press.
  page.on('filechooser', () => {});
  await page.goto(address);

  return {
    page,
    server,
    faults,
    ...stepsIn(page),
    /** Answers the file dialog that `action` opens. */
    async choose(paths: string[], action: () => Promise<unknown>) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()]);
      await chooser.setFiles(paths);
    },
    /** The content of the download that `action` starts. */
    async download(action: () => Promise<unknown>): Promise<Buffer> {
      const [download] = await Promise.all([page.waitForEvent('download'), action()]);
      return readFileSync(await download.path());
    },
    async close() {
      await Promise.all([browser.close(), stopServer(server)]);
      if (!dataFolder) rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type TestWindow = Awaited<ReturnType<typeof openWindow>>;
