import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_DATA_FOLDER } from '@engine/base/stored/default-data-folder';
import { hasNews, judgeNetwork } from '@engine/features/history/judge-network';
import { judgementJson } from '@engine/features/history/judgement-json';
import { DAY } from '@engine/features/history/store/day-file';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { recordVerdict } from '@engine/features/history/verdicts';
import { UserError } from '@shared/base/errors';
import { formatDay } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import type { Verdict } from '@shared/case/casework';
import { MOST_KEPT_DAYS, NAME_RULE, NETWORK_NAME } from '@shared/case/network';
import type { Day, Judgement } from '@shared/case/network';
import { SEVERITIES, type Severity } from '@shared/findings/finding';
import { collect, homeOption, wholeNumber, withReadingOptions } from '../options';
import { Outputs } from '../outputs';
import { printChanges } from '../print-changes';
import { printTable } from '../terminal';
import { addFiles } from '../track-files';
import {
  addFromWarehouse,
  checkWarehouseFlags,
  saveSlice,
  WAREHOUSE_OPTIONS,
  type WarehouseFlags,
} from '../track-warehouse';

interface Flags extends WarehouseFlags {
  json?: string;
  day?: Day;
  removeDay?: Day[];
  keepDays?: number;
  benign?: string[];
  attack?: string[];
  failOn?: Severity;
}

const EXIT_NEW_FINDING = 3;

function day(text: string): Day {
  if (DAY.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a date such as 2024-04-19.');
}

function networkName(name: string): string {
  if (NETWORK_NAME.test(name)) return name;
  throw new InvalidArgumentError(NAME_RULE);
}

/** What the flags say of the network is kept, so that later runs need not repeat it. */
async function keepSettings(network: NetworkStore, { timeZone, home, keepDays }: Flags): Promise<void> {
  const given = Object.entries({ timeZone, home, keepDays }).filter(([, value]) => value !== undefined);
  if (given.length > 0)
    await network.change((record) => ({
      ...record,
      settings: { ...record.settings, ...Object.fromEntries(given) },
    }));
}

async function judgeFindings(network: NetworkStore, flags: Flags): Promise<void> {
  const wanted = (['benign', 'attack'] satisfies Verdict[]).flatMap((verdict) =>
    (flags[verdict] ?? []).map((key) => ({ key, verdict })),
  );
  if (wanted.length === 0) return;
  const { findings, explained, benign, day } = await judgeNetwork(network, flags.day);
  for (const { key, verdict } of wanted) {
    const finding = [...findings, ...explained, ...benign].find((other) => other.key === key);
    if (!finding) throw new UserError(`${network.name}: ${day} has no finding with the key ${key}.`);
    await recordVerdict(network, finding, verdict);
  }
}

function print(name: string, judgement: Judgement): void {
  const { day, days, findings, explained, benign, suppressed, caveats } = judgement;
  console.log(`${name}: ${formatDay(day)}, against ${plural(days.length - 1, 'earlier day')}\n`);
  if (findings.length === 0) console.log('No finding is listed.');
  else
    printTable(
      ['Rank', 'Severity', 'Since', 'Key', 'Finding'],
      findings.map(({ severity, first, key, title }, place) => [
        String(place + 1),
        severity,
        first < day ? first : 'new',
        key,
        title,
      ]),
    );
  if (explained.length + benign.length + suppressed > 0)
    console.log(
      `Not listed: ${formatCount(explained.length)} usual here, ${formatCount(benign.length)} judged benign, ${formatCount(suppressed)} suppressed.`,
    );
  printChanges(judgement.changes, judgement.changeCounts);
  if (caveats.length > 0) console.log(`\n${caveats.join('\n')}`);
}

async function track(name: string, files: string[], flags: Flags, self: Command): Promise<void> {
  checkWarehouseFlags(self, files, flags);
  const outputs = new Outputs({ result: flags.json, slice: flags.slice }, [files, flags.map, flags.ca]);
  const network = new NetworkStore(resolve(flags.dataDir ?? DEFAULT_DATA_FOLDER), name);
  if (flags.slice) return saveSlice(network, flags, outputs);
  const isAdding = files.length > 0 || flags.warehouse !== undefined;
  if (!isAdding && !network.exists)
    throw new UserError(`${name}: there is no such network. Give it some files.`);
  await keepSettings(network, flags);
  for (const removed of flags.removeDay ?? []) await network.removeDay(removed);
  const told = flags.warehouse
    ? await addFromWarehouse(network, flags)
    : isAdding
      ? await addFiles(network, files, flags)
      : {};

  if ((await network.read()).days.length === 0) {
    await outputs.writeJson('result', () => ({
      network: name,
      ...told,
      day: null,
      findings: [],
      changes: [],
    }));
    return outputs.takeStandardOutput ? undefined : console.log(`${name}: the history has no day to judge.`);
  }
  await judgeFindings(network, flags);
  const judgement = await judgeNetwork(network, flags.day);
  await outputs.writeJson('result', () => ({ network: name, ...told, ...judgementJson(judgement) }));
  if (!outputs.takeStandardOutput) print(name, judgement);
  if (flags.failOn && (await hasNews(network, judgement, flags.failOn))) process.exitCode = EXIT_NEW_FINDING;
}

export const command = withReadingOptions(
  new Command('track')
    .description('add days to a network’s history, and judge the newest against it')
    .argument('<network>', 'its name', networkName)
    .argument('[file...]', 'captures, flow logs or folders')
    .option('--json <out>', 'write the result as JSON; - is standard output')
    .addOption(
      new Option(
        '--fail-on <severity>',
        `exit with ${EXIT_NEW_FINDING} if a new finding is this grave`,
      ).choices(SEVERITIES),
    )
    .option('--day <date>', 'judge this day instead of the newest', day)
    .option('--remove-day <date>', 'take a day out of the history; repeatable', (text, earlier?: string[]) =>
      collect(day(text), earlier),
    )
    .option('--benign <key>', 'judge a finding benign, so that it is no longer listed; repeatable', collect)
    .option(
      '--attack <key>',
      'judge a finding an attack, so that it never becomes usual; repeatable',
      collect,
    )
    .option('--keep-days <count>', 'how long the history is (default: 400)', wholeNumber(1, MOST_KEPT_DAYS))
    .addOption(homeOption())
    .option('--data-dir <folder>', 'where networks are kept (default: the application’s data folder)'),
).action(track);
for (const option of WAREHOUSE_OPTIONS) command.addOption(option.helpGroup('Warehouse:'));
