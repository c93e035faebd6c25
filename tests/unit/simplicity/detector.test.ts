import { describe, expect, test } from 'vitest';
import { hasRun } from '@engine/detect/kit/detector';
import { simplicityDetector } from '@engine/detect/detectors/simplicity';
import { recall, workOut } from '@engine/detect/detectors/simplicity/work-out';
import { UDP } from '@shared/network/protocols';
import { seededRandom } from '@shared/base/random';
import { bitsOf, FIELDS, SIMPLICITY_DEFAULTS, type SimplicityParameters } from '@shared/methods/simplicity';
import { sceneOf } from '../../support/traffic';
import { beaconing, browsing, inOrder, learn, score } from './scenes';

describe('worked values', () => {
  const toHost = (rank: number) => ({ src: '10.0.0.1', dst: `192.0.${rank >> 8}.${rank & 255}` });
  const ranked = learn(inOrder(Array.from({ length: 1000 }, (_, at) => toHost(at + 1))));
  const bitsOfRanks = (ranks: number[], changes = {}) => [
    ...score(inOrder(ranks.map(toHost)), changes, ranked).flowScores,
  ];

  test('rank 9, seen two back, is 2 bits unexpected', () => {
    expect(bitsOfRanks([9, 1, 9])).toEqual([0, 0, 2]);
  });

  test('rank 1000 is 8 bits unexpected if just seen, and not at all once forgotten', () => {
    expect(bitsOfRanks([1000, 1000])).toEqual([0, 8]);
    expect(bitsOfRanks([1000, 1, 1, 1000], { memoryDepth: 3 })).toEqual([0, 0, 0, 7]);
    expect(bitsOfRanks([1000, 1, 1, 1000], { memoryDepth: 2 })).toEqual([0, 0, 0, 0]);
  });

  test('the first three ranks never score', () => {
    expect(bitsOfRanks([1, 1, 2, 2, 3, 3])).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test('180 after 182, with a mean of 100 and a step of 10, is 3 bits unexpected', () => {
    const sized = (sizes: number[]) =>
      inOrder(sizes.map((srcBytes) => ({ ...toHost(1), srcBytes, dstBytes: 0 })));
    expect([...score(sized([182, 180]), {}, learn(sized([80, 120]))).flowScores]).toEqual([0, 3]);
  });
});

/** The theory, read straight off its definitions. */
function naiveBits(specs, { context, intervalWidth, memoryDepth, rankBy }: SimplicityParameters, infos) {
  const digits = (value) => (value === 0 ? 0 : value.toString(2).length);
  const events = specs.map((spec, at) => ({
    source: spec.src,
    destination: spec.dst,
    port: spec.dport,
    protocol: spec.service,
    length: spec.srcBytes + spec.dstBytes,
    info: infos[at],
  }));
  return events.map((event) => {
    const peers = events.filter((other) => [...context].every((field) => other[field] === event[field]));
    const stack = peers.slice(0, peers.indexOf(event)).reverse().slice(0, memoryDepth);
    const saved = (cost, extra) =>
      cost - Math.min(cost, ...stack.map((other, moves) => Math.max(1, digits(moves)) + extra(other)));
    let sum = 0;
    for (const field of FIELDS) {
      const weight = (value) => {
        const users = peers.filter((other) => other[field] === value);
        return rankBy === 'events'
          ? users.length
          : new Set(users.map((user) => FIELDS.map((f) => user[f]).join())).size;
      };
      const ranking = [...new Set(peers.map((other) => other[field]))]
        .map((value) => [value, weight(value)])
        .sort((a, b) => b[1] - a[1]);
      const rank = 1 + ranking.findIndex(([value]) => value === event[field]);
      sum += saved(Math.floor(Math.log2(rank)), (other) => (other[field] === event[field] ? 0 : Infinity));
    }
    for (const measure of ['length', 'info']) {
      const average = (of) => peers.reduce((total, other) => total + of(other[measure]), 0) / peers.length;
      const mean = average((value) => value);
      const step = Math.max(1, intervalWidth * Math.sqrt(average((value) => (value - mean) ** 2)));
      const cost = (other) => digits(Math.round(Math.abs(event[measure] - other) / step));
      sum += saved(cost(mean), (other) => cost(other[measure]));
    }
    return sum;
  });
}

test.each<Partial<SimplicityParameters>>([
  {},
  { context: [], memoryDepth: 5, intervalWidth: 0.1 },
  { context: ['source'], rankBy: 'events' },
  { context: ['destination', 'protocol'], intervalWidth: 0.05, memoryDepth: 1 },
])('agrees with a naive reference, and with its own explanation, for %j', (changes) => {
  const random = seededRandom(5);
  const skewed = (most) => Math.floor(most ** random());
  const specs = Array.from({ length: 250 }, (_, start) => ({
    start,
    src: `10.0.0.${skewed(12)}`,
    dst: `192.0.2.${skewed(40)}`,
    dport: skewed(20),
    service: ['dns', 'http', 'tls'][skewed(4) - 1],
    name: 'x'.repeat(skewed(60)),
    srcBytes: skewed(100_000),
    dstBytes: 40,
  }));
  const scene = sceneOf(specs);
  const { flowScores, detail } = score(scene, changes);
  const parameters = { ...SIMPLICITY_DEFAULTS, ...changes };
  expect([...flowScores]).toEqual(naiveBits(specs, parameters, detail.events.info));
  expect(Math.max(...flowScores)).toBeGreaterThan(2);

  const explained = specs.map((_, event) =>
    workOut(scene.traffic, detail, event, recall(detail, event, parameters.memoryDepth))
      .map(bitsOf)
      .reduce((a, b) => a + b),
  );
  expect(explained).toEqual([...flowScores]);
});

describe('a rare conversation that keeps repeating', () => {
  const scene = sceneOf([...browsing(1), ...beaconing()]);
  const beacons = [...scene.traffic.flows.dport.keys()].filter(
    (flow) => scene.traffic.flows.dport[flow] === 4444,
  );
  const evidence = ({ flowBits }) => [...flowBits.keys()].filter((flow) => flowBits[flow] > 0);

  test('becomes evidence, and nothing else does', () => {
    const assessment = score(scene);
    expect(evidence(assessment).length).toBeGreaterThan(0.9 * beacons.length);
    expect(beacons).toEqual(expect.arrayContaining(evidence(assessment)));
    expect(simplicityDetector.explain!(scene, assessment, beacons[9])).toMatch(
      /destination 203\.0\.113\.7 ranks \d+/,
    );
  });

  test('is all that tells the capture from its silent twin', () => {
    expect(evidence(score(sceneOf(browsing(1))))).toEqual([]);
  });

  test('hides among common values when ranks count events', () => {
    expect(evidence(score(scene, { rankBy: 'events' }))).toEqual([]);
  });

  test('is new to a baseline, whatever the context it was learned with', () => {
    const model = learn(sceneOf(browsing(2)), { context: ['source'] });
    const assessment = score(scene, {}, model);
    expect(evidence(assessment).length).toBeGreaterThan(0.9 * beacons.length);
    expect(simplicityDetector.explain!(scene, assessment, beacons[9])).toContain('is not in the baseline');
  });
});

describe('a baseline', () => {
  test('leaves events of a context that it lacks unjudged', () => {
    const flow = { src: '10.0.0.1', dst: '192.0.2.1' };
    const { flowScores } = score(inOrder([flow, { ...flow, proto: UDP }]), {}, learn(inOrder([flow])));
    expect([...flowScores]).toEqual([0, NaN]);
  });

  test('learned day by day equals one learned at once', () => {
    const later = browsing(3).map((flow) => ({ ...flow, start: flow.start + 86400 }));
    const stepwise = learn(sceneOf(later), {}, learn(sceneOf(browsing(2))));
    const scene = sceneOf(browsing(1));
    const { flowScores } = score(scene, {}, learn(sceneOf([...browsing(2), ...later])));
    expect(score(scene, {}, stepwise).flowScores).toEqual(flowScores);
  });

  test('of packets is set aside for a flow log', () => {
    const scene = sceneOf(browsing(1));
    const outcome = score(scene, {}, { ...learn(scene), kind: 'packet' });
    expect(hasRun(outcome) && outcome.detail.baseline).toBe('unsuitable');
  });
});
