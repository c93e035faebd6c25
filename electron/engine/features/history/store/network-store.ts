import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { NAME_RULE, NETWORK_NAME, type Alarm, type Day } from '@shared/case/network';
import { collectGarbage } from '../../../base/pool/collect-garbage';
import { namesIn, removeFolder } from '../../../base/stored/leftovers';
import { whileLocked } from '../../../base/stored/lock';
import { replaceFile } from '../../../base/stored/replace-file';
import { readStored, writeStored } from '../../../base/stored/stored-file';
import { mergeSummaries } from '../summary/merge';
import { daysBetween, type DaySummary } from '../summary/rows';
import { encodePart, readPart, type Part } from './day-file';
import {
  EMPTY_NETWORK,
  NETWORK_FORMAT,
  type KeptDay,
  type KeptPart,
  type NetworkRecord,
  type Source,
} from './network-file';

const RECORD = 'network.json';
const PART_ENDING = '.oddflow-day';
const ORPHAN_MS = 3_600_000;

export const digestOf = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

export const partsOn = ({ days }: NetworkRecord, day: Day): KeptPart[] =>
  days.find((kept) => kept.day === day)?.parts ?? [];

/** A clock that runs ahead must not push a whole history out, so days are counted back from today at the latest. */
function withinKeep(record: NetworkRecord): NetworkRecord {
  const today = new Date().toISOString().slice(0, 10);
  const newest = record.days.findLast(({ day }) => daysBetween(today, day) <= 1)?.day ?? today;
  return {
    ...record,
    days: record.days.filter(({ day }) => daysBetween(day, newest) < record.settings.keepDays),
  };
}

const LARGE_DAY_ROWS = 200_000;

/** V8 lets its heap grow to several times what is alive, which with the largest days is gigabytes. */
function tidyAfter({ rows }: DaySummary): void {
  if (rows.length >= LARGE_DAY_ROWS) collectGarbage();
}

interface Addition {
  source: Source;
  isWhole?: boolean;
  witnesses?: number[];
  /** What the calendar shows until the day is judged, if the summary has no alarms of its own. */
  alarms?: Alarm[];
  /** The ids of the day's parts as the caller saw them, and of those that stay. Without it none stays. */
  beside?: { seen: string[]; staying: string[] };
}

/**
 * A network's folder. Its record names the parts, whose files never change, and is replaced in one step once they
 * are written. So whatever goes wrong meanwhile leaves the former history whole. All else in the folder is derived.
 */
export class NetworkStore {
  readonly folder: string;
  private readonly path: string;

  constructor(
    dataFolder: string,
    readonly name: string,
  ) {
    if (!NETWORK_NAME.test(name)) throw new UserError(NAME_RULE);
    this.folder = join(dataFolder, 'networks', name);
    this.path = join(this.folder, RECORD);
  }

  static async all(dataFolder: string): Promise<NetworkStore[]> {
    return (await namesIn(join(dataFolder, 'networks')))
      .filter((name) => NETWORK_NAME.test(name))
      .sort()
      .map((name) => new NetworkStore(dataFolder, name))
      .filter(({ exists }) => exists);
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  read(): Promise<NetworkRecord> {
    return readStored(NETWORK_FORMAT, this.path, EMPTY_NETWORK);
  }

  /** Changes the record as it is now, and deletes the parts that it no longer names. */
  async change(
    edit: (record: NetworkRecord) => NetworkRecord | Promise<NetworkRecord>,
  ): Promise<NetworkRecord> {
    try {
      return await whileLocked(this.path, async () => {
        const before = await this.read();
        const record = withinKeep(await edit(before));
        if (before.days.length > 0 && record.settings.timeZone !== before.settings.timeZone)
          throw new UserError(
            `${this.name}: its days are counted in ${before.settings.timeZone}, which cannot change.`,
          );
        await writeStored(NETWORK_FORMAT, this.path, NETWORK_FORMAT.schema.parse(record));
        await this.sweep(before, record);
        return record;
      });
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(
        `${this.name}: the history could not be written, and is as it was: ${messageOf(error)}`,
      );
    }
  }

  /** False, with nothing added, if another writer has changed the parts that `beside` saw. */
  async add(
    summary: DaySummary,
    { source, isWhole = false, witnesses = [], alarms, beside }: Addition,
  ): Promise<boolean> {
    const { day, rows } = summary;
    const bytes = encodePart({ ...summary, witnesses });
    const part: KeptPart = {
      id: digestOf(bytes),
      source,
      severities: (summary.alarms ?? alarms)?.map(({ severity }) => severity),
      flows: sumOf(rows, ({ flows }) => flows),
      bytes: sumOf(rows, ({ sent, received }) => sent + received),
      first: rows.reduce((least, { first }) => Math.min(least, first), rows[0]?.first ?? 0),
      last: rows.reduce((most, { last }) => Math.max(most, last), 0),
    };
    let isAdded = false;
    await this.change(async (record) => {
      const present = partsOn(record, day);
      if (beside && present.map(({ id }) => id).join() !== beside.seen.join()) return record;
      isAdded = true;
      const parts = [...present.filter(({ id }) => id !== part.id && beside?.staying.includes(id)), part];
      const kept = {
        day,
        isWhole,
        parts: parts.sort((a, b) => a.first - b.first || a.id.localeCompare(b.id)),
      };
      const days = [...record.days.filter((other) => other.day !== day), kept];
      const next = withinKeep({ ...record, days: days.sort((a, b) => a.day.localeCompare(b.day)) });
      if (next.days.includes(kept)) await replaceFile(this.pathOf(day, part), bytes, { mode: 0o600 });
      return next;
    });
    tidyAfter(summary);
    return isAdded;
  }

  async removeDay(day: Day): Promise<void> {
    await this.change((record) => {
      if (partsOn(record, day).length === 0)
        throw new UserError(`${this.name}: its history has no day ${day}.`);
      return { ...record, days: record.days.filter((kept) => kept.day !== day) };
    });
  }

  remove(): Promise<void> {
    return removeFolder(this.folder);
  }

  async readPart(day: Day, part: KeptPart): Promise<Part> {
    try {
      return await readPart(this.pathOf(day, part));
    } catch (error) {
      throw new UserError(`${this.name}: ${messageOf(error)} Remove ${day}, or add it again.`, {
        cause: error,
      });
    }
  }

  async readDay({ day, parts }: KeptDay): Promise<DaySummary> {
    const summary = mergeSummaries(await Promise.all(parts.map((part) => this.readPart(day, part))));
    tidyAfter(summary);
    return summary;
  }

  /** Reads under no lock, and again if a writer has taken a part away meanwhile. */
  async reading<Result>(use: (record: NetworkRecord) => Promise<Result>): Promise<Result> {
    for (;;) {
      const record = await this.read();
      try {
        return await use(record);
      } catch (error) {
        if (JSON.stringify((await this.read()).days) === JSON.stringify(record.days)) throw error;
      }
    }
  }

  private pathOf(day: Day, { id }: KeptPart): string {
    return join(this.folder, `${day}.${id}${PART_ENDING}`);
  }

  private pathsIn({ days }: NetworkRecord): Set<string> {
    return new Set(days.flatMap(({ day, parts }) => parts.map((part) => this.pathOf(day, part))));
  }

  /** A young part that no record has named may belong to a writer that stalled and lost its lock. */
  private async sweep(before: NetworkRecord, record: NetworkRecord): Promise<void> {
    const [wasNamed, isNamed] = [this.pathsIn(before), this.pathsIn(record)];
    for (const name of await namesIn(this.folder)) {
      const path = join(this.folder, name);
      if (!name.endsWith(PART_ENDING) || isNamed.has(path)) continue;
      const { mtimeMs = 0 } = (await stat(path).catch(() => undefined)) ?? {};
      if (wasNamed.has(path) || Date.now() - mtimeMs > ORPHAN_MS) await rm(path, { force: true });
    }
  }
}
