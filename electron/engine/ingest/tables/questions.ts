import { MAPPED_FIELDS, type DateOrder, type MappedField } from '@shared/traffic/table-mapping';
import { possibleOrders } from './cells/dates';
import { formatNamed } from './formats/registry';
import type { FileRows } from './joining/join-rows';
import { NAME_COLUMNS } from './planning/doubts';
import { addTally, refusalOf, startTally } from './reading/stretch';
import type { Doubt } from './rows/plan';
import type { Plan } from './rows/plan';

/** The order in which a file is read until its dates have been seen. */
export const assumedOrder = ({ dateOrder, format }: Plan): DateOrder =>
  dateOrder ?? formatNamed(format)?.dateOrder ?? 'day-first';

/** The order of a file's dates: by themselves, else with those of the files with its header, else by its format. */
export function dateOrderOf({ plan, evidence }: FileRows, all: FileRows[]): DateOrder | undefined {
  if (plan.dateOrder || Object.keys(evidence.dates).length === 0) return assumedOrder(plan);
  const own = possibleOrders(evidence.dates);
  if (own.length === 1) return own[0];
  const alike = all.filter((other) => other.plan.dialect.names.join() === plan.dialect.names.join());
  const shared = possibleOrders(
    Object.assign({}, evidence.dates, ...alike.map((other) => other.evidence.dates)) as typeof evidence.dates,
  );
  if (shared.length === 1 && own.includes(shared[0])) return shared[0];
  const usual = formatNamed(plan.format)?.dateOrder;
  return usual && own.includes(usual) ? usual : undefined;
}

/** What the rows of a table, read in the order that `dateOrderOf` gave, leave for the user to settle. */
export function doubtAboutRows({ plan, evidence, stretches }: FileRows): Doubt | undefined {
  if (evidence.yearless && !plan.year)
    return {
      cause: `dates such as "${evidence.yearless}" have no year`,
      remedy: 'give it with --year',
      field: 'start',
    };
  const [example] = Object.keys(evidence.dates);
  if (example && !plan.dateOrder) {
    const parts = possibleOrders(evidence.dates).map((order) => `the ${order.replace('-first', '')}`);
    return {
      cause: `no date tells whether ${example} has ${parts.join(' or ')} first`,
      remedy: 'give the order with --date-order',
      field: 'start',
    };
  }
  const cause = refusalOf(plan, stretches.reduce(addTally, startTally(plan)));
  return cause
    ? { cause, remedy: NAME_COLUMNS, field: faultyField({ plan, evidence, stretches }) }
    : undefined;
}

/** The field of the first cell that could not be read. */
export function faultyField({ plan, stretches }: FileRows): MappedField | undefined {
  const { column = -1 } = stretches.flatMap(({ faults }) => faults).at(0) ?? {};
  return (Object.keys(MAPPED_FIELDS) as MappedField[]).find((field) => plan.columns[field].includes(column));
}
