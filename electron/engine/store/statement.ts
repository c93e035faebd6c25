import type { Session } from '../app/analysis/session';
import type { TextDictionary } from '../traffic/text-dictionary';
import type { AddressOrder } from './address-order';
import type { ColumnSource, TableSource } from './duckdb/arrow-tables';
import type { Parameter } from './duckdb/duck';
import type { StoredTable } from './duckdb/store';

/** A longer list of values travels as a table. */
const MAX_INLINE_VALUES = 8;

/** Any text as part of an SQL name, with different texts kept apart. */
export function sqlName(text: string): string {
  return text.replace(/[^a-z\d]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`);
}

/**
 * Collects what a query over the flows needs while its text is written. Each per-flow column is a table of its
 * own, joined by position, so a new score loads four bytes a flow and unused columns take no memory.
 */
export class Statement {
  readonly parameters: Parameter[] = [];
  readonly tables = new Map<string, StoredTable>();
  private readonly columns = new Set<string>();
  private readonly watched: { read: () => unknown; value: unknown }[] = [];

  constructor(
    readonly session: Session,
    readonly addresses: AddressOrder,
    readonly sets: ReadonlyMap<string, Uint32Array>,
  ) {
    const { flows } = this.watch(() => session.traffic);
    this.column('flow', { rows: flows.count }, [flows]);
  }

  /** Call it last, when all columns have been named. */
  get from(): string {
    return [...this.columns].map((name) => `store.${name}`).join(' POSITIONAL JOIN ');
  }

  /** Whether the query would still give the same result. */
  get isCurrent(): boolean {
    return this.watched.every(({ read, value }) => read() === value);
  }

  /** Reads something of the session that may change. */
  watch<Value>(read: () => Value): Value {
    const value = read();
    this.watched.push({ read, value });
    return value;
  }

  column(name: string, values: ColumnSource, from: unknown[] = [values]): string {
    this.columns.add(name);
    this.table(name, from, () => ({ [name]: values }));
    return `${name}.${name}`;
  }

  table(name: string, from: unknown[], source: () => TableSource): string {
    this.tables.set(name, { name, from, source });
    return `store.${name}`;
  }

  /** A table of `code` and `text`. */
  dictionary(name: string, from: unknown, texts: () => TextDictionary): string {
    return this.table(name, [from], () => {
      const text = texts();
      return { code: { rows: text.count }, text };
    });
  }

  bind(value: Parameter): string {
    const place = this.parameters.push(
      typeof value === 'string' ? value.replace(/\p{Cs}/gu, '\uFFFD') : value,
    );
    return `$${place}::${typeof value === 'string' ? 'VARCHAR' : 'DOUBLE'}`;
  }

  /** Tests an expression for any of some numbers. */
  among(expression: string, numbers: number[]): string {
    if (numbers.length === 0) return 'false';
    if (numbers.length <= MAX_INLINE_VALUES)
      return `${expression} IN (${numbers.map((number) => this.bind(number)).join(', ')})`;
    const value = Float64Array.from(numbers);
    return `${expression} IN (FROM ${this.table(`list${this.tables.size}`, [value], () => ({ value }))})`;
  }
}
