/** npm run bench [-- NAME...]: times the commands, their stages and the views. A name is a shape, "neighbours" or "map". */
import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { BROWSER, newFolder, NO_BROWSER } from '../support/window';
import { timeCommands } from './commands';
import { timeMap } from './map';
import { SHAPES } from './shapes';
import { timeViews } from './views';

const WITH_VIEWS = ['sample', 'full', 'million', 'scan'];
const WITH_EVERY_COMMAND = ['sample', 'million'];

const asked = process.argv.slice(2);
const names =
  asked.length > 0 ? asked : [...Object.keys(SHAPES).filter((name) => !SHAPES[name].onRequest), 'neighbours'];
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);

for (const name of names) {
  if (name === 'neighbours') {
    await import('./neighbours');
    continue;
  }
  if (name === 'map') {
    await timeMap();
    continue;
  }
  if (!SHAPES[name])
    throw new Error(`There is no shape "${name}". Choose from ${Object.keys(SHAPES).join(', ')}.`);
  const scratch = newFolder();
  try {
    const input = join(scratch, name);
    SHAPES[name].write(input);
    console.log(`\n${name}: ${SHAPES[name].about}`);
    timeCommands(input, scratch, {
      everyCommand: WITH_EVERY_COMMAND.includes(name),
      labelled: name === 'log',
    });
    if (!WITH_VIEWS.includes(name)) continue;
    if (BROWSER) await timeViews(input, join(scratch, 'data'));
    else console.log(`  views skipped: ${NO_BROWSER}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
