import { BrowserWindow, dialog, Menu, screen, type ContextMenuParams } from 'electron';
import { bundledFile } from '@engine/base/bundle';
import { SANDBOXED } from './hardening';
import { WINDOW_ADDRESS } from './pages';
import { backgroundColor } from './theme';

let current: BrowserWindow | undefined;

/** Electron has no menu of its own for the right button. Where the page shows one, this is not asked for. */
function offerEditing(window: BrowserWindow, { isEditable, editFlags }: ContextMenuParams): void {
  if (!isEditable && !editFlags.canCopy) return;
  Menu.buildFromTemplate([
    { role: 'cut', enabled: editFlags.canCut, visible: isEditable },
    { role: 'copy', enabled: editFlags.canCopy },
    { role: 'paste', enabled: editFlags.canPaste, visible: isEditable },
    { role: 'selectAll', enabled: editFlags.canSelectAll, visible: isEditable },
  ]).popup({ window });
}

function createWindow(): BrowserWindow {
  // In scaled pixels: a 1080p laptop at 150% has 1280 by 672.
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    width: Math.min(1440, room.width),
    height: Math.min(900, room.height),
    minWidth: Math.min(1100, room.width),
    minHeight: Math.min(600, room.height),
    title: 'Oddflow',
    icon: bundledFile('icon.png'),
    backgroundColor: backgroundColor(),
    webPreferences: { ...SANDBOXED, preload: bundledFile('../preload/preload.cjs') },
  });
  window.on('closed', () => (current = undefined));
  window.webContents.on('context-menu', (_, place) => offerEditing(window, place));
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
