import { readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { Option, type Command } from 'commander';
import type { NetworkStore } from '@engine/features/history/store/network-store';
import type { WarehouseTable } from '@engine/ingest/warehouse/open-table';
import { messageOf, UserError } from '@shared/base/errors';
import type { TimeRange } from '@shared/base/time';
import { isExposed, warehouseUrl, type Warehouse } from '@shared/case/warehouse';
import { networks } from '@shared/network/addresses';
import { homeNetwork, settingsOf, wholeNumber, type AnalysisFlags } from './options';
import type { Outputs } from './outputs';
import { ENDING_SIGNALS } from './temporary-folder';
import { askUnseen, clearProgress, showProgress, warn } from './terminal';

export interface WarehouseFlags extends AnalysisFlags {
  warehouse?: string;
  table?: string;
  user?: string;
  ca?: string;
  sampling?: string;
  querySeconds?: number;
  slice?: string;
  host?: string[];
}

const PASSWORD = 'ODDFLOW_WAREHOUSE_PASSWORD';
const EXIT_WRONG_USAGE = 2;

export const WAREHOUSE_OPTIONS = [
  new Option(
    '--warehouse <url>',
    `add the days of a ClickHouse table; the password is asked for, or is in ${PASSWORD}`,
  ),
  new Option('--table <name>', 'as database.table'),
  new Option('--user <name>', 'an account that may read it (default: default)'),
  new Option('--ca <file>', 'the authority that signed the server’s certificate, in PEM'),
  new Option('--sampling <column|rate>', 'the sampling rate, where its column has no usual name'),
  new Option('--query-seconds <count>', 'how long one query may take (default: 3600)').argParser(
    wholeNumber(1, 86_400),
  ),
  new Option('--slice <out>', 'write the flows of --from to --to as CSV, and add nothing'),
  new Option('--host <cidr>', 'only this host’s flows in the slice; repeatable').argParser(homeNetwork),
];

/** The address is checked here and not by its option, whose message would repeat a password in it. */
export function checkWarehouseFlags(command: Command, files: string[], flags: WarehouseFlags): void {
  const refuse = (message: string): never =>
    command.error(`error: ${message}`, { exitCode: EXIT_WRONG_USAGE });
  if (flags.warehouse === undefined) {
    const stray = WAREHOUSE_OPTIONS.find((option) => option.attributeName() in flags);
    return stray && refuse(`${stray.long} needs --warehouse`);
  }
  if (files.length > 0) refuse('give files or --warehouse, not both');
  if (!flags.table) refuse('--warehouse needs --table');
  if ((flags.map?.length ?? 0) > 1) refuse('a table of a warehouse has one --map');
  if (flags.slice && !(flags.from && flags.to)) refuse('--slice needs --from and --to');
  if (flags.host && !flags.slice) refuse('--host needs --slice');
  try {
    warehouseUrl(flags.warehouse);
  } catch (error) {
    refuse(messageOf(error));
  }
}

async function readAuthority(path: string): Promise<string> {
  const certificates = (await readFile(path, 'utf8')).match(
    /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g,
  );
  if (!certificates) throw new UserError(`${path}: it holds no certificate in PEM`);
  return certificates.join('\n');
}

async function passwordFor({ url, user }: Warehouse): Promise<string> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  const password =
    process.env[PASSWORD] ?? (canAsk ? await askUnseen(`Password of ${user} at ${url}: `) : '');
  if (password && isExposed(url))
    warn(`${url}: without https, the password and the flows travel unencrypted`);
  return password;
}

/**
 * The network remembers how its table is read. Where to connect and whom to trust come from the command line alone,
 * since a history may have been handed over.
 */
async function withNamedTable<Result>(
  network: NetworkStore,
  flags: WarehouseFlags,
  use: (table: WarehouseTable, warehouse: Warehouse, range?: TimeRange) => Promise<Result>,
): Promise<Result> {
  const { withTable } = await import('@engine/features/history/warehouse/with-table');
  const record = await network.read();
  const timeZone = flags.timeZone ?? record.settings.timeZone;
  const { mappings, range } = await settingsOf({ ...flags, timeZone });
  const [url, table] = [warehouseUrl(flags.warehouse ?? ''), flags.table ?? ''];
  const kept =
    record.warehouse?.url === url && record.warehouse.table === table ? record.warehouse : undefined;
  const warehouse: Warehouse = {
    url,
    table,
    user: flags.user ?? kept?.user ?? 'default',
    mapping: flags.map ? mappings[0] : kept?.mapping,
    sampling: flags.sampling ?? kept?.sampling,
    authority: flags.ca && (await readAuthority(flags.ca)),
  };
  const password = await passwordFor(warehouse);

  // An interrupt first stops the query on the server, and then ends the program.
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => stop.abort(signal);
  for (const signal of ENDING_SIGNALS) process.once(signal, interrupt);
  try {
    const access = { password, timeZone, signal: stop.signal, patience: flags.querySeconds };
    return await withTable(warehouse, access, (opened) => use(opened, warehouse, range ?? undefined));
  } finally {
    clearProgress();
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
    if (stop.signal.aborted) process.exit(128 + constants.signals[stop.signal.reason as NodeJS.Signals]);
  }
}

/** Gives what the result says of it. */
export function addFromWarehouse(network: NetworkStore, flags: WarehouseFlags): Promise<object> {
  return withNamedTable(network, flags, async (table, warehouse, range) => {
    const { addWarehouseDays } = await import('@engine/features/history/warehouse/with-table');
    await network.change((record) => ({ ...record, warehouse }));
    const added = await addWarehouseDays(network, table, { range, onDay: showProgress });
    if (added.length === 0) warn(`${table.name}: it holds no day that the history lacks`);
    return { added };
  });
}

export function saveSlice(
  network: NetworkStore,
  flags: WarehouseFlags,
  outputs: Outputs<'slice' | 'result'>,
): Promise<void> {
  return withNamedTable(network, flags, async (table, _, range) => {
    const { sliceOf } = await import('@engine/features/history/warehouse/with-table');
    await outputs.write(
      'slice',
      await sliceOf(table, { range: range as TimeRange, hosts: networks(...(flags.host ?? [])) }),
    );
  });
}
