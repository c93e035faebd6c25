import { assess } from '@engine/detect/tasks';
import type { Scene } from '@engine/traffic/behaviours/scene';
import { DETECTORS } from '@engine/detect/detectors/registry';
import { assembleFindings } from '@engine/detect/findings/assemble';
import { ICMP, UDP } from '@shared/network/protocols';
import { seededRandom } from '@shared/base/random';
import { AUTOMATIC, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { campusFlows } from './campus';
import { sceneOf, type FlowSpec } from './traffic';

/** A busy client of the background traffic, and an outside address that the background never uses. */
export const PC = '10.1.0.7';
export const STRANGER = '203.0.113.9';

export const UNANSWERED = {
  state: 'S0',
  duration: 0,
  srcPackets: 1,
  srcBytes: 60,
  dstPackets: 0,
  dstBytes: 0,
};
export const REFUSED = { ...UNANSWERED, state: 'REJ', dstPackets: 1, dstBytes: 40 };
const DATAGRAMS = { proto: UDP, duration: 0.02, srcPackets: 1, dstPackets: 1 };
export const LOOKUP = { ...DATAGRAMS, dst: '10.0.0.53', dport: 53, srcBytes: 72, dstBytes: 140, reply: 1 };
export const PING = { ...DATAGRAMS, proto: ICMP, icmpType: 8, state: 'OTH', srcBytes: 84, dstBytes: 84 };

export const host = (network: string, number: number) => `${network}.${number >> 8}.${number & 255}`;

/** `count` flows from PC to STRANGER, `gap` seconds apart, with whatever `spec` says otherwise. */
export function series(
  count: number,
  gap: number,
  spec: (at: number, random: () => number) => object,
): FlowSpec[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, (_, at) => ({
    ...{ src: PC, dst: STRANGER, start: 20 + gap * at },
    ...spec(at, random),
  }));
}

/** An hour of a small campus, with the timers, multicast, file shares and idle connections of any office. */
export function background(count = 2000, seed = 1): FlowSpec[] {
  const office = (at: number) => host('10.1', 1 + (at % 12));
  const oneWay = { ...DATAGRAMS, state: 'S0', dstPackets: 0, dstBytes: 0 };
  return [
    ...campusFlows(count, seed),
    ...series(180, 19, (at) => ({
      ...DATAGRAMS,
      src: office(at),
      dst: '198.18.200.1',
      dport: 123,
      srcBytes: 76,
      dstBytes: 76,
    })),
    ...series(60, 59, (at) => ({
      ...oneWay,
      src: office(at),
      dst: '239.255.255.250',
      dport: 1900,
      srcBytes: 200,
    })),
    ...series(50, 70, (at, random) => ({
      src: office(at),
      dst: '10.0.0.20',
      dport: 445,
      dstBytes: 9e4 * random(),
    })),
    ...series(12, 30, (at) => ({
      src: office(at),
      dst: '198.18.200.2',
      dport: 5223,
      duration: 3000,
      srcPackets: 30,
    })),
  ];
}

const SLOW = ['cluster', 'lof', 'isolation', 'simplicity', 'payload'];

/** The listed findings of the behaviour detectors, or of all detectors. */
export function analyse(scene: Scene, { all = false, models = {} } = {}) {
  const ids = DETECTORS.map(({ id }) => id).filter((id) => all || !SLOW.includes(id));
  const outcomes = Object.fromEntries(ids.map((id) => [id, assess({ id, scene, model: models[id] })]));
  const table = assembleFindings(scene, outcomes);
  const ranked = listFindings(table.set, AUTOMATIC, NOTHING_SUPPRESSED);
  const listed = ranked.map(({ finding, index, bits }) => {
    const own = scene.traffic.flows.label.filter(
      (label, flow) => label && table.findingOfFlow[flow] === index,
    );
    return { ...finding, bits, planted: own.length };
  });
  return { ...table, outcomes, listed };
}

export const amidBackground = (flows: FlowSpec[], usual = background()) =>
  sceneOf([...usual, ...flows.map((flow) => ({ ...flow, label: 'planted' }))]);

/** The listed findings that hold any of these flows, once they are laid into the background. */
export const findingsOn = (flows: FlowSpec[], usual?: FlowSpec[]) =>
  analyse(amidBackground(flows, usual)).listed.filter(({ planted }) => planted > 0);
