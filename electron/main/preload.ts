import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Host, MenuCommand } from '@shared/api/host';
import { CHANNEL } from './channels';

/** Electron puts the channel's name before the message of a failed call, which is no line for a user. */
const invoke = <Result>(channel: string, argument: unknown): Promise<Result> =>
  ipcRenderer.invoke(channel, argument).catch((error: Error) => {
    throw new Error(error.message.replace(/^Error invoking remote method '.*?': (\w*Error: )?/, ''));
  });

// The page gets these functions alone: never ipcRenderer, an event, or a path.
const host: Host = {
  connect(receive, onLost) {
    ipcRenderer.on(CHANNEL.message, (_, text: string) => receive(text));
    ipcRenderer.on(CHANNEL.lost, () => onLost());
    ipcRenderer.send(CHANNEL.connect);
    return (text) => ipcRenderer.send(CHANNEL.message, text);
  },
  pickFiles: (options) => invoke(CHANNEL.pickFiles, options),
  async adoptFiles(dropped) {
    const paths = dropped.map((file) => webUtils.getPathForFile(file));
    // As when it is dragged out of a mail or a web page.
    const unsaved = dropped[paths.indexOf('')];
    if (unsaved) throw new Error(`${unsaved.name}: not a file on disk; save it first`);
    return invoke(CHANNEL.adoptFiles, paths);
  },
  setTheme: (theme) => void invoke(CHANNEL.theme, theme),
  save: (download) => invoke(CHANNEL.save, download),
  savePdf: (download) => invoke(CHANNEL.savePdf, download),
  onMenu: (listener) => void ipcRenderer.on(CHANNEL.menu, (_, command: MenuCommand) => listener(command)),
};

contextBridge.exposeInMainWorld('desktopHost', host);
