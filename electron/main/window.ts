import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { bundledFile } from '@engine/base/bundle';
import { SANDBOXED } from './hardening';
import { WINDOW_ADDRESS } from './pages';

let current: BrowserWindow | undefined;

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1100,
    minHeight: 700,
    title: 'Oddflow',
    icon: bundledFile('icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1218' : '#f5f6f8',
    webPreferences: { ...SANDBOXED, preload: bundledFile('../preload/preload.cjs') },
  });
  window.on('closed', () => (current = undefined));
  // The page holds back only while the case has changes that could not be saved.
  window.webContents.on('will-prevent-unload', (event) => {
    const choice = dialog.showMessageBoxSync(window, {
      type: 'warning',
      message: 'Your latest changes could not be saved.',
      detail: 'Make room in the data folder, or save a copy of the case somewhere else.',
      buttons: ['Keep it open', 'Close without saving'],
      cancelId: 0,
    });
    if (choice === 1) event.preventDefault();
  });
  // The case lives in the engine, so a crashed page loses nothing by loading again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  void window.loadURL(WINDOW_ADDRESS);
  return window;
}

/** The app's one window, made or brought to the front. */
export function showWindow(): BrowserWindow {
  current ??= createWindow();
  if (current.isMinimized()) current.restore();
  current.focus();
  return current;
}
