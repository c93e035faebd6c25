import { InvalidArgumentError, Option, type Command } from 'commander';
import { askForPasswordsWith, tryPassword } from '@engine/ingest/files/passwords';
import { DEFAULT_SETTINGS, type Settings, type Suppression } from '@shared/case/casework';
import { readBlockList } from '@shared/network/blocks';
import { DATE_ORDERS, type DateOrder, type TableMapping } from '@shared/traffic/table-mapping';
import { askUnseen } from './terminal';

export interface ReadingFlags {
  timeZone?: string;
  map?: string[];
  dateOrder?: DateOrder;
  year?: number;
  label?: string;
  from?: string;
  to?: string;
  threads?: number;
  password?: string;
  netflow?: boolean;
}

export interface AnalysisFlags extends ReadingFlags {
  home?: string[];
  baseline?: string[];
  anomalyOnly?: boolean;
  dataDir?: string;
  /** No flag: those of the network that the files belong to. */
  suppressions?: Suppression[];
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function timeZone(zone: string): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone: zone });
    return zone;
  } catch {
    throw new InvalidArgumentError('Give a zone such as UTC or Europe/Prague.');
  }
}

export function homeNetwork(text: string, earlier: string[] = []): string[] {
  const { blocks, unread } = readBlockList(text);
  if (blocks.length === 0 || unread.length > 0)
    throw new InvalidArgumentError('Give a network such as 10.0.0.0/8 or 2001:db8::/32.');
  return [...earlier, ...blocks];
}

export function withReadingOptions(command: Command): Command {
  return command
    .option('--time-zone <zone>', 'for times that name no zone, and for display (default: UTC)', timeZone)
    .option('--map <file>', 'column mapping for an unknown table; repeatable', collect)
    .addOption(new Option('--date-order <order>', 'for dates such as 03/04/2024').choices(DATE_ORDERS))
    .option('--year <year>', 'of the first row, for dates such as "Mar 10"', wholeNumber(1970, 2100))
    .option('--label <column>', 'the class column, where its name is not a usual one')
    .addOption(
      new Option('--password <text>', 'of a zip archive (default: asked for)').env('ODDFLOW_PASSWORD'),
    )
    .option('--netflow', 'read the flows that NetFlow or IPFIX datagrams in a capture report')
    .option('--from <time>', 'read only traffic from this ISO 8601 time on')
    .option('--to <time>', 'read only traffic before this ISO 8601 time')
    .option('--threads <count>', 'worker threads (default: one per core, up to 8)', wholeNumber(1, 64))
    .hook('preAction', () => {
      tryPassword(command.opts<ReadingFlags>().password ?? '');
      if (process.stdin.isTTY && process.stderr.isTTY)
        askForPasswordsWith((name) => askUnseen(`Password for ${name}: `));
    });
}

export const homeOption = (): Option =>
  new Option('--home <cidr>', 'a home network; repeatable (default: inferred)').argParser(homeNetwork);

export function withAnalysisOptions(command: Command): Command {
  return withReadingOptions(command)
    .addOption(homeOption())
    .option('--baseline <file>', 'earlier traffic or a saved baseline; repeatable', collect);
}

export const anomalyOnlyOption = (): Option =>
  new Option('--anomaly-only', 'run only the detectors that know no attack');

/** The flags, laid over `base`. */
export async function settingsOf(flags: AnalysisFlags, base = DEFAULT_SETTINGS): Promise<Settings> {
  const settings = {
    ...base,
    timeZone: flags.timeZone ?? base.timeZone,
    home: flags.home ?? base.home,
    labelColumn: flags.label ?? base.labelColumn,
    netflow: flags.netflow ?? base.netflow,
    anomalyOnly: flags.anomalyOnly ?? base.anomalyOnly,
  };
  if (flags.map) {
    const { readMappings } = await import('@engine/ingest/tables/planning/saved-mappings');
    settings.mappings = [
      ...(await Promise.all(flags.map.map((path) => readMappings(path)))).flat(),
      ...base.mappings,
    ];
  }
  if (flags.dateOrder ?? flags.year) {
    const forAll: TableMapping = { header: [], columns: {} };
    settings.mappings = [...settings.mappings, forAll].map((mapping) => ({
      ...mapping,
      dateOrder: flags.dateOrder ?? mapping.dateOrder,
      year: flags.year ?? mapping.year,
    }));
  }
  if (flags.from ?? flags.to) {
    const { parseRange } = await import('./time-range');
    settings.range = parseRange(flags.from, flags.to, settings.timeZone);
  }
  return settings;
}
