import { describe, expect, test } from 'vitest';
import { distanceToTemplate, maskNumbers, templateOf } from '@engine/detect/detectors/simplicity/template';
import {
  distanceCost,
  intervalOfNode,
  newValueCost,
  nodeOfInterval,
  rankCode,
  rankCost,
  stackCost,
} from '@shared/methods/simplicity-codes';

const ONE_TO_NINE = [1, 2, 3, 4, 5, 6, 7, 8, 9];

describe('the tables of Casoni and Badias Simó', () => {
  test('ranks', () => {
    expect(ONE_TO_NINE.map(rankCode)).toEqual(['', '0', '1', '00', '01', '10', '11', '000', '001']);
    expect(ONE_TO_NINE.map(rankCost)).toEqual([0, 1, 1, 2, 2, 2, 2, 3, 3]);
  });

  test('the memory stack', () => {
    expect(ONE_TO_NINE.map(stackCost)).toEqual([1, 1, 2, 2, 3, 3, 3, 3, 4]);
  });

  test('intervals', () => {
    const intervals = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
    const codes = intervals.map((interval) => rankCode(nodeOfInterval(interval)));
    expect(codes).toEqual(['000', '01', '00', '0', '', '1', '11', '10', '111']);
    expect(intervals.map((interval) => distanceCost(10 * interval, 10))).toEqual([3, 2, 2, 1, 0, 1, 2, 2, 3]);
    expect(ONE_TO_NINE.map((z) => distanceCost(z - 1, 1))).toEqual([0, 1, 2, 2, 3, 3, 3, 3, 4]);
  });
});

test('each node of the tree is one interval, as deep as that interval costs', () => {
  for (const node of [...Array.from({ length: 600 }, (_, at) => at + 1), 2 ** 30]) {
    expect(nodeOfInterval(intervalOfNode(node))).toBe(node);
    expect(distanceCost(intervalOfNode(node), 1)).toBe(rankCost(node));
  }
});

test('a new value is dear even where few are known', () => {
  expect(newValueCost(3, 1023)).toBe(10);
  expect(newValueCost(4096, 1023)).toBe(12);
});

describe('Info', () => {
  test('is as far from a template as Levenshtein says, numbers aside', () => {
    expect(distanceToTemplate('kitten', 'sitting')).toBe(3);
    expect(maskNumbers('Standard query 0x1a2F A h12.example')).toBe('Standard query # A h#.example');
    expect(distanceToTemplate('443 → 51000 [ACK] Seq=1', '# → # [ACK] Seq=#')).toBe(0);
    expect(distanceToTemplate('x'.repeat(100_000), '')).toBeLessThan(256);
  });

  test('has the commonest form as its template, with nothing that was sent', () => {
    const infos = [
      'Response: 220 ready',
      'Request: PASS hunter2',
      'Request: USER alice',
      'Request: CWD /a b',
    ];
    expect(templateOf(infos)).toBe('Request: *');
    expect(templateOf(['Standard query 0x01 A secret.example'])).toBe('Standard query # A *');
  });
});
