import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { messageOf, UserError } from '@shared/base/errors';
import { isoTime } from '@shared/base/time';
import { isOwnFault } from '../../files/private-copy';
import type { InputFile } from '../../files/source';

/** A row group is read whole. */
const MOST_GROUP_CELLS = 100_000_000;
const ROWS_PER_WRITE = 10_000;

/** Writes a Parquet file as CSV or, if its columns are nested, as lines of JSON. */
export async function writeParquet(
  { name, plainPath }: InputFile,
  write: (text: string) => void,
): Promise<void> {
  try {
    const file = await asyncBufferFromFile(plainPath);
    const metadata = await parquetMetadataAsync(file);
    const columns = parquetSchema(metadata).children;
    const names = columns.map(({ element }) => element.name);
    const isNested = columns.some(({ children }) => children.length > 0);
    const isLocal = metadata.schema.some(
      ({ logical_type: type }) => type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC,
    );
    const time =
      (perSecond: number) =>
      (count: bigint): string =>
        isoTime(Number(count) / perSecond).slice(0, isLocal ? -1 : undefined);
    const parsers = {
      timestampFromMilliseconds: time(1e3),
      timestampFromMicroseconds: time(1e6),
      timestampFromNanoseconds: time(1e9),
      dateFromDays: (days: number) => isoTime(86400 * days).slice(0, 10),
    };
    const lineOf = (row: Record<string, unknown>): string =>
      isNested ? JSON.stringify(row, withoutBigints) : names.map((key) => cellOf(row[key])).join();

    if (!isNested) write(`${names.map(cellOf).join()}\n`);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      if (Number(group.num_rows) * group.columns.length > MOST_GROUP_CELLS)
        throw new UserError(
          `${name}: a row group has over ${MOST_GROUP_CELLS / 1e6} million cells; save it with smaller ones`,
        );
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd });
      for (let at = 0; at < rows.length; at += ROWS_PER_WRITE)
        write(
          `${rows
            .slice(at, at + ROWS_PER_WRITE)
            .map(lineOf)
            .join('\n')}\n`,
        );
      rowStart = rowEnd;
    }
  } catch (error) {
    if (isOwnFault(error)) throw error;
    throw new UserError(
      `${name}: the Parquet file is damaged or cut short (${messageOf(error).slice(0, 80)})`,
    );
  }
}

const withoutBigints = (_: string, value: unknown): unknown =>
  typeof value === 'bigint' ? String(value) : value;

function cellOf(value: unknown): string {
  if (typeof value !== 'string')
    return value === null || typeof value === 'object' || value === undefined ? '' : String(value);
  return /[",\r\n]/.test(value) ? `"${value.replace(/[\r\n]/g, ' ').replaceAll('"', '""')}"` : value;
}
