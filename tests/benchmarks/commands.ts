import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCompact } from '@shared/base/units';
import { ODDFLOW } from '../support/window';

const REPORT_PEAK =
  'data:text/javascript,import{isMainThread}from"node:worker_threads";if(isMainThread)process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Whole-process time and peak memory. */
function timed(...args: string[]) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ODDFLOW, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`oddflow ${args[0]} failed: ${stderr}`);
  const gigabytes = Number(stderr.trim().split('\n').at(-1)) / 2 ** 20;
  return `${((performance.now() - started) / 1000).toFixed(2)} s, ${gigabytes.toFixed(2)} GB`;
}

export function timeCommands(input: string, scratch: string, { everyCommand, labelled }) {
  const [json, out] = [join(scratch, 'result.json'), join(scratch, 'out')];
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
    console.log(`  --html    ${timed('analyze', input, '--html', out)}`);
    console.log(`  --flows   ${timed('analyze', input, '--flows', out)}`);
    console.log(`  baseline  ${timed('baseline', input, '--out', join(scratch, 'baseline'))}`);
  }
  if (labelled) {
    console.log(`  classify  ${timed('classify', input, '--train', input, '--out', out)}`);
    console.log(`  evaluate  ${timed('evaluate', input)}`);
  }
}
