import type { Handlers } from '@shared/api';
import type { PayloadSearchApi } from '@shared/api/protocols';
import { UserError } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import { formatCount } from '@shared/base/units';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import type { Lookup } from '../../store/catalogue';
import type { Traffic } from '../../traffic/traffic';
import type { Desk } from '../kit/desk';
import type { Watch } from './tasks';

/** The matcher's states must fit 16 bits, and a character takes up to five. */
const MOST_CHARACTERS = 10_000;
/** As in Wireshark: 4d:5a:90. */
const BYTES_IN_HEX = /^[\da-f]{2}(:[\da-f]{2})+$/i;
const MOST_KEPT = 200;

/** By their texts, the most recently begun last. A search that has ended has no watch. */
const searchesOf = derived<[Traffic], Map<string, { flows: Promise<Uint32Array>; watch?: Watch }>>(
  () => new Map(),
);

/** Windows' protocols send text as UTF-16. What reads as bytes may be meant as text too, as a time or a hardware address. */
const formsOf = (text: string, isHex: boolean): Uint8Array[] =>
  [
    Buffer.from(text),
    isHex ? Buffer.from(text.replaceAll(':', ''), 'hex') : Buffer.from(text, 'utf16le'),
  ].map((bytes) => new Uint8Array(bytes));

function flowsWith(traffic: Traffic, texts: string[], areHex: boolean, runner: Runner): Promise<Uint32Array> {
  const key = JSON.stringify(texts);
  const searches = searchesOf(traffic);
  const known = searches.get(key);
  if (known) return known.flows;
  const watch = { stop: sharedColumn(Int32Array, 1), packetsDone: sharedColumn(Int32Array, 1) };
  const patterns = texts.flatMap((text) => formsOf(text, areHex));
  const flows = runner.run('payloadSearch', 'search', { traffic, patterns, ignoresCase: !areHex, watch });
  searches.set(key, { flows, watch });
  flows.then(
    () => searches.set(key, { flows }),
    () => searches.delete(key),
  );
  if (searches.size > MOST_KEPT) searches.delete([...searches.keys()][0]);
  return flows;
}

/** The filter's `payload contains`. Every view that asks waits for the same search. */
export function payloadLookup(traffic: Traffic, runner: Runner): Lookup {
  return async (condition) => {
    if (!traffic.provides.payload) return [{ doubt: 'It needs packets, which this input does not have.' }];
    const texts = condition.kind === 'text' ? condition.texts : [];
    if (texts.includes('') || texts.join('').length > MOST_CHARACTERS)
      throw new UserError(`Search the payload for 1 to ${formatCount(MOST_CHARACTERS)} characters.`);
    const searches = [false, true].map(async (areHex) => {
      const alike = texts.filter((text) => BYTES_IN_HEX.test(text) === areHex);
      return alike.length > 0 ? [{ flows: await flowsWith(traffic, alike, areHex, runner) }] : [];
    });
    return (await Promise.all(searches)).flat();
  };
}

export function payloadSearchApi(desk: Desk): Handlers<PayloadSearchApi> {
  const running = (): Watch[] =>
    [...searchesOf(desk.analysis().traffic).values()].flatMap(({ watch }) => watch ?? []);
  return {
    payloadSearchProgress() {
      const done = running().map(({ packetsDone }) => Atomics.load(packetsDone, 0));
      return done.length > 0 ? Math.min(...done) / (desk.analysis().traffic.packets.count || 1) : null;
    },
    cancelPayloadSearch: () => running().forEach(({ stop }) => Atomics.store(stop, 0, 1)),
  };
}
