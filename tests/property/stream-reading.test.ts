import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StreamReading } from '@engine/features/packets/stream-reading';
import { unpackHttp } from '@engine/features/packets/unpack-http';

const SEEDED = { seed: 1, numRuns: 40 };

test('pages hold every byte once, and a search finds each hit on its page', async () => {
  const turn = fc.record({
    fromResponder: fc.boolean(),
    repeats: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 200 })),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 12 }), async (specs) => {
      const turns = specs.map(({ fromResponder, repeats }) => ({
        fromResponder,
        frame: 1,
        missing: 0,
        bytes: Buffer.from(`${'.'.repeat(995)}Needle`.repeat(repeats)),
      }));
      const reading = new StreamReading({ turns, isCut: false }, 'both', false);
      const pages = reading.pageStarts.map((_, page) => reading.page(page));
      const whole = Buffer.concat(turns.map(({ bytes }) => bytes));
      expect(Buffer.concat(pages.flat().map(({ bytes }) => bytes)).equals(whole)).toBe(true);
      const { hits } = await reading.search(Buffer.from('neEDle'), true);
      expect(hits.map(({ at }) => at)).toEqual(
        [...String(whole).matchAll(/Needle/g)].map(({ index }) => index),
      );
      expect(
        hits.every(({ at, page }) =>
          pages[page].some((part) => part.at <= at && at < part.at + part.bytes.length),
        ),
      ).toBe(true);
    }),
    SEEDED,
  );
});

test('pipelined messages are unpacked, and cut or damaged ones do no harm', () => {
  const packed = gzipSync('second');
  const heads = [
    'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n',
    `HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\nContent-Length: ${packed.length}\r\n\r\n`,
  ];
  const sent = Buffer.concat([
    Buffer.from(`${heads[0]}2\r\nfi\r\n3;x\r\nrst\r\n0\r\n\r\n${heads[1]}`),
    packed,
    Buffer.from('rest'),
  ]);
  expect(String(unpackHttp(sent, Infinity))).toBe(`${heads[0]}first${heads[1]}secondrest`);
  const place = fc.nat(sent.length - 1);
  fc.assert(
    fc.property(place, place, fc.nat(255), (end, at, byte) => {
      const damaged = Buffer.from(sent)
        .fill(byte, at, at + 1)
        .subarray(0, end);
      expect(unpackHttp(damaged, Infinity).length).toBeLessThanOrEqual(sent.length);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});
