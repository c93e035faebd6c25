import { Command } from 'commander';
import { WorkerPool } from '@engine/base/pool/pool';
import { readTraffic } from '@engine/ingest/read-traffic';
import type { Traffic } from '@engine/traffic/traffic';
import { settingsOf, withReadingOptions, type ReadingFlags } from '../options';
import { checkOutputs, STANDARD_OUTPUT, temporaryFolder, writeJson, writeOutput } from '../outputs';
import { clearProgress, showProgress, warn } from '../terminal';

interface Flags extends ReadingFlags {
  json?: string;
  flows?: string;
}

async function writeFlows(path: string, traffic: Traffic): Promise<void> {
  const { trafficColumns, writeFlowsCsv } = await import('@engine/features/flows/flows-csv');
  await writeOutput(path, (out) => writeFlowsCsv(out, trafficColumns(traffic), traffic.flows.record.keys()));
}

async function inspect(files: string[], flags: Flags): Promise<void> {
  const outputs = [flags.json, flags.flows];
  checkOutputs(outputs, files);
  const options = { ...(await settingsOf(flags)), scratchFolder: temporaryFolder() };
  const runner = new WorkerPool(flags.threads);
  const started = performance.now();
  // What only the output needs is loaded while the files are read.
  const [traffic, { captureJson }, { describeTraffic }] = await Promise.all([
    readTraffic(files, options, {
      runner,
      onProgress: ({ done }) => showProgress('reading', done),
    }).finally(() => runner.cancel()),
    import('@engine/features/report/result-json'),
    import('../describe-traffic'),
  ]);
  const timings = { read: (performance.now() - started) / 1000 };
  clearProgress();
  traffic.health.warnings.forEach(warn);
  checkOutputs(
    outputs,
    traffic.files.map(({ path }) => path),
  );
  if (flags.json) await writeJson(flags.json, { capture: captureJson(traffic), timings });
  if (flags.flows) await writeFlows(flags.flows, traffic);
  if (!outputs.includes(STANDARD_OUTPUT)) describeTraffic(traffic, options.timeZone);
}

export const command = withReadingOptions(
  new Command('inspect')
    .description('read files and build flows, without running a detector')
    .argument('<file...>', 'captures, flow logs or folders')
    .option('--json <out>', 'write the result as JSON; - is standard output')
    .option('--flows <out>', 'write one CSV row per flow'),
).action(inspect);
