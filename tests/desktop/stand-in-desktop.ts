import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';
import { vi } from 'vitest';
import { bundledFile } from '@engine/base/bundle';
import { BROWSER } from '../support/window';

const { createElectron, loadWith } = createRequire(import.meta.url)('./electron-stand-in.cjs');

/** Chromium knows no scheme of ours. Every request for this origin is answered by the shell's handler. */
const ORIGIN = 'http://window.localhost';
const inShell = (url: string) => url.replace(ORIGIN, 'oddflow://window');

/** The page's half of Electron, for the preload script. Its messages go by Playwright's bindings. */
const inPage = (preload: string) => `{
  const listeners = [];
  const electron = {
    contextBridge: { exposeInMainWorld: (name, value) => (window[name] = value) },
    ipcRenderer: { on: (...listener) => listeners.push(listener), send: ipcSend, invoke: ipcInvoke },
    webUtils: { getPathForFile: (file) => window.droppedPaths[file.name] ?? '' },
  };
  window.ipcReceive = (channel, ...args) =>
    listeners.forEach(([name, listener]) => name === channel && listener({}, ...args));
  const require = () => electron;
  if (window === top) { ${preload} }
}`;

/** The built shell on the stand-in, with its preload script and its page in Chromium. */
export async function startOnStandIn(folder: string, files: string[] = [], main = bundledFile('main.cjs')) {
  const { electron, seen, becomeReady } = createElectron(folder);
  process.argv = ['oddflow', '--data-dir', join(folder, 'data'), ...files];
  loadWith(electron, main);
  becomeReady();
  await vi.waitUntil(() => seen.windows[0]?.page, 60_000);
  const [{ options, webContents }] = seen.windows;

  const browser = await chromium.launch({ executablePath: BROWSER });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(90_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.route('**/*', async (route) => {
    const response = await seen.protocols.get('oddflow')({ url: inShell(route.request().url()) });
    const body = Buffer.from(await response.arrayBuffer());
    await route.fulfill({ status: response.status, headers: Object.fromEntries(response.headers), body });
  });
  page.on('framenavigated', () => (seen.windows[0].url = inShell(page.url())));
  await page.exposeFunction('ipcSend', (...args) => void electron.ipcRenderer.send(...args));
  await page.exposeFunction('ipcInvoke', electron.ipcRenderer.invoke);
  webContents.send = (...args) =>
    void page.evaluate(`ipcReceive(...${JSON.stringify(args)})`).catch(() => {});
  await page.addInitScript(inPage(readFileSync(options.webPreferences.preload, 'utf8')));
  await page.goto(ORIGIN);

  seen.print = async (response: Response, { printBackground, preferCSSPageSize }) => {
    const printer = await browser.newPage({ javaScriptEnabled: false });
    const body = await response.text();
    await printer.route('**/*', (route) =>
      route.fulfill({ headers: Object.fromEntries(response.headers), body }),
    );
    await printer.goto(ORIGIN);
    return printer.pdf({ printBackground, preferCSSPageSize });
  };

  return {
    page,
    electron,
    seen,
    faults,
    answerSave: async (filePath: string) => void seen.dialogs.push({ canceled: false, filePath }),
    async drop(paths: string[], { shift = false } = {}) {
      const byName = Object.fromEntries(paths.map((path) => [basename(path), path]));
      await page.evaluate((droppedPaths) => void Object.assign(window, { droppedPaths }), byName);
      const session = await page.context().newCDPSession(page);
      const drag = {
        x: 600,
        y: 400,
        modifiers: shift ? 8 : 0,
        data: { items: [], files: paths, dragOperationsMask: 1 },
      };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await session.send('Input.dispatchDragEvent', { type, ...drag });
    },
    async quit() {
      await browser.close();
      electron.app.quit();
      await vi.waitUntil(() => seen.quits === 1, 60_000);
    },
  };
}

export type StandInDesktop = Awaited<ReturnType<typeof startOnStandIn>>;
