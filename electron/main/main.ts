import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app } from 'electron';
import { Engine } from '@engine/app/engine';
import { bridgeWindow } from './bridge';
import { confineSession, confineWebContents } from './hardening';
import { parseLaunch } from './launch';
import { buildMenu } from './menu';
import { registerScheme, servePages } from './pages';
import { setTheme } from './theme';
import { showWindow } from './window';

/** macOS reports files that are opened together one by one, within this time. */
const GATHER_MS = 100;
/** Changes are saved as they are made, so an engine that hangs is not worth a process without a window. */
const STOP_MS = 20_000;

function run(dataFolder: string, launchPaths: string[]): void {
  let quitting = false;
  const engine: Engine = new Engine(
    { dataFolder },
    { casesChanged: () => void (quitting || buildMenu(engine)) },
  );

  registerScheme();
  confineWebContents();
  const started = app.whenReady().then(() => {
    confineSession();
    void setTheme();
    servePages(engine);
    bridgeWindow(engine);
    app.on('activate', showWindow);
    return buildMenu(engine);
  });

  async function open(paths: string[]): Promise<void> {
    await started;
    showWindow();
    paths.forEach((path) => app.addRecentDocument(path));
    if (paths.length > 0) await engine.control.openPaths(paths);
  }

  const gathered: string[] = [];
  app.on('open-file', (event, path) => {
    event.preventDefault();
    if (gathered.push(path) === 1) setTimeout(() => void open(gathered.splice(0)), GATHER_MS);
  });
  app.on('second-instance', (_event, _argv, _folder, data) => void open((data as { paths: string[] }).paths));
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  app.on('will-quit', (event) => {
    if (quitting) return;
    quitting = true;
    event.preventDefault();
    // Electron ignores a quit until this event has returned, and a dead engine stops sooner than that.
    void Promise.race([engine.stop().catch(() => {}), sleep(STOP_MS)]).then(() =>
      setTimeout(() => app.quit()),
    );
  });
  void open(launchPaths);
}

const { dataFolder, paths } = parseLaunch(process.argv, app.isPackaged);
const windowData = join(dataFolder, 'window');
mkdirSync(windowData, { recursive: true, mode: 0o700 });
app.setPath('userData', windowData);

// The paths go as data, because Chromium may reorder a second instance's arguments.
if (app.requestSingleInstanceLock({ paths })) run(dataFolder, paths);
else app.quit();
