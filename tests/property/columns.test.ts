import fc from 'fast-check';
import { expect, test } from 'vitest';
import { orderOf } from '@engine/base/columns/order';
import { summing } from '@engine/base/columns/tally';
import { KeyIndex } from '@engine/base/columns/key-index';
import { sortNumbers } from '@engine/base/columns/sort';
import { seededRandom } from '@shared/base/random';

const seed = fc.integer();

test('numbers are sorted as the built-in sort does', () => {
  const limit = fc.constantFrom(1, 2000, 5e6, 2 ** 32);
  const stranger = fc.constantFrom(0, 2 ** 32 - 1, -1, 0.5, 2 ** 32, NaN);
  fc.assert(
    fc.property(seed, fc.nat(6000), limit, stranger, fc.boolean(), (seed, length, limit, last, inOrder) => {
      const random = seededRandom(seed);
      for (const Type of [Uint32Array, Float64Array]) {
        const values = Type.from({ length }, () => Math.floor(limit * random()));
        if (inOrder) values.sort();
        values[length - 1] = last;
        const expected = values.toSorted().join();
        expect(sortNumbers(values).join()).toBe(expected);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('keys are numbered as a map would, while the index grows', () => {
  const random = seededRandom(1);
  const [index, numbers] = [new KeyIndex(), new Map<string, number>()];
  let wrong = 0;
  for (let turn = 0; turn < 100_000; turn++) {
    const [a, b, c, d] = [40, 40, 5, 5].map((kinds) => Math.floor(kinds * random()) - 2);
    const key = [a, b, c, d].join();
    if (index.find(a, b, c, d) !== (numbers.get(key) ?? -1)) wrong++;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    if (index.add(a, b, c, d) !== numbers.get(key)) wrong++;
  }
  expect([wrong, index.size]).toEqual([0, numbers.size]);
});

test('a tally by difference equals one made afresh, selection after selection', () => {
  const selections = fc.array(fc.array(fc.boolean(), { minLength: 9, maxLength: 9 }), { minLength: 1 });
  fc.assert(
    fc.property(selections, (all) => {
      const sumOf = summing({
        rows: 9,
        empty: () => ({ bits: 0 }),
        copy: (sums) => ({ ...sums }),
        add: (sums, rows, sign) => rows.forEach((row) => (sums.bits += sign * 2 ** row)),
      });
      for (const marks of all) {
        const rows = Uint32Array.from(marks.flatMap((mark, row) => (mark ? row : [])));
        expect(sumOf(rows).bits).toBe(rows.reduce((bits, row) => bits | (1 << row), 0));
      }
    }),
    { seed: 3 },
  );
});

test('rows are ordered as a stable sort orders them', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(12), { maxLength: 200, size: 'max' }), (keys) => {
      const expected = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
      expect([...(orderOf(Float64Array.from(keys)) ?? keys.keys())]).toEqual(expected);
    }),
    { seed: 6 },
  );
});
