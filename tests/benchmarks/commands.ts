import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCompact } from '@shared/base/units';
import { ODDFLOW } from '../support/window';

const REPORT_USAGE =
  'data:text/javascript,import{isMainThread}from"node:worker_threads";if(isMainThread)process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Whole-process time, the processor time of all its threads, and peak memory. */
function timed(...args: string[]) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ODDFLOW, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`oddflow ${args[0]} failed: ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1)!);
  const processor = `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of processor`;
  return `${((performance.now() - started) / 1000).toFixed(2)} s, ${processor}, ${(maxRSS / 2 ** 20).toFixed(2)} GB`;
}

export function timeCommands(input: string, scratch: string, { everyCommand, labelled }) {
  // A command replaces only an earlier output of the same kind.
  const out = (name: string) => join(scratch, name);
  const json = out('result.json');
  console.log(`  inspect   ${timed('inspect', input)}`);
  const analysis = timed('analyze', input, '--json', json);
  const { capture, findings, clusters, timings } = JSON.parse(readFileSync(json, 'utf8'));
  const counts = [
    `${formatCompact(capture.packets)} packets`,
    `${formatCompact(capture.flows)} flows`,
    `${findings.length} findings`,
    `${clusters.length} clusters`,
  ];
  console.log(`  analyze   ${analysis}: ${counts.join(', ')}`);
  const stages = Object.entries<number>(timings).filter(([, seconds]) => seconds >= 0.05);
  console.log(
    `            ${stages.map(([name, seconds]) => `${name.replace('detector:', '')} ${seconds.toFixed(2)}`).join(', ')}`,
  );
  if (everyCommand) {
    console.log(`  --html    ${timed('analyze', input, '--html', out('report.html'))}`);
    console.log(`  --flows   ${timed('analyze', input, '--flows', out('flows.csv'))}`);
    console.log(`  1 thread  ${timed('analyze', input, '--threads', '1')}`);
    const keeping = () => timed('analyze', input, '--json', json, '--data-dir', out('data'));
    console.log(`  kept      ${keeping()}; opened again ${keeping()}`);
    console.log(`  baseline  ${timed('baseline', input, '--out', out('baseline'))}`);
  }
  if (labelled) {
    console.log(`  classify  ${timed('classify', input, '--train', input, '--out', out('classes.csv'))}`);
    console.log(`  evaluate  ${timed('evaluate', input)}`);
  }
}
