import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Engine } from '@engine/app/engine';
import type { MenuCommand } from '@shared/api/host';
import { CHANNEL } from './channels';
import { showWindow } from './window';

const MOST_RECENT = 10;
const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

function command(label: string, name: MenuCommand, accelerator?: string): MenuItemConstructorOptions {
  function click(): void {
    const { webContents } = showWindow();
    const send = (): void => webContents.send(CHANNEL.menu, name);
    // On macOS the menu outlives the window, which then has to load first.
    if (webContents.isLoading()) webContents.once('did-finish-load', send);
    else send();
  }
  return { label, accelerator, click };
}

export async function buildMenu(engine: Engine): Promise<void> {
  const isMac = process.platform === 'darwin';
  const recent = (await engine.control.recentCases().catch(() => []))
    .slice(0, MOST_RECENT)
    .map(({ id, name }) => ({
      // A single ampersand would mark an access key.
      label: name.replaceAll('&', '&&'),
      click: () => (showWindow(), void engine.control.openCase(id)),
    }));
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' as const }] : []),
      {
        label: '&File',
        submenu: [
          command('Open…', 'open', 'CmdOrCtrl+O'),
          command('Open Folder…', 'open-folder', 'CmdOrCtrl+Shift+O'),
          { label: 'Open Recent', enabled: recent.length > 0, submenu: recent },
          command('Open the Sample', 'sample'),
          SEPARATOR,
          command('Add Files to the Case…', 'add'),
          command('Export a Report…', 'report', 'CmdOrCtrl+E'),
          command('Close the Case', 'close', 'CmdOrCtrl+Shift+W'),
          SEPARATOR,
          { role: isMac ? 'close' : 'quit' },
        ],
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          SEPARATOR,
          { role: 'togglefullscreen' },
          { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
        ],
      },
      { role: 'windowMenu' },
      { role: 'help', submenu: [command('Keyboard Shortcuts', 'shortcuts'), { role: 'about' }] },
    ]),
  );
}
