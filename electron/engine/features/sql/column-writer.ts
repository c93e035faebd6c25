import type { Scope, Statement } from '../../store/statement';
import type { Field } from '../../traffic/fields/field';
import type { Analysis } from '../kit/analysis';
import { localTime } from './local-time';

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export function addressTable(
  statement: Statement,
  { traffic: { addresses: book }, scene }: Analysis,
): string {
  const { sides } = scene;
  const { places } = statement.addresses;
  return statement.table('addresses', [book, sides], () => ({ place: places, text: { book }, side: sides }));
}

/** Turns fields into what the console offers: real text, local times, and signed numbers that can be subtracted. */
export class ColumnWriter {
  private readonly joins: string[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly analysis: Analysis,
  ) {}

  /** Call it last. */
  get from(): string {
    return `${this.scope.from} ${this.joins.join(' ')}`;
  }

  write(name: string, field: Field): string {
    const { statement } = this.scope;
    const { type, labels, isSingle } = field;
    const value = this.scope.value(name, field);
    if (type === 'address') return this.textIn(addressTable(statement, this.analysis), 'place', value);
    if (labels && (type === 'text' || type === 'choice'))
      return this.textIn(this.scope.dictionary(name, field, labels), 'code', value);
    if (type === 'time') return localTime(this.analysis, value);
    if (type === 'flag') return `${value} = 1`;
    return type === 'seconds' || isSingle ? value : `try_cast(${value} AS BIGINT)`;
  }

  private textIn(table: string, key: string, value: string): string {
    const alias = `joined${this.joins.length}`;
    this.joins.push(`LEFT JOIN ${table} AS ${alias} ON ${alias}.${key} = ${value}`);
    return `nullif(${alias}.text, '')`;
  }
}
