import type { Assessment } from '@engine/detect/kit/detector';
import { simplicityDetector } from '@engine/detect/detectors/simplicity';
import type { SimplicityDetail } from '@engine/detect/detectors/simplicity/detail';
import { seededRandom } from '@shared/base/random';
import { SIMPLICITY_DEFAULTS } from '@shared/methods/simplicity';
import { sceneOf } from '../../support/traffic';

export const inOrder = (specs) => sceneOf(specs.map((spec, start) => ({ ...spec, start })));

export const learn = (scene, changes = {}, earlier?) =>
  simplicityDetector.learn(scene, { ...SIMPLICITY_DEFAULTS, ...changes }, earlier);

export const score = (scene, changes = {}, model?) =>
  simplicityDetector.score(scene, {
    model,
    parameters: { ...SIMPLICITY_DEFAULTS, ...changes },
  }) as Assessment<SimplicityDetail>;

/** Thirty hosts that visit popular and obscure servers for ten hours. */
export function browsing(seed: number) {
  const random = seededRandom(seed);
  return Array.from({ length: 1500 }, () => ({
    start: random() * 36000,
    src: `10.0.0.${1 + Math.floor(random() * 30)}`,
    dst: `192.0.2.${Math.floor(250 ** random())}`,
    dport: [443, 80, 993, 22, 8080, 5222, 465, 587, 3478][Math.floor(10 ** random()) - 1],
    dstBytes: Math.floor(2000 + random() * 8000),
  }));
}

/** A call every 15 s in the last hour, from a host that does nothing else. */
export const beaconing = () =>
  Array.from({ length: 240 }, (_, call) => ({
    start: 32400 + 15 * call,
    src: '10.0.0.99',
    dst: '203.0.113.7',
    dport: 4444,
  }));
