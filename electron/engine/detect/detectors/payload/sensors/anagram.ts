import { formatShare } from '@shared/base/units';
import { addGram, GRAM_LENGTH, gramHashes, hasGram, runsWhere, type BloomFilter } from './bloom-filter';
import { withoutCredentials } from './logins';
import type { Sensor } from './sensor';

/** Anagram: the share of a message's n-grams that training never saw. */
export function anagramSensor(
  filterBytes: number,
  gramLength = GRAM_LENGTH,
): Sensor<Int32Array, BloomFilter> {
  return {
    id: 'anagram',
    leastThreshold: { vote: () => 0.2, alert: 0.4 },
    read: (message) => gramHashes(withoutCredentials(message), gramLength),
    visitContent: (grams, visit) => grams.forEach((hash) => visit(hash)),

    train(items) {
      const filter = new Uint8Array(filterBytes);
      for (const grams of items) for (const hash of grams) addGram(filter, hash);
      return filter;
    },

    merge(filters) {
      const union = new Uint8Array(filterBytes);
      for (const filter of filters) for (let at = 0; at < filterBytes; at++) union[at] |= filter[at];
      return union;
    },

    judge(filter) {
      const score = (grams: Int32Array): number => {
        let unseen = 0;
        for (let at = 0; at < grams.length; at++) if (!hasGram(filter, grams[at])) unseen++;
        return unseen / grams.length;
      };
      return {
        score,
        explain(message, threshold) {
          const grams = gramHashes(withoutCredentials(message), gramLength);
          const share = score(grams);
          if (!(share >= threshold)) return [];
          const text = `${formatShare(share)} of its ${gramLength}-byte sequences are new to this service; normal messages stay below ${formatShare(threshold)}.`;
          const bits = 2 * Math.log2(1 + (share - threshold) * grams.length);
          // One new byte spoils the grams that start just before it, so those bytes are not marked.
          return runsWhere(grams.length, (at) => !hasGram(filter, grams[at])).map(([first, end]) => ({
            start: first === 0 ? 0 : Math.min(first + gramLength - 1, end - 1),
            end: end === grams.length ? message.length : end,
            text,
            bits,
          }));
        },
      };
    },
  };
}
