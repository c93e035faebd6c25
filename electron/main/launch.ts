import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { DEFAULT_DATA_FOLDER } from '@engine/base/stored/default-data-folder';

/** What the app was started with. Chromium's own switches are among the arguments, and are passed over. */
export function parseLaunch(argv: string[], isPackaged: boolean): { paths: string[]; dataFolder: string } {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    options: { 'data-dir': { type: 'string' } },
    strict: false,
  });
  // Unpackaged, the first one is the app's own folder. Linux launchers pass file URLs.
  const paths = positionals
    .slice(isPackaged ? 0 : 1)
    .map((path) => (path.startsWith('file://') ? fileURLToPath(path) : resolve(path)));
  const given = values['data-dir'];
  return { paths, dataFolder: typeof given === 'string' ? resolve(given) : DEFAULT_DATA_FOLDER };
}
