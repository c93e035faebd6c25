import { z } from 'zod';
import { parseAddress } from '@shared/network/addresses';
import type { StoredFormat } from '../../base/stored/stored-file';
import { addContent } from '../../detect/detectors/payload/abnormal';
import { collisionRate, filterFor } from '../../detect/detectors/payload/sensors/bloom-filter';

export const MOST_SOURCES = 10_000;
export const MOST_FRAGMENTS = 500;
export const LARGEST_SUMMARY_BYTES = 2_000_000;
const [LEAST_FILTER_BYTES, MOST_FILTER_BYTES] = [2 ** 10, 2 ** 19];
/** A fuller filter would match content that no site ever saw. Oddflow's own stay below a fifth of this. */
const MOST_COLLISIONS = 0.03;

function isSoundFilter(text: string): boolean {
  const filter = Buffer.from(text, 'base64');
  const sized =
    Number.isInteger(Math.log2(filter.length)) &&
    filter.length >= LEAST_FILTER_BYTES &&
    filter.length <= MOST_FILTER_BYTES;
  return sized && collisionRate(filter) <= MOST_COLLISIONS;
}

export const SITE_NAME = z
  .string()
  .trim()
  .regex(/^[^\p{C}]{1,60}$/u);

/** It comes from strangers, so every field is bounded. */
const SUMMARY = z.object({
  site: SITE_NAME,
  /** A Bloom filter of the 5-grams of abnormal content, in base64. */
  filter: z.base64().refine(isSoundFilter),
  sources: z
    .array(
      z
        .string()
        .max(45)
        .refine((text) => parseAddress(text) !== null),
    )
    .max(MOST_SOURCES),
});
export type SiteSummary = z.infer<typeof SUMMARY>;

export const SUMMARY_FORMAT: StoredFormat<SiteSummary> = {
  name: 'site summary',
  version: 1,
  schema: SUMMARY,
};

/** `fragments` have one character per byte. */
export function buildSummary(site: string, fragments: string[], sources: string[]): SiteSummary {
  const filter = filterFor(fragments.join('').length, LEAST_FILTER_BYTES, MOST_FILTER_BYTES);
  for (const fragment of fragments) addContent(filter, Buffer.from(fragment, 'latin1'));
  return { site, filter: Buffer.from(filter).toString('base64'), sources };
}
