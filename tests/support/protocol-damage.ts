import assert from 'node:assert';
import fc from 'fast-check';
import { FRAME_PROTOCOLS } from '@engine/ingest/protocols/registry';
import { fieldsOfKind } from '@shared/traffic/event-kinds';
import {
  client,
  cutTo,
  decodeDatagrams,
  decodeFrames,
  decodeStream,
  inSegments,
  type Sample,
  type Transcript,
  type Turn,
} from './conversation';
import { damaged } from './damage';
import { SAMPLES as INDUSTRIAL } from './protocol-samples/industrial';
import { SAMPLES as LINK } from './protocol-samples/link';
import { SAMPLES as REMOTE } from './protocol-samples/remote';
import { SAMPLES as WEB } from './protocol-samples/web';
import { SAMPLES as WINDOWS } from './protocol-samples/windows';

export const SAMPLES = [...WEB, ...REMOTE, ...WINDOWS, ...INDUSTRIAL, ...LINK];

export const turnsOf = (sample: Sample): Turn[] =>
  'turns' in sample ? sample.turns : sample.frames.map((frame) => client(frame));

/** Decodes turns in the sample's setting, and then the connections that they announce. */
export async function decodeAs(sample: Sample, turns: Turn[]): Promise<Transcript> {
  if ('frames' in sample) {
    const protocol = FRAME_PROTOCOLS.find(({ carrier }) => carrier === sample.over);
    assert(protocol);
    return decodeFrames(
      protocol,
      turns.map(({ bytes }) => bytes),
    );
  }
  const transcript = (sample.over === 'tcp' ? decodeStream : decodeDatagrams)(turns, { port: sample.port });
  for (const open of transcript.expected.values()) assertSound(decodeStream(turns.slice(-1), { open }));
  return transcript.settled();
}

/** Every fact has its field's type, and no measure is endless or negative. */
export function assertSound({ events }: Transcript) {
  for (const event of events) {
    for (const [name, { type }] of fieldsOfKind(event.kind)) {
      const value = event[name];
      const wanted = type === 'text' ? 'string' : type === 'flag' ? 'boolean' : 'number';
      const isOdd = value === Infinity || (type === 'bytes' && Number(value) < 0);
      assert(
        value === undefined || (typeof value === wanted && !isOdd),
        `${event.kind}.${name} is ${String(value)}`,
      );
    }
  }
}

const nat = (max: number) => fc.noBias(fc.nat(Math.max(0, max)));

function changingSome(turns: Turn[], change: (turn: Turn) => fc.Arbitrary<Turn[]>) {
  const oneChange = nat(turns.length - 1).chain((at) => change(turns[at]).map((into) => [at, into] as const));
  return fc.array(oneChange, { minLength: 1, maxLength: 3 }).map((changes) => {
    const changed = new Map(changes);
    return turns.flatMap((turn, at) => changed.get(at) ?? turn);
  });
}

/** What captures do: a snap length, lost packets, a late start, an early end, one side only. */
export function lossy(turns: Turn[]): fc.Arbitrary<Turn[]> {
  return fc.oneof(
    changingSome(turns, (turn) => nat(turn.bytes.length).map((kept) => [cutTo(kept, turn)])),
    changingSome(turns, (turn) => fc.constant([cutTo(0, turn)])),
    nat(120).map((kept) => turns.map((turn) => cutTo(kept, turn))),
    fc.tuple(nat(turns.length), nat(turns.length)).map(([from, count]) => turns.slice(from, from + count)),
    nat(1).map((kept) => turns.filter(({ side }) => side === kept)),
  );
}

/** What attackers do: other bytes, extreme numbers, runs of one piece up to `longest` bytes, the wrong side. */
export function mutated(turns: Turn[], longest = 2000): fc.Arbitrary<Turn[]> {
  return changingSome(turns, (turn) => {
    const { bytes, side } = turn;
    const withBytes = (changed: Buffer): Turn[] => [{ ...turn, bytes: changed }];
    const place = fc.tuple(nat(bytes.length - 1), fc.integer({ min: 1, max: 8 }));
    return fc.oneof(
      { weight: 4, arbitrary: damaged(bytes).map(withBytes) },
      fc
        .tuple(place, fc.constantFrom(0, 0x39, 0x7f, 0x80, 0xc0, 0xff))
        .map(([[at, length], value]) =>
          withBytes(Buffer.from(bytes).fill(value, at, Math.min(bytes.length, at + length))),
        ),
      fc.tuple(place, nat(longest)).map(([[at, length], run]) => {
        const repeats = Buffer.alloc(run, bytes.subarray(at, at + length));
        return withBytes(Buffer.concat([bytes.subarray(0, at), repeats, bytes.subarray(at)]));
      }),
      fc.constantFrom([{ ...turn, side: 1 - side }], [turn, turn], []),
    );
  });
}

/** Any damage at all, and for streams in other segments, some of which are lost. */
export function hostile(sample: Sample, longest?: number): fc.Arbitrary<Turn[]> {
  const changed = mutated(turnsOf(sample), longest);
  const split =
    sample.over === 'tcp'
      ? fc
          .tuple(changed, fc.constantFrom(7, 40, 536, 1460, 1 << 16))
          .map(([turns, size]) => inSegments(size, turns))
      : changed;
  return fc.oneof(
    split,
    split.chain((turns) => (turns.length > 0 ? lossy(turns) : fc.constant(turns))),
  );
}
