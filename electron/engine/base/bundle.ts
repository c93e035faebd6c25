import { join } from 'node:path';

/** Set by the build: the folder of the built scripts and their data files. */
declare const BUNDLE_FOLDER: string;

export function bundledFile(name: string): string {
  return join(BUNDLE_FOLDER, name);
}
