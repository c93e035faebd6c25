import type { Packet } from '../../../../ingest/capture/layers/packet';
import { PAYLOAD, TRANSFORMS, type Subject } from '../language/buffers';
import { foldCase } from '../language/signature';

/** Who sent a piece, and where it begins. */
export interface Origin {
  flow: number;
  /** 1 for the flow's responder. */
  side: number;
  time: number;
  /** Its row in the packet index, or -1 for an event, which has the `record` of its file. */
  row: number;
  record?: number;
}

/** One packet, turn, message or file that rules are tried on. Texts have one character per byte. */
export class Piece {
  /** Of a packet alone. */
  packet?: Packet;
  private texts?: Map<string, string | undefined>;
  private payload?: string;
  private foldedPayload?: string;

  /** `read` gives a buffer, or undefined if the piece has none of that name. */
  constructor(
    readonly subject: Subject,
    readonly origin: Origin,
    private readonly read: (buffer: string) => Buffer | string | undefined,
  ) {}

  bytesOf(buffer: string): Buffer | undefined {
    const content = buffer.includes('|') ? this.textOf(buffer, false) : this.read(buffer);
    return typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
  }

  textOf(buffer: string, folded: boolean): string | undefined {
    if (buffer === PAYLOAD)
      return folded
        ? (this.foldedPayload ??= this.make(buffer, true))
        : (this.payload ??= this.make(buffer, false));
    const [texts, key] = [
      (this.texts ??= new Map<string, string | undefined>()),
      folded ? ` ${buffer}` : buffer,
    ];
    if (!texts.has(key)) texts.set(key, this.make(buffer, folded));
    return texts.get(key);
  }

  private make(buffer: string, folded: boolean): string | undefined {
    const bar = buffer.lastIndexOf('|');
    if (!folded && bar < 0) {
      const content = this.read(buffer);
      return typeof content === 'string' ? content : content?.toString('latin1');
    }
    const text = this.textOf(folded ? buffer : buffer.slice(0, bar), false);
    return text === undefined
      ? undefined
      : (folded ? foldCase : TRANSFORMS.get(buffer.slice(bar + 1)))?.(text);
  }
}

export type PieceVisitor = (piece: Piece) => void;
