import { fieldName, negate, oneOf, quote } from '@shared/filter/write';
import type { CategoricalColumn, Dataset } from '../../../mining/dataset';
import type { Test } from '../../../mining/trees/splits';

export interface Answered {
  test: Test;
  answer: boolean;
}

/** Flow fields whose values go unquoted. */
const BARE_FIELDS = ['proto', 'dport', 'state'];
const NO_PORT = 'not dport >= 0';

export function featureOf({ numeric, categorical }: Dataset, test: Test): string {
  return ('among' in test ? categorical : numeric)[test.column].name;
}

/** Writes a tree's tests in the filter language, so that a leaf's conditions match exactly the flows that reach it. */
export class ConditionWriter {
  private readonly hasGaps = new Map<number, boolean>();

  constructor(
    private readonly data: Dataset,
    private readonly isTable: boolean,
  ) {}

  /** One condition per feature, or two for a range. */
  conditions(path: Answered[]): string[] {
    const features = new Set(path.map(({ test }) => featureOf(this.data, test)));
    return [...features].flatMap((feature) => {
      const steps = path.filter(({ test }) => featureOf(this.data, test) === feature);
      const [{ test }] = steps;
      return 'among' in test
        ? this.ofCategory(this.data.categorical[test.column], steps)
        : this.ofNumber(test.column, steps);
    });
  }

  private ofNumber(column: number, steps: Answered[]): string[] {
    const { name, values } = this.data.numeric[column];
    const bounds = (side: boolean): number[] =>
      steps.flatMap(({ test, answer }) => ('above' in test && answer === side ? test.above : []));
    const [field, low, high] = [fieldName(name), Math.max(...bounds(true)), Math.min(...bounds(false))];
    if (low > -Infinity) return [`${field} > ${low}`, ...(high < Infinity ? [`${field} <= ${high}`] : [])];
    if (!this.hasGaps.has(column)) this.hasGaps.set(column, values.includes(NaN));
    return [this.hasGaps.get(column) ? `not ${field} > ${high}` : `${field} <= ${high}`];
  }

  private ofCategory(column: CategoricalColumn, steps: Answered[]): string[] {
    const sets = (side: boolean): number[][] =>
      steps.flatMap(({ test, answer }) => ('among' in test && answer === side ? [test.among] : []));
    // A later set names only categories that got past the earlier tests.
    const [narrowest, excluded] = [sets(true).at(-1), sets(false).flat()];
    if (!narrowest) return [negate(this.among(column, excluded))];
    return [
      this.among(
        column,
        narrowest.filter((code) => !excluded.includes(code)),
      ),
    ];
  }

  private among({ name, labels = [] }: CategoricalColumn, codes: number[]): string {
    const texts = codes
      .map((code) => labels[code])
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    if (this.isTable || !BARE_FIELDS.includes(name)) return oneOf(fieldName(name), texts.map(quote));
    if (texts[0] !== '' || name === 'state')
      return oneOf(
        name,
        texts.map((text) => text || quote(text)),
      );
    // Filters have no word for an absent protocol or port.
    if (name === 'proto')
      return negate(
        oneOf(
          name,
          labels.filter((label) => !texts.includes(label)),
        ),
      );
    return texts.length === 1 ? NO_PORT : `${oneOf(name, texts.slice(1))} or ${NO_PORT}`;
  }
}
