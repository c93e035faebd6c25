import type { Host } from '@shared/api/host';
import type { Download, FileHandle } from '@shared/base/handles';

async function fetchOk(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function upload(files: File[]): Promise<FileHandle[]> {
  const handles: FileHandle[] = [];
  // A folder's files come in no order, and the first one names the case.
  for (const file of files.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const response = await fetchOk(`uploads/${encodeURIComponent(file.name)}`, {
      method: 'PUT',
      body: file,
    }).catch((error: Error) => {
      throw new Error(
        `${file.name}: could not be copied to Oddflow (${error.message}). For a folder, use Open folder.`,
      );
    });
    handles.push((await response.json()) as FileHandle);
  }
  return handles;
}

const addressOf = ({ handle }: Download): string => `downloads/${handle}`;

/** The host under `oddflow serve`: files are uploaded, and exports are downloads. */
export const browserHost: Host = {
  connect(receive, onLost) {
    const socket = new WebSocket(new URL('engine', location.href.replace(/^http/, 'ws')));
    const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
    socket.addEventListener('message', ({ data }) => receive(data as string));
    socket.addEventListener('close', onLost);
    return (text) => void opened.then(() => socket.send(text));
  },

  pickFiles: ({ choose }) =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement('input'), {
        type: 'file',
        multiple: choose === 'files',
        webkitdirectory: choose === 'folder',
      });
      const wanted = (file: File): boolean => choose !== 'folder' || !file.webkitRelativePath.includes('/.');
      input.addEventListener('change', () => resolve(upload([...(input.files ?? [])].filter(wanted))));
      input.addEventListener('cancel', () => resolve([]));
      input.click();
    }),

  adoptFiles: upload,

  save(download) {
    Object.assign(document.createElement('a'), {
      href: addressOf(download),
      download: download.name,
    }).click();
    return Promise.resolve(true);
  },

  async savePdf(download) {
    const frame = Object.assign(document.createElement('iframe'), {
      srcdoc: await (await fetchOk(addressOf(download))).text(),
    });
    frame.sandbox.add('allow-modals', 'allow-same-origin');
    frame.style.cssText = 'position:fixed;width:0;height:0;border:0';
    frame.addEventListener('load', () => {
      frame.contentWindow?.addEventListener('afterprint', () => frame.remove());
      frame.contentWindow?.print();
    });
    document.body.append(frame);
    return true;
  },

  setTheme() {},
  onMenu() {},
};
