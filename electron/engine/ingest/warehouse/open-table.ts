import { UserError } from '@shared/base/errors';
import type { Warehouse } from '@shared/case/warehouse';
import { TCP } from '@shared/network/protocols';
import { MAPPED_FIELDS } from '@shared/traffic/table-mapping';
import { hidesAnswers } from '../../traffic/behaviours/attempts';
import { AddressForm } from './addresses';
import { chooseColumns, presetFor, type Chosen } from './choose-columns';
import { MOMENT, type WarehouseClient } from './client';
import { columnOf, countIn, isNumeric, type Column } from './columns';
import { FlowColumns, type Reading } from './flow-columns';
import { carriesData } from './outcomes';
import { tableName } from './sql';

/** A table of a warehouse, and how to read flows from it. */
export interface WarehouseTable {
  client: Pick<WarehouseClient, 'rows' | 'writeCsv'>;
  name: string;
  /** Its name as SQL. */
  from: string;
  preset?: string;
  flow: FlowColumns;
  /** A row holds one direction of a flow. */
  isOneWay: boolean;
  /** Answers are not all recorded, so that a missing one says nothing. */
  isOneSided: boolean;
}

/** The server looks at this many rows to tell how they are meant. Only counts come back. */
const SAMPLE_ROWS = 100_000;
const NEEDED = ['src', 'dst', 'start'] as const;
export const HOW_TO_MAP = 'name the columns with --map';

export async function describeColumns(client: WarehouseTable['client'], table: string): Promise<Column[]> {
  const described = await client.rows(`DESCRIBE TABLE ${tableName(table)}`, MOMENT);
  return described.map(({ name, type }) => columnOf(name as string, type as string));
}

async function addressParser(client: WarehouseTable['client']): Promise<string> {
  const lenient = 'IPv6StringToNumOrDefault';
  const found = await client.rows(`SELECT name FROM system.functions WHERE name = '${lenient}'`, MOMENT);
  return found.length > 0 ? lenient : 'IPv6StringToNum';
}

function withNeeded(chosen: Chosen, table: string): Reading['columns'] {
  const missing = NEEDED.filter((field) => !chosen[field]).map((field) => MAPPED_FIELDS[field].toLowerCase());
  if (missing.length > 0)
    throw new UserError(
      `${table}: no column was recognised as the ${missing.join(' or the ')}; ${HOW_TO_MAP}`,
    );
  const columns = chosen as Reading['columns'];
  if (columns.src.kind !== columns.dst.kind)
    throw new UserError(
      `${table}: "${columns.src.name}" and "${columns.dst.name}" hold addresses in different types`,
    );
  return columns;
}

/** Aggregates over some values of the first rows. Both are given by name. */
async function sampled(
  { client, from }: Pick<WarehouseTable, 'client' | 'from'>,
  values: Record<string, string>,
  sums: Record<string, string>,
): Promise<Record<string, number>> {
  const list = (named: object): string =>
    Object.entries(named)
      .map(([name, sql]) => `${sql} AS ${name}`)
      .join(', ');
  const [row = {}] = await client.rows(
    `SELECT ${list(sums)} FROM (SELECT ${list(values)} FROM ${from} LIMIT ${SAMPLE_ROWS})`,
  );
  return Object.fromEntries(Object.keys(sums).map((name) => [name, Number(row[name] ?? 0)]));
}

/** Seconds, or thousandths of them, and so on: whichever puts the times after 1973. */
async function ticksOf(table: Pick<WarehouseTable, 'client' | 'from'>, column: Column): Promise<number> {
  const { middle } = await sampled(
    table,
    { s_time: countIn(column) },
    { middle: 'medianExactIf(s_time, s_time > 0)' },
  );
  return [1e9, 1e6, 1e3].find((ticks) => middle / ticks >= 1e8) ?? 1;
}

function lookAtRows(
  table: Pick<WarehouseTable, 'client' | 'from'>,
  flow: FlowColumns,
): Promise<Record<string, number>> {
  const { addresses } = flow.reading;
  return sampled(
    table,
    {
      s_from: `cityHash64(${flow.src}, toUInt32(${flow.sport ?? 0}))`,
      s_to: `cityHash64(${flow.dst}, toUInt32(${flow.dport ?? 0}))`,
      s_unreadable: `${addresses.isUnreadable(flow.src)} OR ${addresses.isUnreadable(flow.dst)}`,
      s_stamp: flow.stamp,
      s_rate: flow.rate,
      s_dialogue: `${flow.proto} = ${TCP} AND ${carriesData(flow)}`,
      s_answer: flow.dstPackets ?? flow.dstBytes ?? '0',
    },
    {
      seen: 'count()',
      unreadable: 'countIf(s_unreadable)',
      undated: 'countIf(s_stamp < 100000000)',
      directed: 'uniqExact(s_from, s_to)',
      undirected: 'uniqExact(least(s_from, s_to), greatest(s_from, s_to))',
      rate: 'max(s_rate)',
      dialogues: 'countIf(s_dialogue)',
      answered: 'countIf(s_dialogue AND s_answer > 0)',
    },
  );
}

/** Finds out how the table holds its flows, or says why it cannot be read. `timeZone` is for times that are text. */
export async function openTable(
  client: WarehouseTable['client'],
  warehouse: Warehouse,
  timeZone: string,
): Promise<WarehouseTable> {
  const { table: name, mapping, sampling = '' } = warehouse;
  const table = { client, name, from: tableName(name) };
  const all = await describeColumns(client, name);
  const columns = withNeeded(chooseColumns(all, warehouse), name);
  const ticks = new Map<Column, number>();
  for (const column of [columns.start, columns.began, columns.end])
    if (column && isNumeric(column)) ticks.set(column, await ticksOf(table, column));
  const flow = new FlowColumns({
    columns,
    addresses: new AddressForm(columns.src.kind, await addressParser(client)),
    ticks,
    timeZone: mapping?.timeZone ?? timeZone,
    durationUnit: mapping?.durationUnit,
    rate: /^\d+$/.test(sampling) ? Math.max(1, Number(sampling.slice(0, 9))) : 1,
  });

  const { seen, unreadable, undated, directed, undirected, rate, dialogues, answered } = await lookAtRows(
    table,
    flow,
  );
  if (unreadable > seen / 2)
    throw new UserError(
      `${name}: "${columns.src.name}" and "${columns.dst.name}" do not both hold addresses; ${HOW_TO_MAP}`,
    );
  if (undated > seen / 2)
    throw new UserError(`${name}: "${columns.start.name}" does not hold times; ${HOW_TO_MAP}`);
  const preset = presetFor(all);
  const tellsReplies = (flow.dstPackets ?? flow.dstBytes) !== null;
  const isMirrored =
    flow.sport !== null && flow.dport !== null && 2 * (directed - undirected) > directed / 10;
  const guess = !tellsReplies && flow.state === null && (isMirrored || rate > 1) ? 'one-way' : 'two-way';
  const isOneWay = (mapping?.rows ?? preset?.rows ?? guess) !== 'two-way';
  const isOneSided = isOneWay ? !isMirrored : !tellsReplies || hidesAnswers(dialogues, answered);
  return { ...table, preset: preset?.name, flow, isOneWay, isOneSided };
}
