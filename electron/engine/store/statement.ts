import { sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import { ABSENT } from '@shared/network/protocols';
import { selectRows } from '../base/columns/rows';
import { throughFlows } from '../traffic/fields/event-fields';
import { inputsOf, storedField, type Field, type Labels } from '../traffic/fields/field';
import type { AddressOrder } from './address-order';
import type { ColumnSource, TableSource } from './duckdb/arrow-tables';
import type { StoredTable } from './duckdb/connection';
import type { Parameter } from './duckdb/duck';
import { textColumn } from './duckdb/text-column';

/** A longer list of values travels as a table. */
const MAX_INLINE_VALUES = 8;

/** Any text as part of an SQL name, with different texts kept apart. */
export function sqlName(text: string): string {
  return text.replace(/[^a-z\d]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`);
}

/** Collects what a query needs while its text is written. */
export class Statement {
  readonly parameters: Parameter[] = [];
  readonly tables = new Map<string, StoredTable>();
  /** Why parts of the filter can match nothing. */
  readonly doubts = new Set<string>();
  /** What the filter asks for and the input does not have. */
  readonly lacking = new Set<string>();

  constructor(readonly addresses: AddressOrder) {}

  /** While the text, the parameters and these stay the same, so does the result. */
  get inputs(): unknown[] {
    return [...this.tables.values()].flatMap(({ inputs }) => inputs);
  }

  table(name: string, inputs: unknown[], source: () => TableSource): string {
    this.tables.set(name, { name, inputs, source });
    return `store.${name}`;
  }

  bind(value: Parameter): string {
    const place = this.parameters.push(typeof value === 'string' ? value.toWellFormed() : value);
    return `$${place}::${typeof value === 'string' ? 'VARCHAR' : 'DOUBLE'}`;
  }

  /** Tests an expression for any of some numbers. */
  among(expression: string, numbers: number[] | Uint32Array): string {
    if (numbers.length === 0) return 'false';
    if (numbers.length <= MAX_INLINE_VALUES)
      return `${expression} IN (${Array.from(numbers, (number) => this.bind(number)).join(', ')})`;
    const name = `list${this.tables.size}`;
    const list = Array.isArray(numbers)
      ? this.table(name, [numbers.join()], () => ({ value: Float64Array.from(numbers) }))
      : this.table(name, [numbers], () => ({ value: numbers }));
    return `${expression} IN (FROM ${list})`;
  }
}

function filled(Type: ColumnType<Column>, rows: number, at: Field['at']): Column {
  const column = sharedColumn(Type, rows);
  for (let row = 0; row < rows; row++) column[row] = at(row);
  return column;
}

/** The flows, or a table of events with the flow of each. */
export interface Rows {
  count: number;
  flow?: Int32Array;
}

/**
 * One table as a statement reads it. Each column is a table of its own, joined by position, so a new score loads
 * four bytes a row and unused columns take no memory.
 */
export class Scope {
  /** The number of the row. */
  readonly row: string;
  private readonly rows: number;
  private readonly flowOfRow?: Int32Array;
  private readonly columns = new Set<string>();

  constructor(
    readonly statement: Statement,
    readonly name: string,
    { count: rows, flow }: Rows,
  ) {
    this.rows = rows;
    this.flowOfRow = flow;
    this.row = this.column('', [rows], () => ({ rows }));
  }

  /** Call it last, when all columns have been named. */
  get from(): string {
    return [...this.columns].map((name) => `store.${name}`).join(' POSITIONAL JOIN ');
  }

  /** The number of the row's flow. */
  get flow(): string {
    return this.flowOfRow ? this.value('its flow', storedField('number', this.flowOfRow)) : this.row;
  }

  /** A field of the flows as one of this table. */
  ofFlows(field: Field): Field {
    return this.flowOfRow ? throughFlows(field, this.flowOfRow) : field;
  }

  /** A table of `code` and `text`, with only the codes that this field uses: a search for a service passes no URL. */
  dictionary(name: string, field: Field, labels: Labels): string {
    return this.statement.table(`texts_${this.name}_${sqlName(name)}`, inputsOf(field), () => {
      const isUsed = new Uint8Array(labels.count);
      for (let row = 0; row < this.rows; row++) if (field.at(row) >= 0) isUsed[field.at(row)] = 1;
      const codes = selectRows(labels.count, (code) => isUsed[code] === 1);
      const texts = labels.dictionary;
      return {
        code: codes,
        text: texts ? { texts, codes } : textColumn(Array.from(codes, (code) => labels.text(code))),
      };
    });
  }

  /** A field in SQL. NULL is a missing number, a text is its code, and an address its place in the `AddressOrder`. */
  value(name: string, field: Field): string {
    const { type, column, at, isSingle } = field;
    const load = (source: () => Column): string => this.column(`_${sqlName(name)}`, inputsOf(field), source);
    if (type === 'address') {
      const { places } = this.statement.addresses;
      return load(() => filled(Uint32Array, this.rows, (row) => places[at(row)]));
    }
    if (type === 'flag' || type === 'text')
      return load(() => column ?? filled(type === 'flag' ? Uint8Array : Uint32Array, this.rows, at));
    const value = load(() => column ?? filled(isSingle ? Float32Array : Float64Array, this.rows, at));
    if (column instanceof Int32Array || column instanceof Int16Array) return `nullif(${value}, ${ABSENT})`;
    return !column || isSingle || column instanceof Float64Array ? `nullif(${value}, 'NaN')` : value;
  }

  private column(suffix: string, inputs: unknown[], source: () => ColumnSource): string {
    const name = this.name + suffix;
    this.columns.add(name);
    this.statement.table(name, inputs, () => ({ [name]: source() }));
    return `${name}.${name}`;
  }
}
