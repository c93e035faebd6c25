/** `npm start`: the desktop window, or the browser's where Electron cannot start. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { bundledFile } from '@engine/base/bundle';
import { ENDING_SIGNALS } from './temporary-folder';
import { warn } from './terminal';

/** An Electron that fails later than this did start, and has crashed. */
const START_UP_MS = 15_000;
const DOWNLOAD_MS = 300_000;

const root = bundledFile('../..');
const args = process.argv.slice(2);

async function run(program: string, programArgs: string[]): Promise<number> {
  const child = spawn(program, programArgs, { stdio: 'inherit', cwd: process.env.INIT_CWD });
  for (const signal of ENDING_SIGNALS) process.once(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  return code ?? (child.killed ? 0 : 1);
}

/** Why there is no desktop window, or nothing once it has been closed. */
async function runDesktop(): Promise<string | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'there is no display';
  // In plain Node the package gives the path of its binary, and downloads that on first use.
  process.stderr.write('Starting Electron. The first start downloads it.\n');
  const located = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: root,
    encoding: 'utf8',
    timeout: DOWNLOAD_MS,
  });
  if (located.status !== 0)
    return `its binary could not be installed (that needs the network and Node 22.12; this is Node ${process.versions.node})`;
  const started = Date.now();
  process.exitCode = await run(located.stdout.trim().split('\n').at(-1) ?? '', [root, ...args]);
  return process.exitCode !== 0 && Date.now() - started < START_UP_MS ? 'it stopped at once' : undefined;
}

void runDesktop().then(async (reason) => {
  if (!reason) return;
  warn(`Electron cannot start here, because ${reason}. Open this address in a browser instead:`);
  process.exitCode = await run(process.execPath, [bundledFile('oddflow.cjs'), 'serve', ...args]);
});
