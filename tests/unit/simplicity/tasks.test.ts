import { describe, expect, test } from 'vitest';
import { tasks } from '@engine/features/simplicity/tasks';
import { nodesAround, nodesBelow } from '@shared/methods/simplicity-codes';
import { UDP } from '@shared/network/protocols';
import { sceneOf } from '../../support/traffic';
import { beaconing, browsing, learn, score } from './scenes';

const lookUp = { start: 5, src: '10.0.0.1', dst: '10.0.0.53', proto: UDP, dport: 53, service: 'dns' };
const scene = sceneOf([...browsing(1), ...beaconing(), lookUp]);
const { traffic } = scene;
const { detail, flowScores } = score(scene);
const all = { traffic, detail, selected: new Uint8Array(traffic.flows.count).fill(1) };

test('the grid counts every selected event at its bits', () => {
  const selected = all.selected.map((_, flow) => flow % 2);
  const { counts, flowsByBits, examples } = tasks.grid({ ...all, selected, slices: 10 })!;
  flowsByBits.forEach((flows, bits) => {
    expect(flows).toBe(flowScores.filter((each, flow) => each === bits && flow % 2 === 1).length);
    expect(counts.subarray(10 * bits, 10 * bits + 10).reduce((a, b) => a + b)).toBe(flows);
  });
  counts.forEach((count, cell) => count && expect(flowScores[examples[cell]]).toBe(Math.floor(cell / 10)));
  expect(tasks.grid({ ...all, selected: selected.fill(0), slices: 10 })).toBeNull();
});

test('steps visit the events at or above the bar, and end', () => {
  const visited: number[] = [];
  for (let from: number | null = -1; (from = tasks.step({ ...all, from, direction: 1, bits: 9 })) !== null;)
    visited.push(from);
  expect(visited).toEqual([...flowScores.keys()].filter((flow) => flowScores[flow] >= 9));
});

test('a search leads to a value, and the value to its strongest event', () => {
  const contexts = tasks.contexts({ detail, search: '203.0.113', limit: 10 });
  expect(contexts.items.map(({ label }) => label)).toEqual(['tcp']);
  const { context } = contexts.items[0];
  const [value] = tasks.values({
    detail,
    context,
    field: 'destination',
    search: '203.0.113',
    limit: 10,
  }).items;
  const event = tasks.strongest({ ...all, branch: { context, dimension: 'destination', node: value.rank } })!;
  expect(tasks.event({ traffic, detail, event })).toMatchObject({
    destination: '203.0.113.7',
    bits: Math.max(...flowScores),
  });
});

test('novelty lists new contexts, then new values, and needs a baseline', () => {
  const { items } = tasks.novelties({ ...score(scene, {}, learn(sceneOf(browsing(1)))), limit: 10 });
  expect(items.map(({ contextLabel, value, events }) => [contextLabel, value, events])).toEqual([
    ['dns', undefined, 1],
    ['tcp', '10.0.0.99', 240],
    ['tcp', '203.0.113.7', 240],
    ['tcp', '4444', 240],
  ]);
  expect(tasks.novelties({ detail, limit: 10 }).total).toBe(0);
});

describe('contexts', () => {
  const labels = (changes, of = scene, model?) =>
    tasks.contexts({ ...score(of, changes, model), search: '', limit: 2 }).items.map(({ label }) => label);

  test('are named by their fields, the busiest first', () => {
    expect(labels({ context: [] })).toEqual(['all traffic']);
    expect(labels({ context: ['source', 'protocol'] })[0]).toBe('tcp from 10.0.0.99');
  });

  test('from k-prototypes tell kinds of traffic apart, with or without a baseline', () => {
    const lookUps = browsing(2).map(({ start, src, dst }) => ({
      ...lookUp,
      start,
      src,
      dst,
      srcBytes: 60,
      dstBytes: 90,
    }));
    const mixed = sceneOf([...browsing(1), ...lookUps]);
    for (const model of [undefined, learn(mixed)]) {
      const found = labels({ context: 'k-prototypes', prototypes: 2 }, mixed, model);
      expect(found.map((label) => /\((.*)\)/.exec(label)![1]).sort()).toEqual([
        'dns, port 53',
        'tcp, port 443',
      ]);
    }
  });
});

test('a large tree folds around the path, and loses no node', () => {
  const shown = nodesAround(21, 100);
  expect(shown).toEqual([1, 2, 3, 4, 5, 10, 11, 20, 21, 42, 43]);
  const folded = shown.filter((node) => !shown.includes(2 * node)).map((node) => nodesBelow(node, 100));
  expect(folded.reduce((a, b) => a + b, shown.length)).toBe(100);
});
