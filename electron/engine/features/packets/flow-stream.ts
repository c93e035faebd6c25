import type { FlowStream, StreamTurn } from '@shared/api/packets';
import { SYN, TCP } from '@shared/network/protocols';
import type { CapturedPackets } from '../../ingest/capture/packet-store';
import { frameNumber } from '../../traffic/packet-index';
import { printableText } from './names';

const MAX_BYTES = 200_000;
const MAX_PACKETS = 20_000;
const MAX_TURNS = 2000;

interface Piece {
  row: number;
  /** Its place among what its side sent. */
  offset: number;
  bytes: Buffer;
  missing: number;
}

/** Puts one side's pieces in order, drops what was sent twice, and measures what is missing. */
function inSequence(pieces: Piece[], opened: boolean): Piece[] {
  pieces.sort((a, b) => a.offset - b.offset);
  let next = opened ? 0 : pieces[0]?.offset;
  return pieces.flatMap(({ row, offset, bytes }) => {
    if (offset + bytes.length <= next) return [];
    const kept = {
      row,
      offset,
      bytes: bytes.subarray(Math.max(0, next - offset)),
      missing: Math.max(0, offset - next),
    };
    next = offset + bytes.length;
    return [kept];
  });
}

/** What the two sides of a flow said, in turns. */
export function flowStream(store: CapturedPackets, flow: number): FlowStream {
  const { traffic } = store;
  const isTcp = traffic.flows.proto[flow] === TCP;
  const sides = [0, 1].map(() => ({
    pieces: [] as Piece[],
    first: undefined as number | undefined,
    opened: false,
    sent: 0,
  }));
  let [total, count, isCut] = [0, 0, false];
  store.eachDatagram(
    flow,
    () => true,
    (packet, row) => {
      const side = sides[traffic.packets.fromResponder[row]];
      const bytes = Buffer.from(packet.bytes.subarray(packet.at, packet.end));
      if (
        side.first === undefined &&
        (packet.tcpFlags & SYN || (bytes.length > 0 && !packet.mayBeKeepAlive))
      ) {
        side.first = packet.payloadSequence;
        side.opened = (packet.tcpFlags & SYN) !== 0;
      }
      const offset = isTcp ? (packet.payloadSequence - (side.first ?? 0)) | 0 : side.sent;
      if (bytes.length > 0 && (!isTcp || side.first !== undefined))
        side.pieces.push({ row, offset, bytes, missing: 0 });
      side.sent += packet.payloadBytes;
      isCut = (total += bytes.length) > MAX_BYTES || ++count > MAX_PACKETS;
      return !isCut;
    },
  );

  const queues = sides.map(({ pieces, opened }) => inSequence(pieces, opened).reverse());
  const nextRow = (side: number): number => queues[side].at(-1)?.row ?? Infinity;
  const turns: (Omit<StreamTurn, 'text'> & { pieces: Buffer[] })[] = [];
  for (let piece, side; (piece = queues[(side = nextRow(1) < nextRow(0) ? 1 : 0)].pop());) {
    const { row, bytes, missing } = piece;
    const [last, fromResponder] = [turns.at(-1), side === 1];
    if (isTcp && last?.fromResponder === fromResponder && missing === 0) last.pieces.push(bytes);
    else
      turns.push({ fromResponder, packet: row, frame: frameNumber(traffic, row), missing, pieces: [bytes] });
  }
  return {
    turns: turns
      .slice(0, MAX_TURNS)
      .map(({ pieces, ...turn }) => ({ ...turn, text: printableText(Buffer.concat(pieces)) })),
    isCut: isCut || turns.length > MAX_TURNS,
  };
}
