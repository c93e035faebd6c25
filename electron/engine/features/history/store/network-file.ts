import { z } from 'zod';
import { isTimeZone } from '@shared/base/time';
import { SUPPRESSION_KINDS, VERDICTS } from '@shared/case/casework';
import { MOST_KEPT_DAYS, NEW_NETWORK } from '@shared/case/network';
import type { Warehouse } from '@shared/case/warehouse';
import { SEVERITIES } from '@shared/findings/finding';
import type { StoredFormat } from '../../../base/stored/stored-file';
import { MAPPING } from '../../../ingest/tables/planning/saved-mappings';
import { DAY, SIGNATURE } from './day-file';

export const NETWORK_SETTINGS = z.object({
  timeZone: z.string().refine(isTimeZone),
  home: z.array(z.string()),
  keepDays: z.number().int().min(1).max(MOST_KEPT_DAYS),
  hostNames: z.record(z.string(), z.string()),
  suppressions: z.array(
    z.object({ id: z.string(), kind: z.enum(SUPPRESSION_KINDS), value: z.string(), reason: z.string() }),
  ),
  verdicts: z.array(SIGNATURE.extend({ verdict: z.enum(VERDICTS), title: z.string(), note: z.string() })),
});

/** Where a day's flows can be had again. */
const SOURCE = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('files'), paths: z.array(z.string()) }),
  z.object({ kind: z.literal('warehouse') }),
]);
export type Source = z.infer<typeof SOURCE>;

const PART = z.object({
  /** From its content. It names the part's file. */
  id: z.string().regex(/^[\da-f]{16}$/),
  source: SOURCE,
  flows: z.number(),
  bytes: z.number(),
  /** Of the findings that it shows by itself. */
  severities: z.array(z.enum(SEVERITIES)).optional(),
  /** When its first and last flows began, in seconds from the start of the day. */
  first: z.number(),
  last: z.number(),
});
export type KeptPart = z.infer<typeof PART>;

const KEPT_DAY = z.object({
  day: DAY,
  /** Its source said that no more will come. */
  isWhole: z.boolean(),
  parts: z.array(PART).min(1),
});
export type KeptDay = z.infer<typeof KEPT_DAY>;

export const WAREHOUSE: z.ZodType<Warehouse> = z.object({
  url: z.string(),
  user: z.string(),
  table: z.string(),
  mapping: MAPPING.optional(),
  sampling: z.string().optional(),
  authority: z.string().optional(),
});

const NETWORK = z.object({
  settings: NETWORK_SETTINGS,
  /** Oldest first. */
  days: z.array(KEPT_DAY),
  warehouse: WAREHOUSE.optional(),
});
export type NetworkRecord = z.infer<typeof NETWORK>;

export const EMPTY_NETWORK: NetworkRecord = { settings: NEW_NETWORK, days: [] };

export const NETWORK_FORMAT: StoredFormat<NetworkRecord> = { name: 'network', version: 1, schema: NETWORK };
