/** Whole generated networks, judged by every detector and then by the general methods alone. */
import { describe, expect, test } from 'vitest';
import { DETECTORS } from '@engine/detect/detectors/registry';
import { assembleFindings } from '@engine/detect/findings/assemble';
import { assess } from '@engine/detect/tasks';
import { textAt } from '@engine/traffic/text-dictionary';
import { seededRandom } from '@shared/base/random';
import { AUTOMATIC, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { UDP } from '@shared/network/protocols';
import { background, host, series, UNANSWERED } from '../../support/behaviours';
import { sceneOf, type FlowSpec } from '../../support/traffic';

function incidents(seed: number): Record<string, FlowSpec[]> {
  const random = seededRandom(seed);
  const between = (low: number, high: number) => low + Math.floor((high - low) * random());
  let victims = 0;
  const plant = (count: number, gap: number, spec: (at: number) => object) => {
    const ends = { src: host('10.1', 13 + victims++), dst: `${between(20, 99)}.${between(1, 250)}.7.9` };
    return series(count, gap, (at) => ({ ...ends, ...spec(at) }));
  };
  const [period, port] = [between(8, 16), between(2000, 30_000)];
  return {
    'jittered beacon': plant(220, period, (at) => ({
      start: period * (at + 0.4 * random()),
      name: 'cdn.example.net',
      srcBytes: 1100,
    })),
    'dead address': plant(200, 17, () => ({ ...UNANSWERED, dport: port })),
    'long channel': plant(1, 0, () => ({
      dport: 6667,
      duration: 3400,
      srcPackets: 900,
      dstPackets: 900,
      srcBytes: 6e4,
      dstBytes: 6e4,
    })),
    upload: plant(3, 300, () => ({
      srcBytes: between(1e8, 4e8),
      dstBytes: 2e6,
      srcPackets: 2e5,
      dstPackets: 4e4,
    })),
    sweep: plant(between(300, 900), 0.2, (at) => ({ ...UNANSWERED, dst: host('10.2', at), dport: 445 })),
    flood: plant(1, 0, () => ({
      ...UNANSWERED,
      proto: UDP,
      dport: 80,
      duration: 90,
      srcPackets: 8e5,
      srcBytes: 8e8,
    })),
  };
}

function listedIn(flows: FlowSpec[], isGeneralOnly: boolean) {
  const scene = sceneOf(flows);
  const ids = DETECTORS.filter(({ general }) => general || !isGeneralOnly).map(({ id }) => id);
  const { set, findingOfFlow } = assembleFindings(
    scene,
    Object.fromEntries(ids.map((id) => [id, assess({ id, scene })])),
  );
  const { flows: table, texts } = scene.traffic;
  return listFindings(set, AUTOMATIC, NOTHING_SUPPRESSED).map(({ finding, index }) => {
    const own = table.label.filter((label, flow) => label !== 0 && findingOfFlow[flow] === index);
    return { ...finding, incident: 2 * own.length > finding.flows ? textAt(texts, own[0]) : '' };
  });
}

describe.each([11, 12, 13])('network %i', (seed) => {
  const usual = background(4000, seed);
  const planted = Object.entries(incidents(seed));
  const names = planted.map(([name]) => name).sort();
  const attacked = [
    ...usual,
    ...planted.flatMap(([label, flows]) => flows.map((flow) => ({ ...flow, label }))),
  ];

  test('raises no alarm by itself', () => {
    expect(listedIn(usual, false).filter(({ severity }) => severity !== 'low')).toEqual([]);
  });

  test('has one alarm for each incident, and no other', () => {
    const alarms = listedIn(attacked, false).filter(({ severity }) => severity !== 'low');
    expect(alarms.map(({ incident }) => incident).sort()).toEqual(names);
  });

  test('has every incident in the top ten of the general methods', () => {
    const top = listedIn(attacked, true).slice(0, 10);
    expect(
      top
        .map(({ incident }) => incident)
        .filter(Boolean)
        .sort(),
    ).toEqual(names);
  });
});
