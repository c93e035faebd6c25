import { expect, test } from 'vitest';
import { flowsOfNode, treeView } from '@engine/features/learning/classifier/tree-view';
import { seededRandom } from '@shared/base/random';
import { allOf } from '@shared/filter/write';
import { DEFAULT_TREE } from '@shared/methods/learning';
import { analysisOver } from '../support/analysis';
import { datasetOf } from '../support/datasets';
import { trafficOf } from '../support/traffic';

const STUDY = { teacher: { kind: 'labels', share: 1 }, tree: { ...DEFAULT_TREE, portable: true } } as const;
const random = seededRandom(8);
const pick = (values) => values[Math.floor(random() * values.length)];

/** Each value of each column is one class's own, so the tree must ask about them all. */
function rowsOf(choices: Record<string, unknown[]>) {
  const classes = Object.entries(choices).flatMap(([name, values]) =>
    values.slice(1).map((value) => ({ [name]: value })),
  );
  const usual = Object.fromEntries(Object.entries(choices).map(([name, [value]]) => [name, value]));
  return Array.from({ length: 900 }, (_, start) => {
    const odd = start % 3 === 0 ? undefined : pick(classes);
    return {
      src: '10.0.0.1',
      dst: '10.0.0.2',
      start,
      ...usual,
      ...odd,
      label: odd ? `class ${classes.indexOf(odd)}` : 'normal',
    };
  });
}

async function expectFiltersToMatch(traffic, leastNodes) {
  const analysis = analysisOver(traffic);
  const { nodes } = await treeView(analysis, STUDY);
  expect(nodes.length).toBeGreaterThanOrEqual(leastNodes);
  for (const [node, { conditions, portable, narrowed }] of nodes.entries()) {
    const filter = allOf(...conditions);
    if (narrowed)
      expect(await analysis.store.select(allOf(...narrowed.conditions))).toHaveLength(narrowed.flows);
    expect(portable).toBe(true);
    expect([...(await analysis.store.select(filter))], filter).toEqual([
      ...(await flowsOfNode(analysis, STUDY, node)),
    ]);
  }
}

test('the filter of every node matches exactly the flows that reach it', async () => {
  const rows = rowsOf({
    proto: [6, 17, 47, -1],
    dport: [443, 0, 22, -1],
    state: ['SF', 'S0', ''],
    service: ['tls', '', 'a" or tcp'],
    duration: [0.5, 1e-7, 0.1, 0, NaN],
    srcBytes: [900, 901, 5e12],
  });
  await expectFiltersToMatch(trafficOf(rows), 33);
}, 60_000);

test('so does it in a table with awkward names and gaps', async () => {
  const choices = { 'Flow `Bytes`/s': [1, -2.5, NaN, 0.3, 3e21], and: ['tcp', '', 'a b'], dport: ['x', '7'] };
  const rows = rowsOf(choices);
  const table = datasetOf(
    Object.fromEntries(Object.keys(choices).map((name) => [name, rows.map((row) => row[name])])),
  );
  await expectFiltersToMatch(
    { ...trafficOf(rows.map(({ src, dst, start, label }) => ({ src, dst, start, label }))), table },
    15,
  );
}, 60_000);
