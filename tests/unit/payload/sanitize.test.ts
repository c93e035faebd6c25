import { describe, expect, test } from 'vitest';
import { calibrate, hasStabilised } from '@engine/detect/detectors/payload/calibration';
import { sanitize, sanitizedJudge } from '@engine/detect/detectors/payload/sanitize';
import { anagramSensor } from '@engine/detect/detectors/payload/sensors/anagram';
import { httpSensor } from '@engine/detect/detectors/payload/sensors/http-sensor';
import { paylSensor } from '@engine/detect/detectors/payload/sensors/payl';
import type { Sensor } from '@engine/detect/detectors/payload/sensors/sensor';
import {
  automaticVoteThreshold,
  castBallots,
  countBallots,
  isAccepted,
  separatingThreshold,
} from '@engine/detect/detectors/payload/voting';
import { seededRandom } from '@shared/base/random';
import { get, shopRequests } from './shop';

const slicesOf = (count, size) =>
  Array.from({ length: count }, (_, at) => ({
    first: at * size,
    count: size,
    start: at,
    end: at,
    stable: true,
  }));
const clock = (count, gap) => Array.from({ length: count }, (_, at) => at * gap);

describe('calibration', () => {
  test('takes a level, quiet rate for stable, and no other', () => {
    expect(hasStabilised(Array(10).fill(0.3))).toBe(true);
    expect(hasStabilised(Array(9).fill(0))).toBe(false);
    expect(hasStabilised(clock(10, 0.002))).toBe(false);
    expect(hasStabilised([0, 0.1, 0, 0.1, 0, 0, 0.1, 0, 0.1, 0])).toBe(false);
  });

  test('gives varied content longer micro-models than uniform content', () => {
    const random = seededRandom(1);
    const slicesFor = (variety) =>
      calibrate(clock(20_000, 1), (_, visit) => visit(Math.floor(random() * variety))).slices;
    const [uniform, varied] = [slicesFor(3), slicesFor(300)];
    expect(uniform.length).toBeGreaterThan(1.5 * varied.length);
    expect(varied.slice(0, -1).every(({ stable }) => stable)).toBe(true);
  });

  test.each([0, 0.01, 3600])('covers every message with five models or more, %s s apart', (gap) => {
    const { slices } = calibrate(clock(100, gap), (message, visit) => visit(message));
    expect(slices.length).toBeGreaterThanOrEqual(5);
    expect(slices.flatMap(({ first, count }) => clock(count, 1).map((at) => first + at))).toEqual(
      clock(100, 1),
    );
  });

  test('confines a flood to one micro-model or two, however many messages it has', () => {
    const times = [...clock(2000, 10), ...clock(8000, 0.001).map((time) => time + 5000.5)].sort(
      (a, b) => a - b,
    );
    const { slices } = calibrate(times, (_, visit) => visit(0));
    expect(slices.filter(({ start, end }) => end > 5000.5 && start < 5008.5).length).toBeLessThanOrEqual(2);
  });
});

describe('voting', () => {
  test('finds the worked V', () => {
    const shares = [...Array(80).fill(0), ...Array(12).fill(0.1), 0.3, 0.3, 0.3, 0.8, 1, 1, 1, 1];
    expect(separatingThreshold(new Float32Array(shares))).toBeCloseTo(0.1);
    expect(separatingThreshold(new Float32Array([0, 0, 1]))).toBe(0);
  });

  test('raises V above rare content that is common enough to matter, but never to what most models refuse', () => {
    const automatic = (...groups) =>
      automaticVoteThreshold(new Float32Array(groups.flatMap(([count, share]) => Array(count).fill(share))));
    expect(automatic([9000, 0], [900, 0.1], [1, 0.6])).toBeCloseTo(0.1);
    expect(automatic([9000, 0], [900, 0.1], [30, 0.6])).toBeCloseTo(0.6);
    expect(automatic([9000, 0], [30, 0.9])).toBe(0.8);
  });

  test('accepts at V = 1 what at least one model does', () => {
    expect([isAccepted(0.96, 1), isAccepted(1, 1), isAccepted(Math.fround(0.8), 0.8)]).toEqual([
      true,
      false,
      true,
    ]);
  });

  test('agrees with a plain weighted count over the 25 latest models', () => {
    const random = seededRandom(3);
    const [models, size] = [40, 3];
    const against = Array.from({ length: models }, () =>
      Array.from({ length: models * size }, () => Number(random() < 0.4)),
    );
    const weights = against.map(() => 1 + Math.floor(random() * 9));
    const voters = against.map((votes) => ({
      threshold: 1,
      judge: { score: (message) => votes[message], explain: () => [] },
    }));
    const slices = slicesOf(models, size);
    countBallots(castBallots(clock(models * size, 1), slices, voters), slices, weights).forEach(
      (share, message) => {
        const own = Math.floor(message / size);
        const seated = clock(25, 1)
          .map((seat) => seat + Math.max(0, own - 24))
          .filter((model) => model !== own);
        const sum = (value) => seated.reduce((total, model) => total + weights[model] * value(model), 0);
        expect(share).toBeCloseTo(sum((model) => against[model][message]) / sum(() => 1), 5);
      },
    );
  });
});

const SHELLCODE = '\x90\xeb\x1f^\x89v\x081\xc0'.repeat(30);

describe.each<[string, Sensor, string]>([
  ['HTTP attributes', httpSensor(), 'a%27--'],
  ['Anagram', anagramSensor(2 ** 15), SHELLCODE],
  ['PAYL', paylSensor, SHELLCODE],
])('sanitizing for %s', (_, sensor, value) => {
  const read = (text) => sensor.read(Buffer.from(text, 'latin1'));
  const attack = get(`/search?q=${value}`);
  const isAttack = (at) => at % 800 >= 300 && at % 800 < 310;
  const items = shopRequests(2400).map((text, at) => read(isAttack(at) ? attack : text));
  const run = (options = {}) =>
    sanitize(sensor, items, slicesOf(12, 200), {
      earlier: [],
      voting: 'simple',
      ruling: () => undefined,
      ...options,
    });

  test.each(['simple', 'weighted'])('by %s vote, unlearns an attack that came in three bursts', (voting) => {
    const { kept, models, alertThreshold } = run({ voting });
    expect(kept.filter((one, at) => one && isAttack(at))).toHaveLength(0);
    expect(kept.filter((one, at) => !one && !isAttack(at)).length).toBeLessThan(12);
    expect(sensor.judge(sensor.train(items)).score(read(attack))).toBeLessThan(alertThreshold);
    expect(sanitizedJudge(sensor, models).score(read(attack))).toBeGreaterThan(alertThreshold);
  });

  test('keeps out at any V what only polluted slices vouch for', () => {
    expect(run({ threshold: 1 }).kept.filter((one, at) => one && isAttack(at))).toHaveLength(0);
  });
});

test('sanitizing obeys a V that is set by hand', () => {
  const sensor = httpSensor();
  // Too few to cost their slices the vote, so two of the eleven other models accept each.
  const isStray = (at) => at % 800 === 300;
  const items = shopRequests(2400).map((text, at) =>
    sensor.read(Buffer.from(isStray(at) ? get('/search?q=a%27--') : text)),
  );
  const keptAt = (threshold) =>
    sanitize(sensor, items, slicesOf(12, 200), {
      earlier: [],
      voting: 'simple',
      ruling: () => undefined,
      threshold,
    }).kept.filter((one, at) => one && isStray(at)).length;
  expect([0.5, 0.81, 0.82, 1].map(keptAt)).toEqual([0, 0, 3, 3]);
});

test('slices with many different attacks lose their votes, so that they cannot vouch for one another', () => {
  const sensor = httpSensor();
  const common = get('/item?id=1234&view=debug');
  const burst = (first) => [
    common,
    ...Array.from({ length: 11 }, (_, at) => get(`/?${'abcde'[first / 1600]}${at % 2}=1`)),
  ];
  const texts = shopRequests(8000).map((text, at) => burst(at - (at % 1600))[at % 1600] ?? text);
  const items = texts.map((text) => sensor.read(Buffer.from(text)));
  const { polluted, kept } = sanitize(sensor, items, slicesOf(20, 400), {
    earlier: [],
    voting: 'simple',
    ruling: () => undefined,
  });
  expect(polluted.flatMap((is, at) => (is ? [at] : []))).toEqual([0, 4, 8, 12, 16]);
  expect(kept.filter((one, at) => one && texts[at] === common)).toHaveLength(0);
});
