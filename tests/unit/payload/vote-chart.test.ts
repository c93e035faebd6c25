import { expect, test } from 'vitest';
import { VOTE_BINS } from '@shared/methods/payloads';
import { outPerBar } from '../../../renderer/payloads/out-per-bar';

test('the bar that V cuts shows only the messages that were thrown out', () => {
  const [half, all] = [Math.ceil(VOTE_BINS / 2), VOTE_BINS + 1];
  const histogram = Object.assign(new Array(VOTE_BINS + 2).fill(0), { 0: 90, [half]: 30, [all]: 5 });
  const out = (threshold, thrownOut) => {
    const bars = outPerBar(histogram, threshold, thrownOut);
    return [bars[0], bars[half], bars[all]];
  };
  expect(out(0.5, 5)).toEqual([0, 0, 5]);
  expect(out(0.5, 12)).toEqual([0, 7, 5]);
  expect(out(0, 35)).toEqual([0, 30, 5]);
  expect(out(1, 5)).toEqual([0, 0, 5]);
});
