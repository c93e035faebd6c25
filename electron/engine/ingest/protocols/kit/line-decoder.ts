import { LF } from './bytes';
import type { Connection, StreamDecoder } from './decoder';

/** Takes bytes that are no commands, such as a message, until it is done. */
export interface Bulk {
  readonly isDone: boolean;
  readonly heldBytes?: number;
  read(bytes: Buffer): number;
  gap(unread: Buffer, missing: number): void;
  /** Called once, done or not. */
  end(): void;
}

/** Room for a Kerberos ticket in base64. */
const MAX_LINE_BYTES = 1 << 16;
const TLS_HANDSHAKE = [22, 3];

/** For protocols of commands and replies, one to a line. Any of them may turn to TLS. */
export abstract class LineDecoder implements StreamDecoder {
  /** Of the server and of the client. */
  private readonly bulks: (Bulk | undefined)[] = [undefined, undefined];

  constructor(protected readonly connection: Connection) {}

  get heldBytes(): number {
    return (this.bulks[0]?.heldBytes ?? 0) + (this.bulks[1]?.heldBytes ?? 0);
  }

  read(bytes: Buffer, fromClient: boolean): number {
    const bulk = this.bulks[Number(fromClient)];
    if (bulk) {
      const used = bulk.read(bytes);
      if (bulk.isDone) this.endBulk(fromClient);
      return used;
    }
    if (bytes[0] === TLS_HANDSHAKE[0] && bytes[1] === TLS_HANDSHAKE[1]) {
      this.connection.handOver();
      return 0;
    }
    const feed = bytes.indexOf(LF);
    if (feed < 0) return bytes.length > MAX_LINE_BYTES ? bytes.length : 0;
    this.takeLine(bytes.toString('utf8', 0, Math.min(feed, MAX_LINE_BYTES)).trimEnd(), fromClient);
    return feed + 1;
  }

  gap(unread: Buffer, missing: number, fromClient: boolean): boolean {
    const bulk = this.bulks[Number(fromClient)];
    bulk?.gap(unread, missing);
    if (bulk?.isDone) this.endBulk(fromClient);
    // A cut reply still has its code, but a cut command would give half a name.
    if (!bulk && !fromClient && unread.length > 0)
      this.reply(unread.toString('utf8', 0, Math.min(unread.length, MAX_LINE_BYTES)), true);
    if (fromClient) this.missCommand();
    return true;
  }

  end(): void {
    for (const fromClient of [true, false]) this.endBulk(fromClient);
  }

  protected abstract command(line: string): void;
  protected abstract reply(line: string, isCut?: boolean): void;
  /** Whatever the next line was expected to be, it may now be another: a password in place of a name. */
  protected abstract missCommand(): void;

  protected beginBulk(bulk: Bulk, fromClient: boolean): void {
    this.bulks[Number(fromClient)] = bulk;
    if (bulk.isDone) this.endBulk(fromClient);
  }

  protected endBulk(fromClient: boolean): void {
    const bulk = this.bulks[Number(fromClient)];
    this.bulks[Number(fromClient)] = undefined;
    bulk?.end();
  }

  private takeLine(line: string, fromClient: boolean): void {
    if (fromClient) this.command(line);
    else this.reply(line);
  }
}

/** A command's first word in capitals, and the rest. */
export function splitCommand(line: string): [verb: string, rest: string] {
  const space = line.indexOf(' ');
  return space < 0
    ? [line.toUpperCase(), '']
    : [line.slice(0, space).toUpperCase(), line.slice(space + 1).trim()];
}

/** The code of a reply's last line, as in FTP and SMTP, or else 0. */
export const replyCode = (line: string): number => (/^\d{3}( |$)/.test(line) ? Number(line.slice(0, 3)) : 0);
