import { expect, test } from 'vitest';
import { treeView } from '@engine/features/learning/classifier/tree-view';
import { mined } from '@engine/features/patterns/contrast';
import { DEFAULT_TREE } from '@shared/methods/learning';
import { DEFAULT_MINING, type EpisodeRule, type MiningRequest } from '@shared/methods/patterns';
import { analysisOver, findingsOf } from '../../support/analysis';
import { browsing, slowScanAmongFailures, synFlood, times } from '../../support/flooded-office';
import { trafficOf } from '../../support/traffic';

const mine = (specs, request: MiningRequest) =>
  mined(analysisOver(trafficOf(specs), findingsOf(specs.length, {})), { of: 'labels', filter: '' }, request);
const ofAttacks = ({ rules }) => rules.filter(({ attack }) => attack !== null);

test('a SYN flood yields the same-host count over 2 s, the same-service share and the S0 share', async () => {
  const result = await mine([...browsing(), ...synFlood(1000)], { kind: 'episodes', ...DEFAULT_MINING });
  const syn = ['state = S0', 'dport = 80'];
  expect(ofAttacks(result)).toMatchObject([
    {
      attack: 'syn flood',
      steps: [syn, syn, syn],
      support: 198 / 200,
      confidence: 198 / 199,
      normalSupport: 0,
      isIntrusionOnly: true,
    },
  ]);
  const [{ digits, example }] = result.rules as EpisodeRule[];
  expect(digits[0]).toEqual({
    attribute: 'state',
    own: Array(3).fill('state = S0'),
    nearest: Array(3).fill('state = SF'),
  });
  expect(example.map(({ after }) => after.toFixed(2))).toEqual(['0.00', '0.05', '0.10']);
  const sameHost = { reference: 'dst', window: { seconds: 2 } };
  expect(result.features).toEqual([
    { name: 'count', ...sameHost, measure: { kind: 'count' } },
    { name: 'dst_2s_s0_rate', ...sameHost, measure: { kind: 'share', of: 'state', values: ['S0'] } },
    { name: 'same_srv_rate', ...sameHost, measure: { kind: 'share', of: 'dport' } },
  ]);
});

test('the spoofed flood has no episode by source, and browsing that is labelled an attack none of its own', async () => {
  const bySource = await mine([...browsing(), ...synFlood(1000)], {
    kind: 'episodes',
    ...DEFAULT_MINING,
    reference: 'src',
  });
  expect(ofAttacks(bySource)).toEqual([]);
  const mislabelled = browsing().map((flow, at) => (at < 200 ? { ...flow, label: 'attack' } : flow));
  for (const kind of ['episodes', 'associations'] as const) {
    const result = await mine(mislabelled, { kind });
    expect(ofAttacks(result).length).toBeGreaterThan(0);
    expect(ofAttacks(result).filter(({ isIntrusionOnly }) => isIntrusionOnly)).toEqual([]);
    expect(result.features).toEqual([]);
  }
});

test('an association rule of the flood is intrusion-only, by its state', async () => {
  const result = await mine([...browsing(), ...synFlood(1000)], { kind: 'associations' });
  expect(ofAttacks(result)).toMatchObject([
    {
      given: ['dport = 80'],
      follows: ['state = S0', 'proto = tcp', 'src_bytes in {16..63}', 'dst_bytes = 0', 'duration < 0.0625'],
      support: 1,
      confidence: 1,
      anomalous: 200,
      normal: 0,
      isIntrusionOnly: true,
    },
  ]);
  expect(result.rules![0].difference).toBeGreaterThan(0.5);
});

test('left to choose, it finds the reference and window of a slow scan', async () => {
  expect((await mine(slowScanAmongFailures(), { kind: 'episodes' })).settings).toMatchObject({
    reference: 'src',
    seconds: 60,
  });
});

test('the tree uses a constructed feature, and only with it tells the slow scan on later flows', async () => {
  const analysis = analysisOver(trafficOf(slowScanAmongFailures()));
  async function grown(tree) {
    const view = await treeView(analysis, { teacher: { kind: 'labels', share: 0.7 }, tree });
    const errors = view.nodes.reduce(
      (sum, { fork, label, attacks, normals }) => sum + (fork ? 0 : label > 0 ? normals : attacks),
      0,
    );
    return { ...view, errors };
  }
  const [withMined, without] = [await grown(DEFAULT_TREE), await grown({ ...DEFAULT_TREE, mine: false })];
  expect(withMined.constructed).toEqual([
    'src_60s_count',
    'src_60s_s0_rate',
    'src_60s_same_dport_rate',
    'src_60s_same_proto_rate',
  ]);
  expect(withMined.importance[0]).toMatchObject({
    feature: 'src_60s_count',
    about: expect.stringContaining('same source'),
  });
  expect(withMined.errors).toBeLessThan(10);
  expect(without.constructed).toEqual([]);
  expect(without.errors).toBeGreaterThan(100);
});

test('nothing is mined from the flows that are held out', async () => {
  const early = times(5, (at) => ({
    src: '10.0.0.1',
    dst: '10.0.0.3',
    dport: 22,
    start: 200 * at,
    label: 'login',
  }));
  const analysis = analysisOver(trafficOf([...browsing(), ...early, ...synFlood(3500)]));
  const constructed = async (share) =>
    (await treeView(analysis, { teacher: { kind: 'labels', share }, tree: DEFAULT_TREE })).constructed;
  expect(await constructed(0.5)).toEqual([]);
  expect(await constructed(1)).toContain('dst_2s_s0_rate');
});
