import type { Handlers } from '@shared/api';
import type { PayloadSearchApi } from '@shared/api/protocols';
import { UserError } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import type { Lookup } from '../../store/catalogue';
import type { Traffic } from '../../traffic/traffic';
import type { Desk } from '../kit/desk';
import type { Watch } from './tasks';

const LONGEST_TEXT = 1000;
const MOST_KEPT = 200;

/** By text, the most recently begun last. A search that has ended has no watch. */
const searchesOf = derived<[Traffic], Map<string, { flows: Promise<Uint32Array>; watch?: Watch }>>(
  () => new Map(),
);

function flowsWith(traffic: Traffic, text: string, runner: Runner): Promise<Uint32Array> {
  if (text === '' || text.length > LONGEST_TEXT)
    throw new UserError(`Search the payload for 1 to ${LONGEST_TEXT} characters.`);
  const searches = searchesOf(traffic);
  const known = searches.get(text);
  if (known) return known.flows;
  const watch = { stop: sharedColumn(Int32Array, 1), packetsDone: sharedColumn(Int32Array, 1) };
  const flows = runner.run('payloadSearch', 'search', { traffic, text, watch });
  searches.set(text, { flows, watch });
  flows.then(
    () => searches.set(text, { flows }),
    () => searches.delete(text),
  );
  if (searches.size > MOST_KEPT) searches.delete([...searches.keys()][0]);
  return flows;
}

/** The filter's `payload contains`. Every view that asks waits for the same search. */
export function payloadLookup(traffic: Traffic, runner: Runner): Lookup {
  return async (condition) => {
    if (!traffic.provides.payload) return [{ doubt: 'It needs packets, which this input does not have.' }];
    const texts = condition.kind === 'text' ? condition.texts : [];
    return Promise.all(texts.map(async (text) => ({ flows: await flowsWith(traffic, text, runner) })));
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
