import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import type { DateOrder } from '@shared/traffic/table-mapping';
import { NeedsAnswer } from '../../base/needs-answer';
import type { Traffic } from '../../traffic/traffic';
import { MAX_FLOWS, tooLarge } from '../files/limits';
import type { InputFile, ReadOptions, ReadWork } from '../files/source';
import { spanOf, type FileRows } from './build-traffic';
import { addEvidence, noEvidence } from './cells/times';
import { shownOrder } from './clock';
import { formatNamed } from './formats/registry';
import { NO_USE, zeek } from './formats/zeek';
import type { Plan } from './planning/plan';
import type { StretchRows } from './rows/read-rows';
import { ROLE } from './rows/row-reader';
import { STRETCH_BYTES, UNKNOWN, type Stretch } from './rows/stretch';

/** The part of the progress bar that reading rows takes; building flows takes the rest. */
const READING_SHARE = 0.8;
const FILES_NAMED = 3;
const NO_USE_FOR = 'Oddflow has no use for such logs';

/** Reads tables as one case. The result does not depend on `stretchBytes`. */
export async function readTables(
  files: InputFile[],
  options: ReadOptions,
  work: ReadWork,
  stretchBytes = STRETCH_BYTES,
): Promise<Traffic> {
  const { runner, onProgress } = work;
  const { plans, aside } = choose(await runner.run('tables', 'plan', { files, options }));
  if (plans.length === 0) throw uselessAlone(files[0]);
  const doubtful = plans.find(({ doubt }) => doubt);
  if (doubtful) throw ask(doubtful, `${doubtful.doubt}; name the columns with --map`);
  if (plans[0].features)
    return runner.run('tables', 'readFeatureTables', plans, (done) => onProgress?.({ done }));

  const read = await readAll(plans, options, work, stretchBytes);
  const useless = new Set(read.filter(holdsNothingOfUse));
  const tables = read.filter((table) => !useless.has(table));
  if (tables.length === 0) throw uselessAlone(plans[0].file);
  for (const { plan } of useless) aside.push([plan, NO_USE_FOR]);
  const misread = settleDateOrders(tables);
  const again = await readAll(misread, options, work, stretchBytes);
  const traffic = await runner.run('tables', 'buildTraffic', {
    tables: tables.map((table) => again[misread.indexOf(table.plan)] ?? table),
    range: options.range,
  });
  traffic.health.warnings.push(...leftOut(aside));
  return traffic;
}

function ask({ file }: Plan, cause: string): NeedsAnswer {
  return new NeedsAnswer(`${file.name}: ${cause}`, { kind: 'mapping', path: file.path });
}

function uselessAlone({ name }: InputFile): UserError {
  return new UserError(
    `${name}: one of Zeek's logs that tell nothing Oddflow uses; open conn.log, or the whole folder`,
  );
}

/** Sets aside the tables that cannot join the flows of the others, as in a folder of Zeek's logs. */
function choose(all: Plan[]): { plans: Plan[]; aside: [Plan, string][] } {
  const isUseless = ({ log, sequel = [] }: Plan): boolean => log === '' && sequel.every(isUseless);
  const connections = all.some((plan) => plan.format && !plan.features && !isUseless(plan));
  const addresses = all.some((plan) => !plan.features && !isUseless(plan));
  const reasonAgainst = (plan: Plan): string => {
    // Zeek's JSON logs about itself have nothing but their time to be known by.
    const isSideLog = !plan.format && plan.dialect.separator === 'json' && plan.dialect.names.includes('ts');
    if (isUseless(plan) || (isSideLog && all.some(({ format }) => format === zeek.name))) return NO_USE_FOR;
    if (plan.doubt && plan.file.inFolder && connections) return plan.doubt;
    return plan.features && addresses ? 'there are no addresses' : '';
  };
  const reasons = all.map((plan): [Plan, string] => [plan, reasonAgainst(plan)]);
  return {
    plans: reasons.flatMap(([plan, reason]) => (reason ? [] : plan)),
    aside: reasons.filter(([, reason]) => reason),
  };
}

/** One line for each reason, however many files it applies to. */
function leftOut(aside: [Plan, string][]): string[] {
  return [...new Set(aside.map(([, reason]) => reason))].map((reason) => {
    const names = aside.flatMap(([{ file }, own]) => (own === reason ? file.name : []));
    const more = names.length > FILES_NAMED ? ` and ${formatCount(names.length - FILES_NAMED)} more` : '';
    return `${names.slice(0, FILES_NAMED).join(', ')}${more}: left out, as ${reason}`;
  });
}

function holdsNothingOfUse({ stretches }: FileRows): boolean {
  const parts = stretches.map(({ traffic }) => traffic);
  return parts.some(({ health }) => health.skipped[NO_USE]) && parts.every(({ flows }) => flows.count === 0);
}

/**
 * Day or month first is settled by the file's own dates, else by those of files with its header, else by its format.
 * Returns the plans of the files that were read in the wrong order, corrected.
 */
function settleDateOrders(tables: FileRows[]): Plan[] {
  const byHeader = new Map<string, DateOrder>();
  for (const { plan, evidence } of tables) {
    const order = shownOrder(evidence);
    if (order) byHeader.set(plan.dialect.names.join(), order);
  }
  return tables.flatMap(({ plan, evidence }) => {
    if (plan.dateOrder || !(evidence.ambiguous || shownOrder(evidence))) return [];
    const usual = formatNamed(plan.format)?.dateOrder;
    plan.dateOrder = shownOrder(evidence) ?? byHeader.get(plan.dialect.names.join()) ?? usual;
    if (!plan.dateOrder)
      throw ask(
        plan,
        `no date tells whether ${evidence.ambiguous} has the day or the month first; say which with --date-order`,
      );
    return plan.dateOrder === (usual ?? 'day-first') ? [] : [plan];
  });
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
    const mentions = rows.ties?.roles.reduce((sum, role) => sum + Number(role >= ROLE.mention), 0) ?? 0;
    flows += (rows.traffic.flows.count - mentions) / (table.plan.rows === 'one-way' ? 2 : 1);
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
