import type { Download, FileHandle } from '../base/handles';
import type { DateOrder, MappedField, TableMapping } from '../traffic/table-mapping';

export interface PreviewFlow {
  start: number | null;
  duration: number;
  proto: string;
  /** Address and port. */
  src: string;
  dst: string;
  state: string;
  /** From the source, and from the destination. */
  packets: [number, number] | null;
  /** Null where the table does not tell. */
  bytes: [number, number] | null;
  blocked: boolean;
}

export interface TablePreview {
  /** The name of a known format. */
  format?: string;
  /** The first rows, under `mapping.header`. */
  rows: string[][];
  /** Everything about the reading, whether given or guessed. */
  mapping: Required<Omit<TableMapping, 'dateOrder' | 'year' | 'timeNumbers'>>;
  /** Set where dates give day and month as numbers. `order` is missing while nothing settles it. */
  dates?: { order?: DateOrder; example: string; possible: DateOrder[] };
  /** Set where dates have no year. `year` is missing until the user gives it. */
  yearless?: { year?: number; example: string };
  /** Set where times are bare numbers. */
  timeNumbers?: TableMapping['timeNumbers'];
  /** What should be looked at first, and the field that it concerns. */
  doubt?: { cause: string; field?: MappedField };
  /** The columns in use, for a table that is read without addresses. */
  features?: string[];
  flows: PreviewFlow[];
  warnings: string[];
  /** Why the table cannot be read in this way. */
  refusal?: string;
}

export interface TablesApi {
  /** One of the open case's tables for each format, but every table of an unknown one, up to a few. */
  caseTables(): FileHandle[];
  /** `draft` is laid over the case's own mappings. */
  previewTable(file: FileHandle, draft: TableMapping | null): TablePreview;
  /** Reads the case's files again with this mapping. `remember` applies it to later cases too. */
  applyMapping(mapping: TableMapping, remember: boolean): void;
  /** Goes back to guessing for tables with this header, in this case and in later ones. */
  forgetMapping(header: string[]): void;
  /** As the file that `--map` takes. */
  exportMapping(mapping: TableMapping): Download;
}
