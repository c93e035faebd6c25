import type { Download } from '../base/handles';
import type { Vocabulary } from '../filter/fields';
import type { Severity } from '../findings/finding';

export type Value = string | number | null;

export interface Ordering {
  /** A stored field of the filter language. */
  field: string;
  descending: boolean;
}

export interface FlowRow {
  flow: number;
  /** What notes know it by. */
  key: string;
  /** By field of the filter language. */
  values: Record<string, Value>;
  /** The listed finding that holds it. */
  finding: { key: string; title: string; rank: number; severity: Severity } | null;
  isSuppressed: boolean;
}

interface FlowPage {
  /** How many flows the filter matches. */
  total: number;
  from: number;
  rows: FlowRow[];
}

export interface FlowFields {
  /** Those of a table without addresses. */
  columns: Vocabulary['columns'];
  groupings?: Vocabulary['groupings'];
  /** The fixed fields for which this input has values. */
  filled: string[];
}

export interface CommonValues {
  field: string;
  distinct: number;
  /** The commonest first. */
  values: { value: string; flows: number }[];
}

export interface SqlResult {
  columns: { name: string; isNumeric: boolean }[];
  rows: Value[][];
  /** There were more rows than the console shows. */
  isCut: boolean;
  seconds: number;
}

export interface FlowsApi {
  flowFields(): FlowFields;
  /** Without an ordering, by time. */
  flowPage(filter: string, ordering: Ordering | null, from: number, count: number): FlowPage;
  exportFlows(filter: string, ordering: Ordering | null): Download;
  /** Leaves out fields whose values cannot be counted, and values that do not contain `typed`. */
  commonValues(filter: string, fields: string[], typed: string): CommonValues[];
  /** Sentences on why the filter, or a part of it, can match nothing. */
  filterDoubts(filter: string): string[];
}

export interface SqlApi {
  /** The SQL console's views, with the names of their columns. */
  sqlViews(): { name: string; about: string; columns: string[] }[];
  /** `filter` gives the rows of the view `selected`. */
  runSql(sql: string, filter: string): SqlResult;
  exportSql(sql: string, filter: string): Download;
  cancelSql(): void;
}
