import type { EventKind } from '@shared/traffic/event-kinds';
import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import type { Connection, FileKeeper, HttpWatcher, Protocol, StreamDecoder, Witness } from './decoder';

export type Opener = (connection: Connection) => StreamDecoder;

/** What lies around the flows that are being decoded: their packets, and the tables that take their events. */
export interface Surroundings extends Omit<Witness, 'here'> {
  placeOf(packet: number): Place;
  hasPort(flow: number, port: number): boolean;
  expect(flow: number, port: number, open: Opener): void;
  later(work: Promise<void>): void;
  keeper(): FileKeeper | undefined;
}

/** A flow with no known message in this many packets is left alone. */
const TRIES = 12;
const PATIENT_TRIES = 1000;

/** The decoding of one flow. Side 0 is its originator. */
export abstract class Session<Decoder extends { end?(): void }> implements Connection {
  /** Nothing more is wanted of the flow. */
  isDone = false;
  httpWatcher?: HttpWatcher;
  protected protocol?: Protocol<Decoder>;
  protected decoder?: Decoder;
  protected clientSide = 0;
  /** What `here` stands for. */
  protected packet = 0;
  protected isHandedOver = false;
  /** A bit for each side. */
  protected closedSides = 0;
  /** By side. */
  protected readonly losses = [0, 0];
  private triesLeft = TRIES;

  constructor(
    private readonly around: Surroundings,
    private readonly flow: number,
    private readonly protocols: Protocol<Decoder>[],
  ) {}

  here(): Place {
    return this.around.placeOf(this.packet);
  }

  emit<Kind extends EventKind>(kind: Kind, place: Place, facts: EventFacts<Kind>): void {
    this.around.emit(kind, place, facts);
  }

  countCut(what: string, amount?: number): void {
    this.around.countCut(what, amount);
  }

  senderMac(): string {
    return this.around.senderMac();
  }

  senderAddress(): string {
    return this.around.senderAddress();
  }

  receiverAddress(): string {
    return this.around.receiverAddress();
  }

  hasPort(port: number): boolean {
    return this.around.hasPort(this.flow, port);
  }

  isOriginator(fromClient: boolean): boolean {
    return fromClient === (this.clientSide === 0);
  }

  hasClosed(fromClient: boolean): boolean {
    return (this.closedSides & (this.isOriginator(fromClient) ? 1 : 2)) !== 0;
  }

  lossesOf(fromClient: boolean): number {
    return this.losses[this.isOriginator(fromClient) ? 0 : 1];
  }

  handOver(): void {
    this.isHandedOver = true;
  }

  stop(): void {
    this.isDone = true;
  }

  expect(port: number, open: Opener): void {
    this.around.expect(this.flow, port, open);
  }

  later(work: Promise<void>): void {
    this.around.later(work);
  }

  keeper(): FileKeeper | undefined {
    return this.around.keeper();
  }

  /** For a flow that was joined in midstream, perhaps within a long message. */
  bePatient(): void {
    this.triesLeft = PATIENT_TRIES;
  }

  /** The flow has no more packets, or `isDone`. */
  end(): void {
    this.isDone = true;
    this.endDecoder();
  }

  /** Opens the decoder of the first protocol that knows these bytes. */
  protected choose(bytes: Buffer, side: number): boolean {
    for (const protocol of this.protocols) {
      const sender = protocol.recognise(bytes, this);
      if (!sender) continue;
      if (sender !== 'either') this.clientSide = sender === 'client' ? side : 1 - side;
      this.protocol = protocol;
      this.decoder = protocol.open(this);
      return true;
    }
    return false;
  }

  protected countFailedTry(): void {
    if (--this.triesLeft <= 0) this.stop();
  }

  protected endDecoder(): void {
    const { decoder } = this;
    this.decoder = this.protocol = undefined;
    this.triesLeft = TRIES;
    decoder?.end?.();
    this.isHandedOver = false;
  }
}
