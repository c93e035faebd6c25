import { createReadStream } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { app, BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import type { Engine } from '@engine/app/engine';
import { replaceFile, type Content } from '@engine/base/stored/replace-file';
import { fileFault } from '@engine/ingest/files/files';
import type { PickOptions } from '@shared/api/host';
import { UserError } from '@shared/base/errors';
import type { Download, FileHandle } from '@shared/base/handles';
import { SANDBOXED } from './hardening';
import { recall, remember } from './memory';
import { printAddress } from './pages';
import { showWindow } from './window';

const PROPERTIES: Record<PickOptions['choose'], OpenDialogOptions['properties']> = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory'],
};

/** Electron's dialogs start in Downloads every time, so the last folder of each kind is kept. */
const lastFolder = (kind: 'open' | 'save'): string =>
  recall(`last-${kind}-folder`) ?? app.getPath('documents');
const rememberFolder = (kind: 'open' | 'save', path: string): Promise<void> =>
  remember(`last-${kind}-folder`, dirname(path));

export async function pickFiles(engine: Engine, { title, choose }: PickOptions): Promise<FileHandle[]> {
  const { filePaths } = await dialog.showOpenDialog(showWindow(), {
    title,
    defaultPath: lastFolder('open'),
    properties: PROPERTIES[choose],
  });
  if (filePaths.length > 0) await rememberFolder('open', filePaths[0]);
  return engine.control.issueHandles(filePaths);
}

async function askWhereToSave(engine: Engine, name: string): Promise<string | null> {
  const defaultPath = join(lastFolder('save'), basename(name));
  const { canceled, filePath } = await dialog.showSaveDialog(showWindow(), {
    defaultPath,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled) return null;
  if (await engine.control.isEvidence(filePath)) {
    throw new UserError(
      `${basename(filePath)}: the case rests on this file, and Oddflow never overwrites evidence.`,
    );
  }
  await rememberFolder('save', filePath);
  return filePath;
}

const saveAs = (path: string, content: Content): Promise<void> =>
  replaceFile(path, content).catch((error: unknown) => Promise.reject(fileFault(basename(path), error)));

export async function saveDownload(engine: Engine, { handle, name }: Download): Promise<boolean> {
  const source = await engine.control.sourceOf(handle);
  const path = await askWhereToSave(engine, name);
  if (path)
    await saveAs(
      path,
      typeof source === 'string'
        ? (out): unknown => pipeline(createReadStream(source), out, { end: false })
        : source,
    );
  return path !== null;
}

export async function savePdf(engine: Engine, { handle, name }: Download): Promise<boolean> {
  const path = await askWhereToSave(engine, `${parse(name).name}.pdf`);
  if (!path) return false;
  const printer = new BrowserWindow({ show: false, webPreferences: { ...SANDBOXED, javascript: false } });
  try {
    await printer.loadURL(printAddress(handle));
    await saveAs(
      path,
      await printer.webContents.printToPDF({
        printBackground: true,
        preferCSSPageSize: true,
        generateDocumentOutline: true,
        generateTaggedPDF: true,
      }),
    );
  } finally {
    printer.destroy();
  }
  return true;
}
