import type { Day } from '@shared/case/network';
import { alarmsInRows } from './judge/day/alarms';
import { alarmKeys } from './judge/findings';
import { firstComers, foremostFirst, isOutside, thingsOf } from './judge/things';
import { readDerived, writeDerived } from './store/derived';
import type { KeptDay } from './store/network-file';
import type { NetworkStore } from './store/network-store';

/** The first and last day of everything in a history, by `thingKey`. */
export type Ledger = Map<string, [first: Day, last: Day]>;

interface Saved {
  /** The `stampOf` each day that it was made from. */
  stamps: string[];
  entries: [string, [Day, Day]][];
}

export const stampOf = ({ day, parts }: KeptDay): string => `${day} ${parts.map(({ id }) => id).join()}`;

const MOST_ENTRIES = 400_000;

/** Makes room, from among the parties and visitors: first those of one day, then those not seen for longest. */
function forgetPassers(ledger: Ledger): void {
  if (ledger.size <= MOST_ENTRIES) return;
  const ranks = [...ledger]
    .filter(([key]) => isOutside(key.slice(0, key.indexOf(' '))))
    .map(([key, [first, last]]) => ({ key, isOnce: Number(first === last), last }))
    .sort((a, b) => b.isOnce - a.isOnce || Number(a.last > b.last) - Number(a.last < b.last));
  for (const { key } of ranks.slice(0, ledger.size - MOST_ENTRIES)) ledger.delete(key);
}

/** Of all days but the newest, which may still be growing. Only days that it does not know yet are read. */
export async function ledgerOf(network: NetworkStore, days: KeptDay[]): Promise<Ledger> {
  const settled = days.slice(0, -1);
  const [stamps, oldest] = [settled.map(stampOf), days[0].day];
  const saved = await readDerived<Saved>(network, 'ledger');
  // Days that have aged out need no new start: what they had is now first seen on the oldest day at the earliest.
  const known = saved?.stamps.filter((stamp) => stamp >= oldest) ?? [];
  const isValid = !!saved && known.every((stamp) => stamps.includes(stamp));
  const ledger: Ledger = new Map();
  for (const [key, [first, last]] of isValid ? saved.entries : [])
    if (last >= oldest) ledger.set(key, [first < oldest ? oldest : first, last]);

  const missing = settled.filter((kept) => !isValid || !known.includes(stampOf(kept)));
  for (const kept of missing) {
    const summary = await network.readDay(kept);
    const { day } = kept;
    for (const key of [
      ...thingsOf({ ...summary, rows: foremostFirst(summary.rows) }, firstComers()).keys(),
      ...(summary.alarms ?? alarmsInRows(summary.rows)).flatMap(alarmKeys),
    ]) {
      const [first, last] = ledger.get(key) ?? [day, day];
      ledger.set(key, [first < day ? first : day, last > day ? last : day]);
    }
    forgetPassers(ledger);
  }
  if (missing.length > 0 || saved?.stamps.length !== stamps.length)
    await writeDerived(network, 'ledger', { stamps, entries: [...ledger] } satisfies Saved);
  return ledger;
}
