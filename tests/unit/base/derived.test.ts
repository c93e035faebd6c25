import { expect, test, vi } from 'vitest';
import { canonical, derived } from '@engine/base/derived';

test('a value is made again only for other inputs, and kept apart by owner', () => {
  const make = vi.fn((owner, factor) => owner.map((each) => each * factor));
  const times = derived(make);
  const [a, b] = [[1], [1]];
  const first = times(a, 2);
  expect(times(b, 2)).not.toBe(first);
  expect(times(a, 2)).toBe(first);
  expect(times(a, 3)).toEqual([3]);
  expect(make).toHaveBeenCalledTimes(3);
});

test('a failure is not kept', async () => {
  const load = derived(vi.fn().mockRejectedValueOnce(new Error('Cancelled.')).mockResolvedValue(1));
  const owner = {};
  await expect(load(owner)).rejects.toThrow('Cancelled');
  expect(await load(owner)).toBe(1);
});

test('settings of the same content are one object', () => {
  const first = canonical({ depth: 3 });
  expect(canonical({ depth: 3 })).toBe(first);
  expect(canonical({ depth: 4 })).toEqual({ depth: 4 });
});
