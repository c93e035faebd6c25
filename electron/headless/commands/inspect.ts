import type { Writable } from 'node:stream';
import { Command } from 'commander';
import { WorkerPool } from '@engine/base/pool/pool';
import { readTraffic } from '@engine/ingest/read-traffic';
import type { Traffic } from '@engine/traffic/traffic';
import { settingsOf, withReadingOptions, type ReadingFlags } from '../options';
import { Outputs } from '../outputs';
import { temporaryFolder } from '../temporary-folder';
import { clearProgress, showProgress, warnOfInput } from '../terminal';
import { writeEvents } from '../write-events';

interface Flags extends ReadingFlags {
  json?: string;
  flows?: string;
  events?: string;
}

async function writeFlows(out: Writable, traffic: Traffic): Promise<void> {
  const { trafficColumns } = await import('@engine/features/flows/flows-csv');
  const { writeColumns } = await import('@engine/base/csv');
  await writeColumns(out, trafficColumns(traffic), traffic.flows.record.keys());
}

async function inspect(files: string[], flags: Flags): Promise<void> {
  const outputs = new Outputs({ result: flags.json, flows: flags.flows, events: flags.events }, [
    files,
    flags.map,
  ]);
  const options = {
    ...(await settingsOf(flags)),
    scratchFolder: temporaryFolder(),
    withoutEvents: !flags.events,
  };
  const runner = new WorkerPool(flags.threads);
  const started = performance.now();
  // What only the output needs is loaded while the files are read.
  const [traffic, { captureJson }, { describeTraffic }] = await Promise.all([
    readTraffic(files, options, {
      runner,
      onProgress: ({ done }) => showProgress('reading', done),
    }).finally(() => runner.cancel()),
    import('@engine/features/report/capture-json'),
    import('../describe-traffic'),
  ]);
  const timings = { read: (performance.now() - started) / 1000 };
  clearProgress();
  warnOfInput(traffic);
  await outputs.writeJson('result', () => ({ capture: captureJson(traffic), timings }));
  await outputs.write('flows', (out) => writeFlows(out, traffic));
  await outputs.write('events', (out) => writeEvents(out, traffic));
  if (!outputs.takeStandardOutput) describeTraffic(traffic, options.timeZone);
}

export const command = withReadingOptions(
  new Command('inspect')
    .description('read files and build flows, without running a detector')
    .argument('<file...>', 'captures, flow logs or folders')
    .option('--json <out>', 'write the result as JSON; - is standard output')
    .option('--flows <out>', 'write one CSV row per flow')
    .option('--events <out>', 'write one JSON line per event: DNS, HTTP, TLS, logins, files…'),
).action(inspect);
