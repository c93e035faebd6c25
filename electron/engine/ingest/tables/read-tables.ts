import { UserError } from '@shared/base/errors';
import { NeedsAnswer } from '../../base/needs-answer';
import type { Traffic } from '../../traffic/traffic';
import { MAX_FLOWS, tooLarge } from '../files/limits';
import type { InputFile, ReadOptions, ReadWork } from '../files/source';
import { addEvidence, noEvidence } from './cells/times';
import { describeAside, NO_USE_FOR, setAside, type Aside } from './choose-tables';
import { NO_USE } from './formats/zeek';
import { spanOf, type FileRows } from './joining/join-rows';
import { assumedOrder, dateOrderOf, doubtAboutRows } from './questions';
import type { StretchRows } from './reading/read-rows';
import { STRETCH_BYTES, UNKNOWN, type Stretch } from './reading/stretch';
import type { Plan } from './rows/plan';

/** The part of the progress bar that reading rows takes; building flows takes the rest. */
const READING_SHARE = 0.8;

/** Reads tables as one case. The result does not depend on `stretchBytes`. */
export async function readTables(
  files: InputFile[],
  options: ReadOptions,
  work: ReadWork,
  stretchBytes = STRETCH_BYTES,
): Promise<Traffic> {
  const { runner, onProgress } = work;
  const { plans: all, faults } = await runner.run('tables', 'planFiles', { files, options });
  if (all.length === 0) throw new UserError(faults[0]);
  const aside = setAside(all);
  const plans = withoutDoubts(all, aside);
  let traffic: Traffic;
  if (plans[0].features) {
    traffic = await runner.run('tables', 'readFeatureTables', plans, (done) => onProgress?.({ done }));
  } else {
    const tables = await readInDateOrder(plans, (some) => readAll(some, options, work, stretchBytes));
    for (const table of tables) {
      table.plan.doubt = doubtAboutRows(table);
      if (holdsNothingOfUse(table)) aside.set(table.plan, NO_USE_FOR);
    }
    const clear = new Set(withoutDoubts(all, aside));
    traffic = await runner.run('tables', 'buildTraffic', {
      tables: tables.filter(({ plan }) => clear.has(plan)),
      range: options.range,
    });
  }
  traffic.health.warnings.push(...describeAside(aside), ...faults.map((fault) => `${fault}; skipped`));
  return traffic;
}

/** An unclear table is asked about if the user named it, or if there is no other. Else it is set aside. */
function withoutDoubts(all: Plan[], aside: Aside): Plan[] {
  const plans = all.filter((plan) => !aside.has(plan));
  if (plans.length === 0)
    throw new UserError(
      `${all[0].file.name}: one of Zeek's logs that tell nothing Oddflow uses; open conn.log, or the whole folder`,
    );
  const doubtful = plans.filter(({ doubt }) => doubt).sort((one, other) => other.size - one.size);
  const asked =
    doubtful.find(({ file }) => !file.inFolder) ??
    (doubtful.length === plans.length ? doubtful[0] : undefined);
  if (asked?.doubt) {
    const { name, plainPath: path } = asked.file;
    throw new NeedsAnswer(`${name}: ${asked.doubt.cause}; ${asked.doubt.remedy}`, {
      kind: 'mapping',
      path,
      name,
    });
  }
  for (const plan of doubtful) aside.set(plan, `${plan.doubt?.cause}; open it alone to say how to read it`);
  return plans.filter(({ doubt }) => !doubt);
}

function holdsNothingOfUse({ stretches }: FileRows): boolean {
  const parts = stretches.map(({ traffic }) => traffic);
  return parts.some(({ health }) => health.skipped[NO_USE]) && parts.every(({ flows }) => flows.count === 0);
}

/** Reads again the files whose dates turn out to be in another order than was assumed. */
async function readInDateOrder(
  plans: Plan[],
  read: (plans: Plan[]) => Promise<FileRows[]>,
): Promise<FileRows[]> {
  const tables = await read(plans);
  const misread = tables.flatMap((table) => {
    const { plan } = table;
    const assumed = assumedOrder(plan);
    plan.dateOrder = dateOrderOf(table, tables);
    return plan.dateOrder && plan.dateOrder !== assumed ? [plan] : [];
  });
  const again = await read(misread);
  return tables.map((table) => again[misread.indexOf(table.plan)] ?? table);
}

/** Reads the stretches of all files in order, a few at a time, so that reading stops soon past the limit. */
async function readAll(
  plans: Plan[],
  { range }: ReadOptions,
  work: ReadWork,
  stretchBytes: number,
): Promise<FileRows[]> {
  const tables = plans.map((plan): FileRows => ({ plan, stretches: [], evidence: noEvidence() }));
  const queue = tables.flatMap((table) =>
    [table.plan, ...(table.plan.sequel ?? [])]
      .flatMap((part) => stretchesOf({ ...part, sequel: undefined }, stretchBytes))
      .map((stretch) => ({ table, stretch })),
  );
  const read = (stretch: Stretch): Promise<StretchRows> =>
    work.runner.run('tables', 'readRows', { ...stretch, range });
  const begun: Promise<StretchRows>[] = [];
  let expected = UNKNOWN;
  let flows = 0;

  for (const [at, { table, stretch }] of queue.entries()) {
    while (begun.length < Math.min(queue.length, at + 2 * work.runner.threads)) {
      begun.push(read(queue[begun.length].stretch));
      // A failure is reported when its turn comes.
      begun[begun.length - 1].catch(() => {});
    }
    let rows = await begun[at];
    if (stretch.from === stretch.plan.dataStart) expected = UNKNOWN;
    // The stretch began inside a record whose quotes span lines.
    if (expected !== UNKNOWN && rows.first !== expected) {
      if (expected >= stretch.to) continue;
      rows = await read({ ...stretch, from: expected });
    }
    expected = rows.next;
    table.stretches.push(rows);
    table.evidence = addEvidence(table.evidence, rows.evidence);
    flows += rows.traffic.flows.count / (table.plan.rows === 'one-way' ? 2 : 1);
    if (flows > MAX_FLOWS) throw refuseSize(tables);
    work.onProgress?.({ done: (READING_SHARE * (at + 1)) / queue.length });
  }
  return tables;
}

function stretchesOf(plan: Plan, bytes: number): Stretch[] {
  const count = Math.max(1, Math.ceil((plan.size - plan.dataStart) / bytes));
  return Array.from({ length: count }, (_, at) => {
    const from = plan.dataStart + at * bytes;
    return { plan, from, to: Math.min(from + bytes, plan.size) };
  });
}

/** Rows are only roughly in order of time, so the range on offer ends well before the last that were read. */
function refuseSize(tables: FileRows[]): NeedsAnswer {
  const spans = tables.flatMap(({ stretches }) =>
    stretches.flatMap(({ traffic }) => spanOf(traffic.flows) ?? []),
  );
  const starts = spans.map(({ start }) => start).sort((a, b) => a - b);
  return tooLarge(tables[0].plan.file.name, {
    start: starts[0],
    end: starts[Math.floor(0.9 * starts.length)],
  });
}
