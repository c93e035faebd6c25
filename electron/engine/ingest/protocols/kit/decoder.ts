import type { EventKind } from '@shared/traffic/event-kinds';
import type { EventFacts, Place } from '../../../traffic/events/event-tables';

/** Who sent a message, as far as its content tells. With `either`, the flow's originator is the client. */
export type Sender = 'client' | 'server' | 'either';

/** What every decoder may ask and report. */
export interface Witness {
  /** The packet that holds the first of the bytes being read. Keep it, to report an event once it is answered. */
  here(): Place;
  emit<Kind extends EventKind>(kind: Kind, place: Place, facts: EventFacts<Kind>): void;
  /** Counts what a cap left out. `what` names it in a warning: "SMB requests past the limit". */
  countCut(what: string, amount?: number): void;
  /** Of the latest packet. Empty where it has none. */
  senderMac(): string;
  senderAddress(): string;
  receiverAddress(): string;
}

/** Takes the content of a file that the user has asked to save. */
export interface FileKeeper {
  /** It has no use for the hash and the type, which are then left empty. */
  readonly skipsDigest?: boolean;
  add(bytes: Buffer): void;
  finish(sha256: string): void;
}

/** Is shown the HTTP messages of a flow, of which events keep only a few facts. */
export interface HttpWatcher {
  head(bytes: Buffer, fromClient: boolean): void;
  /** After undoing chunks and compression. */
  body(bytes: Buffer, fromClient: boolean): void;
  end(fromClient: boolean): void;
}

/** One flow, as its decoder sees it. */
export interface Connection extends Witness {
  readonly httpWatcher?: HttpWatcher;
  /** Whether either end has this port. A hint for messages too plain to be known by content alone. */
  hasPort(port: number): boolean;
  isOriginator(fromClient: boolean): boolean;
  /** Whether that side has ended its stream in good order. */
  hasClosed(fromClient: boolean): boolean;
  /** How many gaps that side has had. */
  lossesOf(fromClient: boolean): number;
  /** Ends this decoder when `read` returns, and chooses one afresh for what follows, as after STARTTLS. */
  handOver(): void;
  /** Ends this decoder when `read` returns. The rest of the flow is not even fetched. */
  stop(): void;
  /** Gives the next TCP flow between the same two hosts that has this port to `open`, as FTP's data connection. */
  expect(port: number, open: (connection: Connection) => StreamDecoder): void;
  /** For work by a library that answers with a promise. It may still `emit`. */
  later(work: Promise<void>): void;
  /** Undefined unless files are being saved. */
  keeper(): FileKeeper | undefined;
}

/** Bytes are only lent to a decoder: it copies what it keeps. */
export interface StreamDecoder {
  /**
   * Gets one side's unread bytes in order, and says how many it has used, such as one message. It is called again
   * with the rest, and after 0 once more has come. Bulk must be used as it passes: see MAX_UNREAD_BYTES.
   */
  read(bytes: Buffer, fromClient: boolean): number;
  /**
   * After `unread`, which is now dropped, `missing` bytes will never come; Infinity at the end of the flow. True
   * means that the decoder still knows its place. Otherwise that side goes on at the next segment that the protocol
   * recognises.
   */
  gap?(unread: Buffer, missing: number, fromClient: boolean): boolean;
  /** For a decoder that may hold much, so that all flows together stay within a limit. */
  readonly heldBytes?: number;
  /** Reports what is still unanswered. */
  end?(): void;
}

export interface DatagramDecoder {
  /** `missing` is what a snap length took from its end. */
  read(bytes: Buffer, fromClient: boolean, missing: number): void;
  end?(): void;
}

export interface Protocol<Decoder> {
  name: string;
  /** Whether a message of this protocol starts here. There may be as little as one byte. It must be cheap. */
  recognise(bytes: Buffer, connection: Connection): Sender | undefined;
  /** Its decoder finds its place by itself, so after a gap it gets the very next segment. */
  resumesAnywhere?: boolean;
  open(connection: Connection): Decoder;
}

export type StreamProtocol = Protocol<StreamDecoder>;
export type DatagramProtocol = Protocol<DatagramDecoder>;

/** For messages that stand alone. They start at the ARP header, or at the ICMPv6 header of types 133 to 137. */
export interface FrameProtocol {
  name: string;
  carrier: 'arp' | 'icmp6';
  read(bytes: Buffer, witness: Witness): void;
}

/** A longer message is given to `gap`, and counted. */
export const MAX_UNREAD_BYTES = 1 << 20;
