#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { startThreadEarly } from '@engine/base/pool/pool';
import { messageOf } from '@shared/base/errors';
import { version } from '../../package.json';
import { warn } from './terminal';

/** Only the command that was asked for loads, which keeps start-up short. */
const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  inspect: () => import('./commands/inspect'),
  analyze: () => import('./commands/analyze'),
  track: () => import('./commands/track'),
  baseline: () => import('./commands/baseline'),
  classify: () => import('./commands/classify'),
  evaluate: () => import('./commands/evaluate'),
  serve: () => import('./commands/serve'),
};

const READ_AT_ONCE = ['inspect', 'analyze', 'baseline', 'evaluate'];

const EXIT_UNUSABLE_FILE = 1;
const EXIT_WRONG_USAGE = 2;

async function main(): Promise<void> {
  const program = new Command('oddflow')
    .description('Finds what is unusual in packet captures and flow logs, and explains it.')
    .version(version)
    .exitOverride();
  const asked = process.argv[2];
  if (READ_AT_ONCE.includes(asked)) startThreadEarly();
  for (const load of Object.hasOwn(COMMANDS, asked) ? [COMMANDS[asked]] : Object.values(COMMANDS)) {
    program.addCommand((await load()).command.exitOverride());
  }
  await program.parseAsync();
}

// A reader such as `head` may leave before the output ends, which is no fault and must not cost the other outputs.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  warn(`standard output: ${error.message}`);
  process.exit(EXIT_UNUSABLE_FILE);
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_USAGE;
  } else {
    warn(messageOf(error));
    if (process.env.ODDFLOW_DEBUG) console.error(error);
    process.exitCode = EXIT_UNUSABLE_FILE;
  }
});
