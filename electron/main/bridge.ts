import { ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import type { Engine, Line } from '@engine/app/engine';
import type { PickOptions } from '@shared/api/host';
import type { Download } from '@shared/base/handles';
import { CHANNEL } from './channels';
import { pickFiles, saveDownload, savePdf } from './dialogs';
import { WINDOW_ADDRESS } from './pages';
import { setTheme } from './theme';

const isOurPage = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
  senderFrame?.url === WINDOW_ADDRESS;

function handle<Argument>(channel: string, answer: (argument: Argument) => unknown): void {
  ipcMain.handle(channel, (event, argument: Argument) => {
    if (!isOurPage(event)) throw new Error('Only the window may ask this.');
    return answer(argument);
  });
}

/** Relays the window's calls to the engine unread, and answers those about files and the theme. */
export function bridgeWindow(engine: Engine): void {
  let line: Line | undefined;

  // Every load of the page connects anew.
  ipcMain.on(CHANNEL.connect, (event) => {
    if (!isOurPage(event)) return;
    const tell = (channel: string, text?: string): void => {
      if (!event.sender.isDestroyed()) event.sender.send(channel, text);
    };
    line?.close();
    line = engine.connect(
      (text) => tell(CHANNEL.message, text),
      () => tell(CHANNEL.lost),
    );
  });
  ipcMain.on(CHANNEL.message, (event, text: string) => isOurPage(event) && line?.send(text));

  handle(CHANNEL.theme, setTheme);
  handle(CHANNEL.pickFiles, (options: PickOptions) => pickFiles(engine, options));
  handle(CHANNEL.adoptFiles, (paths: string[]) => engine.control.issueHandles(paths));
  handle(CHANNEL.save, (download: Download) => saveDownload(engine, download));
  handle(CHANNEL.savePdf, (download: Download) => savePdf(engine, download));
}
