import { expect, test } from 'vitest';
import { analysisOf } from '@engine/app/analysis/analysis';
import { flowPath, treeView } from '@engine/features/learning/classifier/tree-view';
import { findLookalikes } from '@engine/features/learning/lookalikes/more-like-these';
import { flowKey } from '@engine/traffic/flow-identity';
import { allOf } from '@shared/filter/write';
import { DEFAULT_TREE } from '@shared/methods/learning';
import { analysisOver, findingsOf } from '../../support/analysis';
import { officeFlows } from '../../support/labelled-office';
import { trafficOf } from '../../support/traffic';

const STUDY = { teacher: { kind: 'verdicts' }, tree: { ...DEFAULT_TREE, portable: true } } as const;
const specs = officeFlows().toSorted((a, b) => a.start - b.start);
const [guessing, upload] = ['guessing', 'upload'].map((name) =>
  [...specs.keys()].filter((flow) => specs[flow].label === name),
);
const traffic = trafficOf(specs.map((spec) => ({ ...spec, label: '' })));
let analysis = analysisOver(
  traffic,
  findingsOf(specs.length, { big: { flows: upload, bits: 30, kind: 'upload' } }),
);

const onFlow = (flow, verdict = 'attack') => ({
  kind: 'flow',
  key: flowKey(traffic, flow),
  filter: `flow = ${flow}`,
  verdict,
});
const judge = (...annotations) =>
  (analysis = analysisOf({ ...analysis, work: { ...analysis.work, annotations } }));

async function flaggedByRules() {
  const { nodes } = await treeView(analysis, STUDY);
  const rules = nodes
    .filter(({ fork, label }) => !fork && label > 0)
    .map(({ conditions }) => `(${allOf(...conditions)})`);
  return [...(await analysis.store.select(rules.join(' or ')))];
}

test('without an attack there is nothing to learn', async () => {
  judge(onFlow(0, 'benign'));
  await expect(treeView(analysis, STUDY)).rejects.toThrow('No flow has the verdict Attack');
});

test('a verdict on a finding gives a rule for just its flows, and one on a flow overrules it', async () => {
  judge(onFlow(upload[0], 'unsure'), { kind: 'finding', key: 'big', filter: '', verdict: 'attack' });
  expect(await treeView(analysis, STUDY)).toMatchObject({
    classes: ['normal', 'upload'],
    examples: [expect.any(Number), 11],
  });
  expect(await flaggedByRules()).toEqual(upload);
  const { steps, leaf } = await flowPath(analysis, STUDY, { filter: 'src_bytes > 1e7', place: -1 });
  expect(steps).toHaveLength(1);
  expect((await treeView(analysis, STUDY)).nodes[leaf]).toMatchObject({
    label: 1,
    narrowed: { conditions: expect.arrayContaining(['proto = tcp', 'dport = 443']), flows: 12 },
  });
}, 30_000);

test('four marked flows find the others like them, from other hosts too', async () => {
  const marked = [0, 20, 50, 90].map((at) => guessing[at]);
  judge(...marked.map((flow) => onFlow(flow)));
  const { flows, view } = await findLookalikes(analysis, { least: 0.5 });
  expect([...flows].filter((flow) => !guessing.includes(flow) || marked.includes(flow))).toEqual([]);
  expect(flows.length).toBe(guessing.length - marked.length);
  expect(view.best).toHaveLength(2);
  expect(view.traits).toContainEqual(expect.objectContaining({ feature: 'dport', value: '22', examples: 4 }));
}, 30_000);
