import { SYN, TCP } from '@shared/network/protocols';
import type { EventKind } from '@shared/traffic/event-kinds';
import type { Packet } from '../../../../ingest/capture/layers/packet';
import type { CapturedPackets } from '../../../../ingest/capture/packet-store';
import { CaptureSurroundings } from '../../../../ingest/events/capture-surroundings';
import { TcpReader } from '../../../../ingest/events/flow-readers';
import type { Connection, FileKeeper, HttpWatcher } from '../../../../ingest/protocols/kit/decoder';
import { StreamBuffer } from '../../../../ingest/streams/stream-buffer';
import { EventsBuilder, type EventFacts, type Place } from '../../../../traffic/events/event-tables';
import { findText } from '../../../../traffic/text-dictionary';
import { HttpMessage } from './http-message';
import { Piece, type Origin, type PieceVisitor } from './piece';

/** Of each body and file, rules see this much. Suricata's default is the same. */
const BODY_BYTES = 100 << 10;
const MOST_PIPELINED = 64;

const contentOf = ({ bytes, length }: StreamBuffer): Buffer | undefined =>
  length > 0 ? bytes.subarray(0, length) : undefined;

/** Gathers the HTTP messages of one flow. */
class MessageWatcher implements HttpWatcher {
  private readonly open: ({ message: HttpMessage; body: StreamBuffer; origin: Origin } | undefined)[] = [];
  private readonly unanswered: HttpMessage[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly pieces: Piece[],
  ) {}

  get heldBytes(): number {
    return (this.open[0]?.body.length ?? 0) + (this.open[1]?.body.length ?? 0);
  }

  head(bytes: Buffer, fromClient: boolean): void {
    const message = new HttpMessage(bytes.toString('latin1'));
    if (!message.isRequest) message.request = this.unanswered.shift();
    else if (this.unanswered.push(message) > MOST_PIPELINED) this.unanswered.shift();
    const side = this.connection.isOriginator(fromClient) ? 0 : 1;
    const origin = { ...this.connection.here(), side, row: -1 };
    this.open[+fromClient] = { message, body: new StreamBuffer(BODY_BYTES), origin };
  }

  body(bytes: Buffer, fromClient: boolean): void {
    const body = this.open[+fromClient]?.body;
    body?.data(bytes);
    if (body?.isFull) this.end(fromClient);
  }

  end(fromClient: boolean): void {
    const open = this.open[+fromClient];
    if (!open) return;
    this.open[+fromClient] = undefined;
    const { message, origin } = open;
    message.body = contentOf(open.body);
    this.pieces.push(
      new Piece(message.isRequest ? 'request' : 'response', origin, (name) => message.read(name)),
    );
  }
}

/** Stands where the tables of events would, and turns each file that a decoder reports into a piece. */
class FileCatcher extends EventsBuilder {
  readonly pieces: Piece[] = [];
  private finished?: Buffer;

  keeper(): FileKeeper {
    const content = new StreamBuffer(BODY_BYTES);
    return {
      skipsDigest: true,
      add: (bytes) => void (content.isFull || content.data(bytes)),
      finish: () => void (this.finished = contentOf(content)),
    };
  }

  override add<Kind extends EventKind>(kind: Kind, place: Place, facts: EventFacts<Kind>): void {
    if (kind !== 'file') return;
    const [{ name = '', protocol, upload }, content] = [facts as EventFacts<'file'>, this.finished];
    const read = (buffer: string): Buffer | undefined =>
      buffer === 'file.name' ? Buffer.from(name) : content;
    const subject = protocol === 'http' && !upload ? 'download' : 'file';
    this.pieces.push(new Piece(subject, { ...place, side: upload ? 0 : 1, row: -1 }, read));
  }
}

export interface DecodedFlow {
  readonly heldBytes: number;
  add(packet: Packet, side: number, row: number): void;
  end(): void;
}

/** Runs the decoders again over the flows that carried HTTP or files, for what their events do not keep. */
export class DecodedPieces {
  private readonly files = new FileCatcher();
  private readonly messages: Piece[] = [];
  private readonly around: CaptureSurroundings;
  private readonly isWanted: Uint8Array;

  constructor(
    private readonly store: CapturedPackets,
    private readonly visit: PieceVisitor,
  ) {
    const { flows, events, texts } = store.traffic;
    this.around = new CaptureSurroundings(store, this.files, () => this.files.keeper());
    this.isWanted = new Uint8Array(flows.count);
    for (const { flow, count } of [events.http, events.file])
      for (let row = 0; row < count; row++) this.isWanted[flow[row]] = 1;
    // FTP announces its files on another connection.
    const ftp = findText(texts, 'ftp');
    for (let flow = 0; ftp > 0 && flow < flows.count; flow++)
      if (flows.service[flow] === ftp) this.isWanted[flow] = 1;
  }

  open(flow: number): DecodedFlow | undefined {
    const { around } = this;
    const { proto, srcFlags, dstFlags } = this.store.traffic.flows;
    if (!this.isWanted[flow] || proto[flow] !== TCP) return undefined;
    const reader = new TcpReader(
      around,
      flow,
      !((srcFlags[flow] | dstFlags[flow]) & SYN),
      around.takeExpected(flow),
    );
    const watcher = (reader.session.httpWatcher = new MessageWatcher(reader.session, this.messages));
    return {
      get heldBytes() {
        return reader.heldBytes + 2 * watcher.heldBytes;
      },
      add: (packet, side, row) => {
        around.packet = packet;
        if (!reader.session.isDone) this.run(reader, () => reader.add(packet, side, row));
      },
      end: () => this.run(reader, () => reader.end()),
    };
  }

  private run(reader: TcpReader, step: () => void): void {
    try {
      step();
    } catch {
      // The same happened when the events were decoded, and the case has a warning of it.
      reader.session.isDone = true;
    }
    // Messages come first, as their rules set the flowbits that those of files wait for.
    if (this.messages.length > 0) this.messages.splice(0).forEach(this.visit);
    if (this.files.pieces.length > 0) this.files.pieces.splice(0).forEach(this.visit);
  }
}
