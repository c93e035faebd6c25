import { parseAddress } from '@shared/network/addresses';
import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import { addressWords, findAddress, NO_ADDRESS } from '../address-book';
import { textAt } from '../text-dictionary';
import type { Traffic } from '../traffic';

/** Gives what `read` makes of the text of an event's code, and reads each text once. */
export function textReader<Value>(
  { events }: Traffic,
  read: (text: string) => Value,
): (code: number) => Value {
  const known = new Map<number, Value>();
  return (code) => {
    if (!known.has(code)) known.set(code, read(textAt(events.texts, code)));
    return known.get(code) as Value;
  };
}

export const eventTexts = derived((traffic: Traffic) => textReader(traffic, String));

/** Indexing the addresses costs as much as this many scans of them. */
const SCANS_BEFORE_INDEXING = 32;

/** Gives the code of a written address, or NO_ADDRESS if it is in no flow. */
export const addressCodes = derived(({ addresses }: Traffic): ((text: string) => number) => {
  let index: KeyIndex | undefined;
  let scans = 0;
  return (text) => {
    if (scans++ < SCANS_BEFORE_INDEXING) return findAddress(addresses, text);
    const words = parseAddress(text);
    if (!words) return NO_ADDRESS;
    if (!index) {
      index = new KeyIndex();
      for (let code = 0; code < addresses.count; code++) index.add(...addressWords(addresses, code));
    }
    return Math.max(NO_ADDRESS, index.find(...words));
  };
});
