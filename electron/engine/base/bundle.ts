import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Set by the build: the folder of the built scripts and their data files. */
declare const BUNDLE_FOLDER: string;

export function bundledFile(name: string): string {
  return join(BUNDLE_FOLDER, name);
}

export function readBundledJson(name: string): unknown {
  return JSON.parse(gunzipSync(readFileSync(bundledFile(`${name}.json.gz`))).toString());
}
