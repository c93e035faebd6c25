import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, buildMatcher, FOUND } from '@engine/features/payload-search/matcher';
import { payloadSearchApi } from '@engine/features/payload-search/searches';
import { analysisOver, deskOf } from '../../support/analysis';
import { readCapture, tcpSession } from '../../support/captures';
import { inlineRunner } from '../../support/inline-runner';
import { trafficOf } from '../../support/traffic';

const ends = (sport) => ({ src: '10.0.0.1', dst: '192.0.2.1', sport, dport: 7000, time: sport });
const traffic = await readCapture([
  ...tcpSession({ ...ends(1), segmentBytes: 3 }, 'say Open Sesame now'),
  ...tcpSession(ends(2), 'say open', ' sesame'),
  ...tcpSession(ends(3), 'hello', Buffer.from('OPEN sesame', 'utf16le')),
  ...tcpSession(ends(4), Buffer.from('4d5a9000', 'hex'), 'caf\xe9'),
]);

test.each([
  ['payload contains "open sesame"', [0, 2]],
  ['tcp.payload contains 4d:5a:90', [3]],
  ['frame contains 6d:7a:90', []],
  ['payload contains {4d:5a, HELLO}', [2, 3]],
  ['not payload contains {hello, now}', [1, 3]],
])('%s', async (filter, flows) =>
  expect([...(await analysisOver(traffic).store.select(filter))]).toEqual(flows),
);

test('the matcher agrees with a plain search, wherever the text is cut', () => {
  const word = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...'abAB'), minLength, maxLength });
  const property = fc.property(
    fc.array(word(1, 5), { minLength: 1, maxLength: 3 }),
    word(0, 12),
    fc.nat(12),
    (patterns, text, cut) => {
      const [matcher, bytes] = [
        buildMatcher(
          patterns.map((each) => Buffer.from(each)),
          true,
        ),
        Buffer.from(text),
      ];
      const middle = Math.min(cut, bytes.length);
      const state = advance(matcher, advance(matcher, 0, bytes, 0, middle), bytes, middle, bytes.length);
      expect(state === FOUND).toBe(patterns.some((each) => text.toLowerCase().includes(each.toLowerCase())));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test('a search shows its progress, can be cancelled, and runs again when asked again', async () => {
  const api = payloadSearchApi(deskOf(analysisOver(traffic)));
  const progress = [];
  const run = async (...args) => {
    await null;
    if (progress.push(api.payloadSearchProgress()) === 1) api.cancelPayloadSearch();
    return inlineRunner.run(...args);
  };
  const { store } = analysisOver(traffic, { runner: { run } });
  await expect(store.select('payload contains say')).rejects.toThrow('Cancelled');
  expect([...(await store.select('payload contains say'))]).toEqual([0, 1]);
  expect([...progress, api.payloadSearchProgress()]).toEqual([0, 0, null]);
});

test('a log says that it has no packets', async () => {
  const { store } = analysisOver(trafficOf([{ start: 0, src: '10.0.0.1', dst: '10.0.0.2' }]));
  expect(await store.doubts('payload contains x')).toEqual([
    'It needs packets, which this input does not have.',
  ]);
});
