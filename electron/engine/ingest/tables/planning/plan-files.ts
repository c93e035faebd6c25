import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { UserError } from '@shared/base/errors';
import type { InputFile } from '../../files/source';
import { SPACE } from '../cells/cells';
import { readBytes } from '../cells/read-bytes';
import { converted, inLines } from '../converting/convert';
import type { Plan } from '../rows/plan';
import { firstFirewallLine, isSyslog, unwrapping } from './inner-logs';
import { findLayout } from './layout';
import { HEAD_BYTES, planTable, type Planned, type PlanOptions } from './plan-table';

const LF = 0x0a;
const SCAN_BYTES = 1 << 22;

export async function planFile(given: InputFile, options: PlanOptions): Promise<Planned> {
  const lined = await inLines(given, options.scratchFolder);
  let { file, relined } = lined;
  const { warnings } = lined;
  let planned = planLines(file, options);
  // Addresses beside a wrapped line may be those of the agents that passed it on.
  const unwrap = (planned.plan.features || planned.plan.doubt?.field === 'src') && unwrapping(planned);
  if (unwrap) {
    const { copy, fault } = await converted(file, planned.plan.size, unwrap, options.scratchFolder);
    if (fault) warnings.push(`${file.name}: ${fault}`);
    [file, relined, planned] = [copy, true, planLines(copy, options)];
  }
  const { plan, sample } = planned;
  plan.warnings.unshift(...warnings);
  plan.relined = relined;
  if (!plan.dialect.escaped) return { plan, sample };
  const starts = laterHeaders(plan);
  const ends = [...starts, plan.size];
  // A later table starts at its header, whose lines are counted as they pass.
  const sequel = starts.map((start, at) => ({
    ...planTable(file, options, start, ends[at + 1]).plan,
    dataStart: start,
    size: ends[at + 1],
  }));
  return { plan: { ...plan, size: ends[0], sequel }, sample };
}

/** Prose of one length can pass for a table with spaces between its cells. */
function isLogOfFields(head: Buffer): boolean {
  const layout = findLayout(head);
  return layout !== null && (layout.format !== undefined || layout.dialect.separator !== SPACE);
}

function planLines(file: InputFile, options: PlanOptions): Planned {
  const { bytes: head } = readBytes(file, 0, Buffer.allocUnsafe(HEAD_BYTES));
  if (!isSyslog(head) || isLogOfFields(head)) return planTable(file, options);
  const first = firstFirewallLine(file);
  if (!first) throw new UserError(`${file.name}: no line of this log is of a firewall that Oddflow knows`);
  const { plan, sample } = planTable(file, options, first.start);
  plan.dataStart += first.start;
  plan.linesAbove += first.linesAbove;
  return { plan, sample };
}

/** Where further headers of Zeek's start. */
function laterHeaders({ file, dataStart, size }: Plan): number[] {
  const mark = Buffer.from('#separator ');
  const buffer = Buffer.allocUnsafe(Math.min(size, SCAN_BYTES) + mark.length);
  const starts: number[] = [];
  for (let base = dataStart - 1; base < size; base += buffer.length - mark.length) {
    const { bytes } = readBytes(file, base, buffer);
    for (let at = 0; (at = bytes.indexOf(mark, at + 1)) > 0;)
      if (bytes[at - 1] === LF) starts.push(base + at);
  }
  return starts;
}

/** A file that was merely found in a folder, and turns out to be no table, gives a fault in place of a plan. */
export async function planFiles({
  files,
  options,
}: {
  files: InputFile[];
  options: PlanOptions;
}): Promise<{ plans: Plan[]; faults: string[] }> {
  const [plans, faults]: [Plan[], string[]] = [[], []];
  for (const file of files) {
    try {
      plans.push((await planFile(file, options)).plan);
    } catch (error) {
      if (!file.inFolder || !(error instanceof UserError)) throw error;
      faults.push(error.message);
    }
  }
  await markCopies(plans);
  return { plans, faults };
}

/** A log and its gzipped copy would double every volume. Only files that are alike in size and start are compared. */
async function markCopies(plans: Plan[]): Promise<void> {
  const alike = new Map<string, Plan[]>();
  for (const plan of plans.length > 1 ? plans : []) {
    const { bytes, size } = readBytes(plan.file, plan.dataStart, Buffer.allocUnsafe(256));
    const key = `${size} ${bytes.toString('latin1')}`;
    alike.set(key, [...(alike.get(key) ?? []), plan]);
  }
  for (const group of alike.values()) {
    const firsts = new Map<string, string>();
    for (const plan of group.length > 1 ? group : []) {
      const hash = createHash('sha256');
      for await (const chunk of createReadStream(plan.file.plainPath)) hash.update(chunk as Buffer);
      const digest = hash.digest('hex');
      plan.copyOf = firsts.get(digest);
      if (!plan.copyOf) firsts.set(digest, plan.file.name);
    }
  }
}
