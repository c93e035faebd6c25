import type { CommonValues, Ordering } from '@shared/api/flows';
import type { Timeline } from '@shared/api/timeline';
import type { TimeRange } from '@shared/base/time';
import { parseFilter } from '@shared/filter/parse';
import { kindOfField, type EventKind } from '@shared/traffic/event-kinds';
import { allRows } from '../base/columns/rows';
import { derived } from '../base/derived';
import { eventFields, throughFlows } from '../traffic/fields/event-fields';
import type { Field } from '../traffic/fields/field';
import type { AddressOrder } from './address-order';
import { named, type Catalogue } from './catalogue';
import { eventScope, filterSql } from './compile';
import { countValues, type Counting } from './count-values';
import type { Database } from './database';
import { Scope, Statement } from './statement';
import { countOverTime } from './timeline';

/** Finding the first rows of an order is much quicker than sorting all, and few scroll further. */
const FIRST_ROWS = 2000;
const MAX_PAGE_ROWS = 1000;
/** They ask for the usual fields. WebAssembly is compiled as it first runs, which would slow the user's first filters. */
const WARM_UPS = [
  'time > 0 and host in 10.0.0.0/8 and (dns or dport in {1..1023}) or flagged',
  'name contains "warm-up"',
  'url contains "warm-up"',
];
/** In a larger case, memory counts for more than the speed of the first filter. */
const MAX_PRELOADED_FLOWS = 4_000_000;

const everyRow = derived(({ count }: { count: number }) => allRows(count));

/** The same field each time, so that its counts are kept. */
const ofEvents = derived(throughFlows);

/** Answers every question about the rows that a filter matches: flows, or the events of one kind. It never changes: a new analysis has a new store. */
export class Store {
  constructor(
    readonly database: Database,
    readonly catalogue: Catalogue,
    private readonly kind?: EventKind,
  ) {}

  /** The events whose flows match a filter. What it says of their own fields, they must match themselves. */
  events(kind: EventKind): Store {
    return new Store(this.database, this.catalogue, kind);
  }

  /** The store whose rows have this field as their own. */
  tableOf(field: string): Store {
    const kind = named(this.catalogue.columns, field) ? undefined : kindOfField(field);
    return kind ? this.events(kind) : this;
  }

  /** The rows' own field, or else that of their flows. */
  field(name: string): Field | undefined {
    const { traffic, columns, fields } = this.catalogue;
    const ofFlows = named(columns, name) ?? named(fields, name);
    if (!this.kind) return ofFlows;
    return (
      named(eventFields(traffic)[this.kind], name) ??
      (ofFlows && ofEvents(ofFlows, traffic.events[this.kind].flow))
    );
  }

  /** Ascending, in shared memory, and the same array while the result holds. The empty filter matches all. */
  async select(filter: string): Promise<Uint32Array> {
    if (filter.trim() === '') return everyRow(this.table);
    const { scope, where } = await this.compile(filter);
    return this.database.rows(scope.statement, `SELECT ${scope.row} FROM ${scope.from} WHERE ${where}`, true);
  }

  async count(filter: string): Promise<number> {
    return (await this.select(filter)).length;
  }

  /** Missing values come last, and ties are ordered by time. Without a `limit` it takes far longer. */
  async sort(filter: string, ordering: Ordering | null, limit?: number): Promise<Uint32Array> {
    const field = ordering && this.field(ordering.field);
    if (!field) return this.select(filter);
    const { scope, where } = await this.compile(filter);
    const name = named(this.catalogue.columns, ordering.field) ? `column ${ordering.field}` : ordering.field;
    let [key, join] = [scope.value(name, field), ''];
    if (field.type === 'text' && field.labels) {
      const texts = scope.dictionary(name, field, field.labels);
      const places = `SELECT code, row_number() OVER (ORDER BY text) AS place FROM ${texts} WHERE text <> ''`;
      [key, join] = ['ordered.place', `LEFT JOIN (${places}) AS ordered ON ordered.code = ${key}`];
    }
    const order = `${key} ${ordering.descending ? 'DESC' : 'ASC'} NULLS LAST, ${scope.row}`;
    const rest = `ORDER BY ${order} ${limit === undefined ? '' : `LIMIT ${Math.floor(limit)}`}`;
    const sql = `SELECT ${scope.row} FROM ${scope.from} ${join} WHERE ${where} ${rest}`;
    return this.database.rows(scope.statement, sql, false);
  }

  async page(
    filter: string,
    ordering: Ordering | null,
    from: number,
    count: number,
  ): Promise<{ total: number; rows: Uint32Array }> {
    const end = from + Math.min(count, MAX_PAGE_ROWS);
    const [total, rows] = await Promise.all([
      this.count(filter),
      this.sort(filter, ordering, end <= FIRST_ROWS ? FIRST_ROWS : undefined),
    ]);
    return { total, rows: rows.subarray(from, end) };
  }

  /** Leaves out the fields whose values cannot be counted. */
  async group(filter: string, names: string[], counting: Counting): Promise<CommonValues[]> {
    const rows = await this.select(filter);
    return names.flatMap((name) => {
      const field = this.field(name);
      const counted = field && countValues(field, rows, this.table.count, counting);
      return counted ? { field: name, ...counted } : [];
    });
  }

  /** Always of flows. */
  async timeline(filter: string, range: TimeRange, slices: number): Promise<Timeline> {
    const { traffic, ranks } = this.catalogue;
    const flows = await new Store(this.database, this.catalogue).select(filter);
    return countOverTime(traffic.flows, flows, ranks, range, slices);
  }

  /** Sentences on why the filter, or a part of it, can match nothing. */
  async doubts(filter: string): Promise<string[]> {
    if (filter.trim() === '') return [];
    const { doubts, lacking } = (await this.compile(filter)).scope.statement;
    const isEmpty = lacking.size > 0 && (await this.count(filter)) === 0;
    const missing = isEmpty
      ? [...lacking].map((what) => `It needs ${what}, which this input does not have.`)
      : [];
    return [...doubts, ...missing];
  }

  addressOrder(): Promise<AddressOrder> {
    return this.database.addressOrder(this.catalogue.traffic.addresses);
  }

  /** The rows in a new statement, for SQL that is written elsewhere. */
  async scope(): Promise<Scope> {
    const statement = new Statement(await this.addressOrder());
    const { catalogue, kind } = this;
    return kind
      ? eventScope(statement, catalogue, kind)
      : new Scope(statement, 'flow', catalogue.traffic.flows);
  }

  /** Loads what most filters ask for, so that no query waits for it. */
  async preload(): Promise<void> {
    const { traffic } = this.catalogue;
    this.database.follow(traffic);
    if (traffic.flows.count > MAX_PRELOADED_FLOWS) return;
    // One at a time, so that the user's own filter waits for no more than one.
    // A query that needs these tables will try again if this fails, and has someone to tell.
    for (const filter of WARM_UPS) await this.select(filter).catch(() => {});
  }

  private get table(): { count: number } {
    const { flows, events } = this.catalogue.traffic;
    return this.kind ? events[this.kind] : flows;
  }

  private async compile(text: string): Promise<{ scope: Scope; where: string }> {
    const filter = parseFilter(text, this.catalogue.vocabulary);
    const scope = await this.scope();
    return { scope, where: await filterSql(scope, this.catalogue, filter) };
  }
}
