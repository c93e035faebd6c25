import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anagramSensor } from '@engine/detect/detectors/payload/sensors/anagram';
import { addGram, collisionRate, hasGram } from '@engine/detect/detectors/payload/sensors/bloom-filter';
import { parseRequest, requestEnds } from '@engine/network/http-request';
import { httpSensor } from '@engine/detect/detectors/payload/sensors/http-sensor';
import { paylSensor } from '@engine/detect/detectors/payload/sensors/payl';
import {
  characterBins,
  characterNormality,
  chiSquareTail,
  lengthNormality,
  shapeOf,
} from '@engine/detect/detectors/payload/sensors/value-models';
import { mix32 } from '@shared/base/random';
import { get, post, shopRequests } from './shop';

const bytes = (text) => Buffer.from(text, 'latin1');
const SEEDED = { seed: 7, numRuns: 100 };

function trained(sensor, texts: string[]) {
  const judge = sensor.judge(sensor.train(texts.map((text) => sensor.read(bytes(text)))));
  return {
    score: (text) => judge.score(sensor.read(bytes(text))),
    marks: (text, threshold) =>
      judge.explain(bytes(text), threshold).map(({ start, end, text: why }) => [text.slice(start, end), why]),
  };
}

const texts = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'abc'), minLength, maxLength });

describe('Anagram', () => {
  test('scores the share of unseen grams, and marks the byte that made them so', () => {
    const { score, marks } = trained(anagramSensor(1024, 3), ['abcde']);
    expect(score('abcxe')).toBe(2 / 3);
    expect(score('ab')).toBeNaN();
    expect(marks('abcXYZcde', 0.5).map(([part]) => part)).toEqual(['XYZ']);
  });

  test('agrees with a set of grams', () => {
    const grams = (text) => Array.from({ length: text.length - 4 }, (_, at) => text.slice(at, at + 5));
    fc.assert(
      fc.property(fc.array(texts(5, 30)), texts(5, 30), (training, text) => {
        const seen = new Set(training.flatMap(grams));
        const expected = grams(text).filter((gram) => !seen.has(gram)).length / grams(text).length;
        expect(trained(anagramSensor(2 ** 14), training).score(text)).toBe(expected);
      }),
      SEEDED,
    );
  });

  test('has filters that collide as (1 − e^(−hG/M))^h predicts', () => {
    const filter = new Uint8Array(2 ** 12);
    for (let gram = 0; gram < 5000; gram++) addGram(filter, mix32(gram));
    const predicted = (1 - Math.exp((-3 * 5000) / 2 ** 15)) ** 3;
    const strangers = Array.from({ length: 20_000 }, (_, gram) => hasGram(filter, mix32(1e6 + gram)));
    expect(collisionRate(filter)).toBeCloseTo(predicted, 2);
    expect(strangers.filter(Boolean).length / 20_000).toBeCloseTo(predicted, 2);
  });

  test('learns nothing of a password but its length', () => {
    const sensor = anagramSensor(1024);
    expect(sensor.read(bytes('PASS hunter22\r\n'))).toEqual(sensor.read(bytes('PASS letmein!\r\n')));
  });
});

describe('PAYL', () => {
  test('gives the worked distance', () => {
    expect(trained(paylSensor, ['ab']).score('aa')).toBeCloseTo(1000);
  });

  test('agrees with the sum over all 256 bytes', () => {
    const shares = (text) =>
      Array.from(
        { length: 256 },
        (_, byte) => bytes(text).filter((own) => own === byte).length / text.length,
      );
    fc.assert(
      fc.property(fc.array(texts(16, 16), { minLength: 1 }), texts(16, 16), (training, text) => {
        const rows = training.map(shares);
        const expected = shares(text).reduce((sum, share, byte) => {
          const mean = rows.reduce((total, row) => total + row[byte], 0) / rows.length;
          const deviation = Math.sqrt(
            rows.reduce((total, row) => total + (row[byte] - mean) ** 2, 0) / rows.length,
          );
          return sum + Math.abs(share - mean) / (deviation + 0.001);
        }, 0);
        expect(trained(paylSensor, training).score(text)).toBeCloseTo(expected, 2);
      }),
      SEEDED,
    );
  });

  test('keeps unlike lengths apart, and takes the nearest for an unseen one', () => {
    const { score } = trained(paylSensor, [
      ...Array(20).fill('a'.repeat(10)),
      ...Array(20).fill('b'.repeat(500)),
    ]);
    expect([score('a'.repeat(14)), score('b'.repeat(300))]).toEqual([0, 0]);
    expect(score('b'.repeat(10))).toBeCloseTo(2000);
  });
});

describe('attribute models', () => {
  test('bound a length by Chebyshev, on the long side only', () => {
    expect([lengthNormality(30, 10, 4), lengthNormality(11, 10, 4), lengthNormality(0, 10, 4)]).toEqual([
      0.01, 1, 1,
    ]);
  });

  test('bin sorted character frequencies and test them by χ²', () => {
    expect(characterBins('passwd')).toEqual([2, 3, 1, 0, 0, 0]);
    expect(characterNormality([2, 3, 1, 0, 0, 0], 6, (bin) => [2, 3, 1, 0, 0, 0][bin] / 6)).toBeCloseTo(1, 4);
    // Critical values for five degrees of freedom.
    expect(chiSquareTail(4.351)).toBeCloseTo(0.5, 3);
    expect(chiSquareTail(11.07)).toBeCloseTo(0.05, 4);
    expect(chiSquareTail(20.515)).toBeCloseTo(0.001, 5);
  });

  test('reduce a value to its shape', () => {
    expect(shapeOf('Ann Lee-42@x.org')).toBe('a-0@a.a');
  });

  const shop = trained(httpSensor(), shopRequests(2000));

  test.each([
    ['length', get(`/search?q=${'abcdefghijklmnopqrstuvwxyz'.repeat(9)}`), /“q” is 234 characters long/],
    ['characters', get(`/search?q=${'a'.repeat(60)}`), /“q” has character frequencies/],
    ['structure', get('/search?q=ab%3Bcd'), /“q” holds “;”/],
    ['tokens', get('/item?id=1234&view=admin'), /“view” is none of the 2 values/],
    ['presence', get('/item?id=1234'), /set of parameters/],
    ['order', get('/item?view=full&id=1234'), /in an order/],
    ['path', get('/backup'), /^The path/],
    ['method', get('/').replace('GET', 'PUT'), /^The method/],
    ['header', get('/', 'X-Note: ${jndi:ldap}\r\n'), /^Header “x-note” holds “\$”/],
  ])('notice %s', (_, request, reason) => {
    expect(shop.score(request)).toBeGreaterThan(7);
    expect(shop.marks(request, 7).map(([, why]) => why)).toContainEqual(expect.stringMatching(reason));
  });

  test('accept new values where values are always new', () => {
    expect(Math.max(...shopRequests(300, 2).map(shop.score))).toBeLessThan(7);
  });

  test('mark the value as it was sent', () => {
    expect(shop.marks(post('/login', 'user=a%27b&password=abcd1'), 7)[0][0]).toBe('a%27b');
  });
});

describe('requests', () => {
  test('are split by length and by chunks', () => {
    const chunked = 'POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n';
    const requests = [post('/a', 'x=GET / HTTP/1.1\r\n\r\n'), chunked, get('/b')];
    const stream = requests.join('');
    expect(requestEnds(bytes(stream), false).map((end, at, ends) => stream.slice(ends[at - 1], end))).toEqual(
      requests,
    );
    expect(requestEnds(bytes(stream.slice(0, -9)), true)).toHaveLength(2);
  });

  test('have the fields of a JSON body as parameters', () => {
    const text = post('/api', '{"user": {"name": "a \\" b", "age": 31}}', 'application/json');
    expect(
      parseRequest(text).parameters.map(({ name, start, end }) => [name, text.slice(start, end)]),
    ).toEqual([
      ['name', 'a \\" b'],
      ['age', '31'],
    ]);
  });

  test('of any bytes get a score, and marks that lie within them', () => {
    const pieces = fc.constantFrom(
      'GET ',
      '/item',
      '?',
      '&',
      '=',
      '%',
      '%ff',
      ' HTTP/1.1',
      '\r\n',
      '\n',
      ':',
      '{"a":"',
      'Content-Length: 3',
      '\0',
      '\xff',
      ' ',
    );
    const sensor = httpSensor();
    const judge = sensor.judge(sensor.train(shopRequests(400).map((text) => sensor.read(bytes(text)))));
    fc.assert(
      fc.property(fc.string({ unit: pieces, minLength: 1, maxLength: 30 }), (text) => {
        const message = bytes(text);
        expect(requestEnds(message, false).at(-1)).toBeLessThanOrEqual(message.length);
        expect(judge.score(sensor.read(message))).toBeGreaterThanOrEqual(0);
        for (const { start, end } of judge.explain(message, 1))
          expect(0 <= start && start <= end && end <= message.length).toBe(true);
      }),
      { ...SEEDED, numRuns: 1000 },
    );
  });
});
