import { sumOf } from '@shared/base/statistics';
import type { SiteFilter } from '@shared/methods/payloads';
import {
  addGram,
  filterFor,
  GRAM_LENGTH,
  gramHashes,
  hasGram,
  runsWhere,
  type BloomFilter,
} from './sensors/bloom-filter';
import { isLogin } from './sensors/logins';
import type { Remark } from './sensors/sensor';

/** Shorter stretches of bytes turn up in ordinary content too. */
const SHORTEST_FRAGMENT = 12;
const LONGEST_FRAGMENT = 512;
const MATCHING_GRAMS = SHORTEST_FRAGMENT - GRAM_LENGTH + 1;

/**
 * The stretches of an abnormal message that a sensor remarked on, less whatever normal messages hold too and
 * whatever is confidential. Abnormal models are made of these alone.
 */
export function abnormalFragments(bytes: Buffer, remarks: Remark[], normal: BloomFilter): Buffer[] {
  if (isLogin(bytes)) return [];
  const marked = new Uint8Array(bytes.length);
  for (const { start, end, confidential } of remarks) if (!confidential) marked.fill(1, start, end);
  const grams = gramHashes(bytes);
  const known = runsWhere(grams.length, (at) => hasGram(normal, grams[at]));
  for (const [first, end] of known)
    if (end - first >= GRAM_LENGTH) marked.fill(0, first, end + GRAM_LENGTH - 1);
  return runsWhere(bytes.length, (at) => marked[at] === 1)
    .filter(([start, end]) => end - start >= SHORTEST_FRAGMENT)
    .map(([start, end]) => bytes.subarray(start, Math.min(end, start + LONGEST_FRAGMENT)));
}

export function addContent(filter: BloomFilter, bytes: Uint8Array): void {
  for (const hash of gramHashes(bytes)) addGram(filter, hash);
}

const NORMAL_BYTES = 2_000_000;

/** The n-grams of an even share of the given messages. */
export function normalContent(messages: Buffer[]): BloomFilter {
  const bytes = sumOf(messages, ({ length }) => length);
  const filter = filterFor(Math.min(bytes, NORMAL_BYTES), 2 ** 10, 2 ** 22);
  for (let at = 0; at < messages.length; at += Math.ceil(bytes / NORMAL_BYTES) || 1)
    addContent(filter, messages[at]);
  return filter;
}

/** The stretches of a message, given as its grams, that an abnormal model holds. */
export function matchingSpans(filter: BloomFilter, grams: Int32Array): { start: number; end: number }[] {
  return runsWhere(grams.length, (at) => hasGram(filter, grams[at]))
    .filter(([first, end]) => end - first >= MATCHING_GRAMS)
    .map(([start, end]) => ({ start, end: end + GRAM_LENGTH - 1 }));
}

export interface RemoteModel {
  site: string;
  filter: BloomFilter;
}

/** A filter that matches more of a service than this describes its ordinary traffic, by mistake or by design. */
const MOST_MATCHED_SHARE = 0.2;

/** Other sites' abnormal models that can be trusted for a service, given a sample of its messages. */
export function trustedSites(sites: SiteFilter[], sample: Buffer[]): RemoteModel[] {
  if (sites.length === 0) return [];
  const grams = sample.map((bytes) => gramHashes(bytes));
  return sites
    .map(({ site, filter }) => ({ site, filter: Buffer.from(filter, 'base64') }))
    .filter(
      ({ filter }) =>
        grams.filter((own) => matchingSpans(filter, own).length > 0).length <=
        MOST_MATCHED_SHARE * sample.length,
    );
}

export function remoteRemarks(sites: RemoteModel[], bytes: Buffer): Remark[] {
  if (sites.length === 0) return [];
  const grams = gramHashes(bytes);
  return sites.flatMap(({ site, filter }) =>
    matchingSpans(filter, grams).map((span) => ({
      ...span,
      site,
      bits: 12,
      text: `The site “${site}” reported this content as abnormal.`,
    })),
  );
}
