import { join } from 'node:path';
import { z } from 'zod';
import { isTimeZone } from '@shared/base/time';
import {
  DATE_ORDERS,
  DURATION_UNITS,
  MAPPED_FIELDS,
  ROW_KINDS,
  TIME_NUMBERS,
  type MappedField,
  type TableMapping,
} from '@shared/traffic/table-mapping';
import { encodeStored, readStored, updateStored, type StoredFormat } from '../../../base/stored/stored-file';
import { sameHeader } from './plan-table';

export const MAPPING: z.ZodType<TableMapping> = z.strictObject({
  header: z.array(z.string()).default([]),
  columns: z.partialRecord(z.enum(Object.keys(MAPPED_FIELDS) as MappedField[]), z.string()).default({}),
  rows: z.enum(ROW_KINDS).optional(),
  durationUnit: z.enum(DURATION_UNITS).optional(),
  timeZone: z.string().refine(isTimeZone).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  timeNumbers: z.enum(TIME_NUMBERS).optional(),
  year: z.int().min(1970).max(2100).optional(),
});

export const MAPPINGS_FORMAT: StoredFormat<TableMapping[]> = {
  name: 'table mapping',
  version: 2,
  schema: z.array(MAPPING),
  earlier: { 1: z.array(MAPPING) },
};

const pathIn = (dataFolder: string): string => join(dataFolder, 'mappings.json');

/** The mappings in a file that `--map` names. */
export function readMappings(path: string): Promise<TableMapping[]> {
  return readStored(MAPPINGS_FORMAT, path);
}

export function encodeMapping(mapping: TableMapping): string {
  return encodeStored(MAPPINGS_FORMAT, [mapping]);
}

/** Those that the user saved in the window. */
export function savedMappings(dataFolder: string): Promise<TableMapping[]> {
  return readStored(MAPPINGS_FORMAT, pathIn(dataFolder), []);
}

/** A case's own mappings, and the saved ones for the headers that it has none for. */
export function withRemembered(own: TableMapping[], saved: TableMapping[]): TableMapping[] {
  return [
    ...own,
    ...saved.filter(({ header }) => !own.some((mapping) => sameHeader(mapping.header, header))),
  ];
}

/** Replaces the saved mapping for a header; without `mapping`, forgets it. The year is not kept, as it would misdate later logs. */
export async function saveMapping(
  dataFolder: string,
  header: string[],
  mapping?: TableMapping,
): Promise<void> {
  await updateStored(MAPPINGS_FORMAT, pathIn(dataFolder), [], (saved) => {
    const others = saved.filter((each) => !sameHeader(each.header, header));
    return mapping ? [MAPPING.parse({ ...mapping, year: undefined }), ...others] : others;
  });
}
