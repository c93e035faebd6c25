import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { DATAGRAM_PROTOCOLS, FRAME_PROTOCOLS, STREAM_PROTOCOLS } from '@engine/ingest/protocols/registry';
import { Reassembler } from '@engine/ingest/streams/reassembler';
import { base64, inSegments, SECRET, type Transcript } from '../support/conversation';
import { assertSound, decodeAs, hostile, lossy, SAMPLES, turnsOf } from '../support/protocol-damage';

const runs = (numRuns: number) => ({ seed: 1, numRuns });
/** What does not depend on how the bytes came. */
const factsOf = ({ events }: Transcript) => events.map((event) => ({ ...event, record: 0, wait: 0 }));

test('the samples reach every registered decoder', async () => {
  const spies = [
    ...[...STREAM_PROTOCOLS, ...DATAGRAM_PROTOCOLS].map((one) => [one.name, vi.spyOn(one, 'open')] as const),
    ...FRAME_PROTOCOLS.map((one) => [one.name, vi.spyOn(one, 'read')] as const),
  ];
  for (const sample of SAMPLES)
    expect((await decodeAs(sample, turnsOf(sample))).events, sample.name).not.toEqual([]);
  expect(spies.filter(([, spy]) => spy.mock.calls.length === 0).map(([name]) => name)).toEqual([]);
  vi.restoreAllMocks();
});

describe.each(SAMPLES)('$name', (sample) => {
  const turns = turnsOf(sample);

  if (sample.over === 'tcp') {
    test('gives the same events in segments of any size', async () => {
      const whole = factsOf(await decodeAs(sample, turns));
      for (const size of [1, 2, 3, 5, 8, 13, 21, 55, 144])
        expect(factsOf(await decodeAs(sample, inSegments(size, turns))), `${size} bytes`).toEqual(whole);
    });
  }

  test('gives away no password and invents no file, whatever is lost', async () => {
    const hashes = (await decodeAs(sample, turns)).of('file').map(({ sha256 }) => sha256);
    const pieces =
      sample.over === 'tcp' ? fc.oneof(lossy(turns), lossy(inSegments(24, turns))) : lossy(turns);
    await fc.assert(
      fc.asyncProperty(pieces, async (rest) => {
        const transcript = await decodeAs(sample, rest);
        assertSound(transcript);
        for (const secret of [SECRET, base64(SECRET)])
          expect(JSON.stringify(transcript.events)).not.toContain(secret);
        // Only a body that runs to the close can be cut without a sign, and here every stream seems to close.
        for (const file of transcript.of('file'))
          if (file.complete && file.name !== 'r.txt') expect(hashes).toContain(file.sha256);
      }),
      runs(150),
    );
  });

  test('survives any damage', () =>
    fc.assert(
      fc.asyncProperty(hostile(sample), async (damaged) => assertSound(await decodeAs(sample, damaged))),
      runs(200),
    ));
});

test('pieces in any order give each byte once, and the holes between them', () => {
  const stream = Buffer.from(Array.from({ length: 250 }, (_, at) => at));
  const piece = fc.tuple(fc.nat(200), fc.integer({ min: 1, max: 50 }));
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const got: (number | null)[] = [];
      const reassembler = new Reassembler({
        data: (bytes) => got.push(...bytes),
        gap: (missing) => got.push(...Array(missing).fill(null)),
      });
      for (const [at, length] of pieces) reassembler.place(at, stream.subarray(at, at + length));
      reassembler.giveUpBefore(Infinity);
      const end = Math.max(...pieces.map(([at, length]) => at + length));
      const isCovered = (byte: number) => pieces.some(([at, length]) => byte >= at && byte < at + length);
      expect(got).toEqual(Array.from({ length: end }, (_, byte) => (isCovered(byte) ? byte : null)));
    }),
    runs(300),
  );
});
