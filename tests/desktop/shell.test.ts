import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { bundledFile } from '@engine/base/bundle';
import { clientOn } from '../support/engine-client';
import { writeFlowLog } from '../support/logs';
import { newFolder } from '../support/window';

const { createElectron, loadWith } = createRequire(import.meta.url)('./electron-stand-in.cjs');

/** 1080p at 150%, less the taskbar. */
const LAPTOP = { width: 1280, height: 672 };

describe('the built desktop shell, on a stand-in for Electron', () => {
  const folder = newFolder();
  const log = writeFlowLog(folder, 'day one.csv');
  const { electron, seen, becomeReady } = createElectron(folder);
  const fetchPage = (url) => seen.protocols.get('oddflow')({ url });
  let client: ReturnType<typeof clientOn>;

  beforeAll(async () => {
    process.argv = [
      'oddflow',
      '--some-chromium-switch',
      '--data-dir',
      join(folder, 'data'),
      pathToFileURL(log).href,
    ];
    seen.workArea = LAPTOP;
    loadWith(electron, bundledFile('main.cjs'));
    becomeReady();
    await vi.waitUntil(() => seen.windows[0]?.page, 60_000);
    loadWith(electron, seen.windows[0].options.webPreferences.preload);
    client = clientOn(seen.desktopHost.connect);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('opens the file that it was started with, and lists it as recent', async () => {
    expect(await client.settled()).toMatchObject({
      name: 'day one.csv',
      stage: 'ready',
      summary: { flows: 940 },
    });
    const recent = () =>
      seen.menu.find(({ label }) => label === '&File').submenu.find(({ label }) => label === 'Open Recent');
    await vi.waitFor(
      () => expect(recent().submenu.map(({ label }) => label)).toEqual(['day one.csv']),
      30_000,
    );
  });

  test('sandboxes the window and gives it a preload that needs only Electron', () => {
    const { webPreferences } = seen.windows[0].options;
    expect(webPreferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    });
    expect(readFileSync(webPreferences.preload, 'utf8').match(/require\(.*?\)/g)).toEqual([
      'require("electron")',
    ]);
  });

  test('serves the page under a policy, and nothing outside it', async () => {
    const page = await fetchPage('oddflow://window/');
    expect(page.headers.get('Content-Security-Policy')).toContain("default-src 'none'");
    const [, script] = /src="\.\/(.*?\.js)"/.exec(await page.text())!;
    expect((await fetchPage(`oddflow://window/${script}`)).headers.get('Content-Type')).toBe(
      'text/javascript',
    );
    for (const url of [
      'oddflow://window/..%2Fnode%2Fmain.cjs',
      'oddflow://other/index.html',
      'oddflow://print/guess',
    ]) {
      expect((await fetchPage(url)).status).toBe(404);
    }
  });

  test('refuses the network, navigation, new windows, permissions and other senders', () => {
    const answer = vi.fn();
    seen.session.beforeRequest({ url: 'https://example.com/' }, answer);
    seen.session.beforeRequest({ url: 'oddflow://window/' }, answer);
    expect(answer.mock.calls).toEqual([[{ cancel: true }], [{ cancel: false }]]);
    const preventDefault = vi.fn();
    seen.windows[0].webContents.emit('will-navigate', { url: 'https://example.com/', preventDefault });
    expect(preventDefault).toHaveBeenCalledOnce();
    expect(seen.windows[0].openHandler()).toEqual({ action: 'deny' });
    expect(seen.session.checkPermission(null, 'media')).toBe(false);
    expect(seen.session.spellChecker).toBe(false);
    expect(() => seen.handlers.get('files:adopt')({ senderFrame: { url: 'about:srcdoc' } }, [log])).toThrow(
      'Only the window',
    );
  });

  test('gives the page handles, never paths', async () => {
    seen.dialogs.push({ filePaths: [log] });
    const picked = await seen.desktopHost.pickFiles({ title: 'Open', choose: 'files' });
    const dropped = await seen.desktopHost.adoptFiles([{ path: log }]);
    await expect(seen.desktopHost.adoptFiles([{ path: log }, { name: 'mailed.pcap' }])).rejects.toThrow(
      'mailed.pcap: not a file on disk',
    );
    expect([...picked, ...dropped].map(({ name }) => name)).toEqual(['day one.csv', 'day one.csv']);
    expect(JSON.stringify([picked, dropped, await client.api.status()])).not.toContain(folder);
  });

  test('saves exports where the user says, but never over evidence', async () => {
    const download = await client.api.exportFile('note.html', '<p>Seen</p>');
    seen.dialogs.push(
      { filePath: join(folder, 'saved.html') },
      { filePath: join(folder, 'saved.pdf') },
      { canceled: true },
      { filePath: log },
    );
    expect(await seen.desktopHost.save(download)).toBe(true);
    expect(readFileSync(join(folder, 'saved.html'), 'utf8')).toBe('<p>Seen</p>');
    expect(await seen.desktopHost.savePdf(download)).toBe(true);
    expect(readFileSync(join(folder, 'saved.pdf'), 'utf8')).toBe('PDF of <p>Seen</p>');
    expect(seen.windows[1]).toMatchObject({
      destroyed: true,
      options: { webPreferences: { javascript: false } },
    });
    expect(await seen.desktopHost.save(download)).toBe(false);
    await expect(seen.desktopHost.save(download)).rejects.toThrow(
      /^day one.csv: the case rests on this file/,
    );
  });

  test('says why an export could not be written', async () => {
    seen.dialogs.push({ filePath: join(folder, 'gone', 'saved.html') });
    const saving = seen.desktopHost.save(await client.api.exportFile('note.html', ''));
    await expect(saving).rejects.toThrow(/^saved.html: no such file/);
  });

  test('fits a laptop', () => {
    expect(seen.windows[0].options).toMatchObject({ ...LAPTOP, minWidth: 1100, minHeight: 600 });
  });

  test.each([
    [
      'a field',
      { isEditable: true, editFlags: { canPaste: true, canSelectAll: true } },
      [['paste', 'selectAll']],
    ],
    ['chosen text', { isEditable: false, editFlags: { canCopy: true, canSelectAll: true } }, [['copy']]],
    ['anything else', { isEditable: false, editFlags: { canSelectAll: true } }, []],
  ])('the right button on %s', (_, place, menus) => {
    seen.windows[0].webContents.emit('context-menu', {}, place);
    const usable = (menu) =>
      menu.filter((item) => item.enabled && item.visible !== false).map(({ role }) => role);
    expect(seen.popups.splice(0).map(usable)).toEqual(menus);
  });

  test('passes menu commands to the page', () => {
    const listener = vi.fn();
    seen.desktopHost.onMenu(listener);
    seen.menu.find(({ label }) => label === '&File').submenu[0].click();
    expect(listener).toHaveBeenCalledWith('open');
  });

  test('opens files from the file manager as one case, and from a second start', async () => {
    const paths = [writeFlowLog(folder, 'a.csv', 2), writeFlowLog(folder, 'b.csv', 3)];
    paths.forEach((path) => electron.app.emit('open-file', { preventDefault() {} }, path));
    await vi.waitFor(
      async () => expect((await client.settled()).name).toBe('a.csv and 1 other file'),
      60_000,
    );
    electron.app.emit('second-instance', {}, [], '/', { paths: [paths[1]] });
    await vi.waitFor(async () => expect((await client.settled()).name).toBe('b.csv'), 60_000);
  });

  test('closes the case before it quits', async () => {
    electron.app.quit();
    expect(seen.quits).toBe(0);
    await vi.waitUntil(() => seen.quits === 1, 30_000);
    expect(client.statuses.at(-1)).toBeNull();
  });
});

test('the shell quits after its engine has died', async () => {
  const folder = newFolder();
  const { electron, seen, becomeReady } = createElectron(folder);
  process.argv = ['oddflow', '--data-dir', folder];
  const started = once(process, 'worker');
  loadWith(electron, bundledFile('main.cjs'));
  becomeReady();
  const [[engine]] = await Promise.all([started, vi.waitUntil(() => seen.windows[0]?.page, 60_000)]);
  await engine.terminate();
  electron.app.quit();
  await vi.waitFor(() => expect(seen.quits).toBe(1), 10_000);
  rmSync(folder, { recursive: true, force: true });
});
