import { expect, test } from 'vitest';
import { extractFeatures, FEATURE, WINDOW_FLOWS, WINDOW_SECONDS } from '@engine/traffic/features';
import { columnNamed } from '@engine/mining/dataset';
import { seededRandom } from '@shared/base/random';
import { sceneOf } from '../../support/traffic';

const namesOf = ({ categorical, numeric }) => [...categorical, ...numeric].map(({ name }) => name);
const ends = { src: '10.0.0.1', dst: '10.0.0.2' };

test('a flow has all sixteen features, in real units', () => {
  const { features } = sceneOf([
    { ...ends, start: 0, duration: 2, srcPackets: 1, dstPackets: 3, srcBytes: 100, dstBytes: 900 },
  ]);
  expect(namesOf(features).sort()).toEqual(Object.values(FEATURE).sort());
  expect(features.numeric.map(({ values }) => values[0])).toEqual([2, 250, 1000, 0, 0, 0, 0, 0, 0, 0, 0]);
});

test('ephemeral source ports are one value', () => {
  const ports = [
    [40000, 443],
    [50000, 443],
    [123, 123],
    [5353, 5353],
  ];
  const { features } = sceneOf(ports.map(([sport, dport], start) => ({ ...ends, start, sport, dport })));
  expect([...columnNamed(features.categorical, FEATURE.sport).codes]).toEqual([0, 0, 1, 2]);
});

test('the window features agree with counting from scratch', () => {
  const random = seededRandom(1);
  const pick = (count: number) => Math.floor(count * random() ** 2);
  const host = () => (random() < 0.7 ? `10.0.0.${pick(6)}` : `2001:db8::${pick(3)}`);
  const specs = Array.from({ length: 1500 }, () => ({
    src: host(),
    dst: host(),
    sport: pick(4),
    dport: pick(4),
    start: pick(900),
  }));
  const {
    features,
    inside,
    traffic: { flows },
  } = sceneOf(specs);
  const sides = [
    [flows.src, flows.dst, flows.dport, 'targets', 'toPort'],
    [flows.dst, flows.src, flows.sport, 'callers', 'fromPort'],
  ] as const;
  for (const [hosts, peers, ports, peerName, portName] of sides) {
    for (const by of ['ByTime', 'ByFlows']) {
      const windows = specs.map((_, flow) => {
        const earlier = [...hosts.subarray(0, flow).keys()].filter((other) => hosts[other] === hosts[flow]);
        return by === 'ByFlows'
          ? earlier.slice(-WINDOW_FLOWS)
          : earlier.filter((other) => flows.start[flow] - flows.start[other] <= WINDOW_SECONDS);
      });
      const column = (name: string) => [...columnNamed(features.numeric, FEATURE[name + by]).values];
      expect(column(peerName)).toEqual(
        windows.map(
          (window) => new Set(window.map((other) => peers[other]).filter((peer) => inside[peer])).size,
        ),
      );
      expect(column(portName)).toEqual(
        windows.map((window, flow) => window.filter((other) => ports[other] === ports[flow]).length),
      );
    }
  }
});

test('what the input lacks is left out', () => {
  const { traffic, inside } = sceneOf([{ ...ends, start: 0 }]);
  const provides = { ...traffic.provides, ports: false, times: false };
  const { src, dst, proto, packetSize, bytes, targetsByFlows, callersByFlows } = FEATURE;
  expect(namesOf(extractFeatures({ ...traffic, provides }, inside))).toEqual([
    src,
    dst,
    proto,
    packetSize,
    bytes,
    targetsByFlows,
    callersByFlows,
  ]);
});
