import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CsvBytes } from '@engine/base/csv-bytes';

const rounded = (value) =>
  Number.isNaN(value) ? '' : String(Number.isInteger(value) ? value : Math.round(value * 1e6) / 1e6);

test('cells are written as JavaScript would write them', () => {
  const cell = fc.oneof(
    fc.double(),
    fc.float({ min: -100, max: 100 }),
    fc.integer().map((millionths) => millionths / 1e6),
    fc.maxSafeInteger(),
    fc.constantFrom(-0, -4e-7, 1e-6, 0.9999996, 10, 999_999_999.999_999_9, 'é'.repeat(100_000)),
    fc.string({ unit: 'grapheme' }),
  );
  const bytes = new CsvBytes();
  fc.assert(
    fc.property(fc.array(cell), (cells) => {
      for (const each of cells) {
        if (typeof each === 'number') bytes.addNumber(each);
        else bytes.addText(each);
      }
      const expected = cells.map((each) => (typeof each === 'number' ? rounded(each) : each));
      expect(bytes.take().toString()).toBe(expected.join(''));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
