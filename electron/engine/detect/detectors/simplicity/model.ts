import { resized } from '@shared/base/memory';
import type { EventKind } from '@shared/methods/simplicity';
import { KeyIndex } from '../../../base/columns/key-index';
import { allRows } from '../../../base/columns/rows';
import { AddressBookBuilder, addressWords, type AddressBook } from '../../../traffic/address-book';
import { eventsIn, KEY_SIZE, SUMS_SIZE, type Channels } from './channels';
import type { Protocol } from './events';

/** Channels with the address book that their codes point into. */
export interface AddressedChannels {
  channels: Channels;
  addresses: AddressBook;
}

/** Counts and sums only, from which the prototypes of any context can be worked out. */
export interface SimplicityModel extends AddressedChannels {
  kind: EventKind;
  protocols: Protocol[];
  /** The threshold that held-out scores of the baseline gave, and the parameters for which it holds. */
  calibration: { threshold: number; parameters: string };
}

/** A baseline keeps its busiest channels, up to this many. */
const MOST_CHANNELS = 400_000;

function busiest(channels: Channels): Uint32Array {
  const all = allRows(channels.count);
  if (channels.count <= MOST_CHANNELS) return all;
  const counts = Float64Array.from(all, (channel) => eventsIn(channels, channel));
  const bar = counts.toSorted()[channels.count - MOST_CHANNELS];
  let ties = MOST_CHANNELS - counts.reduce((above, count) => above + (count > bar ? 1 : 0), 0);
  return all.filter((channel) => counts[channel] > bar || (counts[channel] === bar && ties-- > 0));
}

/** Adds up tables of channels. Addresses of `first`, if it is given, keep their codes. */
export function mergeChannels(parts: AddressedChannels[], first?: AddressBook): AddressedChannels {
  const book = new AddressBookBuilder();
  for (let code = 1; first && code < first.count; code++) book.add(...addressWords(first, code));
  const index = new KeyIndex();
  const sums = new Float64Array(SUMS_SIZE * MOST_CHANNELS * parts.length);
  for (const { channels, addresses } of parts) {
    const recode = (code: number): number => code && book.add(...addressWords(addresses, code));
    for (const channel of busiest(channels)) {
      const [source, destination, port, protocol] = channels.keys.subarray(KEY_SIZE * channel);
      const merged = index.add(recode(source), recode(destination), port, protocol);
      for (let at = 0; at < SUMS_SIZE; at++)
        sums[SUMS_SIZE * merged + at] += channels.sums[SUMS_SIZE * channel + at];
    }
  }
  return {
    channels: {
      count: index.size,
      keys: resized(index.words, KEY_SIZE * index.size),
      sums: resized(sums, SUMS_SIZE * index.size),
    },
    addresses: book.finish(),
  };
}
