import type { PickOptions } from '@shared/api/host';
import type { Download, FileHandle } from '@shared/base/handles';
import { api, host } from '../engine/connection';
import { useCase } from './case';
import { caseStore } from './case-store';
import { attempt, showError } from './toasts';

/** Has the engine make a file, and the host save it. */
export function save(download: Promise<Download>): Promise<unknown> {
  return attempt(
    download.then((made) => host.save(made)),
    'Preparing the export',
  );
}

/** Lets the user choose files, and passes them to `take` unless the user cancels. */
export async function withFiles(options: PickOptions, take: (files: FileHandle[]) => unknown): Promise<void> {
  const files = await attempt(host.pickFiles(options), 'Waiting for the files');
  if (files?.length) await attempt(Promise.resolve(take(files)), 'Opening');
}

export const openFiles = (): Promise<void> =>
  withFiles({ title: 'Open captures, logs or a case', choose: 'files' }, api.openFiles);
export const openFolder = (): Promise<void> =>
  withFiles({ title: 'Open a folder as one case', choose: 'folder' }, api.openFiles);
export const addFiles = (): Promise<void> =>
  withFiles({ title: 'Add files to this case', choose: 'files' }, api.addFiles);
export const openSample = (): Promise<unknown> => attempt(api.openSample(), 'Making the sample');

/** Whether the user is being asked about changes that could not be saved. */
export const useClosing = caseStore({ isAsking: false });

export async function closeCase(): Promise<void> {
  try {
    await api.closeCase();
  } catch (error) {
    if (useCase.getState().status?.saveError) useClosing.setState({ isAsking: true });
    else showError(error);
  }
}
