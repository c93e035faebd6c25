/** `npm start`: the desktop window, or the browser's where Electron cannot start. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { bundledFile } from '@engine/base/bundle';
import { explainFailure, type StartFailure } from './start-failure';
import { ENDING_SIGNALS } from './temporary-folder';
import { warn } from './terminal';

/** An Electron that fails later than this did start, and has crashed. */
const START_UP_MS = 15_000;
const DOWNLOAD_MS = 300_000;
const KEPT_CHARACTERS = 20_000;
/** Those of `oddflow serve`. Any other is a switch of Chromium's. */
const OUR_OPTIONS = ['data-dir', 'port', 'time-zone', 'threads'];

const root = bundledFile('../..');

/** Values are joined to their options, so that neither program takes one for a file. */
function sortArguments(): { ours: string[]; switches: string[] } {
  const options = Object.fromEntries(OUR_OPTIONS.map((name) => [name, { type: 'string' as const }]));
  const { values, positionals } = parseArgs({ options, strict: false });
  const written = (areOurs: boolean): string[] =>
    Object.entries(values)
      .filter(([name]) => OUR_OPTIONS.includes(name) === areOurs)
      .map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
  return { ours: [...positionals, ...written(true)], switches: written(false) };
}

/** Gives the end of its standard error, which is also passed on. */
async function run(program: string, args: string[]): Promise<string> {
  const child = spawn(program, args, { stdio: ['inherit', 'inherit', 'pipe'], cwd: process.env.INIT_CWD });
  let printed = '';
  child.stderr.on('data', (chunk: Buffer) => (printed = `${printed}${chunk}`.slice(-KEPT_CHARACTERS)));
  child.stderr.pipe(process.stderr);
  for (const signal of ENDING_SIGNALS) process.once(signal, () => child.kill(signal));
  const [code] = (await once(child, 'close').catch(() => [1])) as [number | null];
  process.exitCode = code ?? (child.killed ? 0 : 1);
  return printed;
}

/** Why there is no desktop window, or nothing once it has been closed. */
async function runDesktop(args: string[]): Promise<StartFailure | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { cause: 'there is no display' };
  // In plain Node the package gives the path of its binary, and downloads that on first use.
  process.stderr.write('Starting Electron. The first start downloads it.\n');
  const located = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: root,
    encoding: 'utf8',
    timeout: DOWNLOAD_MS,
  });
  if (located.status !== 0)
    return {
      cause: `its binary could not be installed (that needs the network and Node 22.12; this is Node ${process.versions.node})`,
    };
  const [binary, started] = [located.stdout.trim().split('\n').at(-1) ?? '', Date.now()];
  const printed = await run(binary, [root, ...args]);
  const hasFailed = process.exitCode !== 0 && Date.now() - started < START_UP_MS;
  return hasFailed ? explainFailure(printed, binary) : undefined;
}

const { ours, switches } = sortArguments();
void runDesktop([...ours, ...switches]).then(async (failure) => {
  if (!failure) return;
  warn(`Electron cannot start here, because ${failure.cause}.`);
  if (failure.remedy) process.stderr.write(`${failure.remedy}\n`);
  if (switches.length > 0) warn(`A browser has no use for ${switches.join(' ')}.`);
  process.stderr.write('Open this address in a browser instead:\n');
  await run(process.execPath, [bundledFile('oddflow.cjs'), 'serve', ...ours]);
});
