import { ntStatus } from '../../../../network/windows-codes';
import type { EventFacts, Place } from '../../../../traffic/events/event-tables';
import type { Tail } from '../../binary/framer';
import type { Connection } from '../../kit/decoder';
import { PassingFile } from '../../kit/passing-file';
import { rpcSender } from '../rpc';
import { Pipe } from './pipe';

/** All reads of an open file, or all writes, are one event. */
interface Transfer {
  place: Place;
  size: number;
  status?: number;
  /** What the latest message has announced and not delivered. */
  owed: number;
  content?: PassingFile;
}

/** Where the data of a read or write lies in its message, and where in the file. */
export interface Extent {
  at: number;
  length: number;
  position: number;
}

const END_OF_FILE = 0xc0000011;
const isError = (status: number): boolean => status >= 0xc0000000 && status !== END_OF_FILE;

/** A file or pipe, from its opening to its closing, in any version of SMB. */
export class OpenFile {
  /** As the server told it, or the client set it. */
  size?: number;
  private pipe?: Pipe;
  private readonly lossesBefore: number;
  private readonly transfers: (Transfer | undefined)[] = [];

  constructor(
    private readonly connection: Connection,
    readonly facts: Pick<EventFacts<'smb'>, 'share' | 'path' | 'account'>,
    /** Not known if the share was connected before the capture began. */
    private isPipe?: boolean,
  ) {
    this.lossesBefore = this.losses;
  }

  get heldBytes(): number {
    return (this.transfers[0]?.content?.heldBytes ?? 0) + (this.transfers[1]?.content?.heldBytes ?? 0);
  }

  private get losses(): number {
    return this.connection.lossesOf(true) + this.connection.lossesOf(false);
  }

  /** Takes the data that is in `message`, and gives what takes the rest. */
  carry(message: Buffer, { at, length, position }: Extent, fromClient: boolean): Tail | undefined {
    if (length === 0) return undefined;
    const transfer = this.transfer(fromClient);
    if (transfer.owed > 0) this.miss(transfer, transfer.owed, fromClient);
    transfer.size += length;
    transfer.owed = length;
    const tail: Tail = (bytes, offset) => {
      const from = Math.max(at, offset);
      const data = bytes.subarray(from - offset, Math.max(0, at + length - offset));
      if (data.length === 0 || transfer !== this.transfers[Number(fromClient)]) return;
      const skipped = from - at - (length - transfer.owed);
      if (skipped > 0) this.miss(transfer, skipped, fromClient);
      transfer.owed = at + length - from - data.length;
      this.take(data, position + from - at, transfer, fromClient);
    };
    tail(message, 0);
    return tail;
  }

  /** A call and its answer in one exchange, which only a pipe can do. */
  transact(message: Buffer, extent: Extent, fromClient: boolean): Tail | undefined {
    this.isPipe = true;
    return this.carry(message, extent, fromClient);
  }

  /** The first error stands. */
  answered(status: number, isWrite: boolean): void {
    const transfer = isError(status) ? this.transfer(isWrite) : this.transfers[Number(isWrite)];
    if (transfer && !transfer.status) transfer.status = isError(status) ? status : 0;
  }

  /** `isClosed` if the client has said that it is done. */
  finish(isClosed: boolean): void {
    this.pipe?.end();
    for (const isWrite of [true, false]) {
      const transfer = this.transfers[Number(isWrite)];
      if (!transfer) continue;
      const { place, size, status, content, owed } = transfer;
      this.connection.emit('smb', place, {
        ...this.facts,
        action: isWrite ? 'write' : 'read',
        status: status === undefined ? undefined : ntStatus(status),
        size,
      });
      // Without a size, nothing shows whether a lost message held the file's end.
      content?.finish(
        owed === 0 && !status && (this.size || (isClosed && this.losses === this.lossesBefore)),
      );
    }
    this.transfers.length = 0;
  }

  private transfer(isWrite: boolean): Transfer {
    return (this.transfers[Number(isWrite)] ??= { place: this.connection.here(), size: 0, owed: 0 });
  }

  /** A hole in a file shows by the positions of what follows it. */
  private miss(transfer: Transfer, missing: number, fromClient: boolean): void {
    this.pipe?.gap(missing, fromClient);
    transfer.owed -= missing;
  }

  private take(data: Buffer, position: number, transfer: Transfer, fromClient: boolean): void {
    const { connection } = this;
    const { path = '' } = this.facts;
    this.isPipe ??= position === 0 && rpcSender(data) !== undefined;
    if (this.isPipe) return (this.pipe ??= new Pipe(connection, path)).add(data, fromClient);
    const name = path.slice(path.lastIndexOf('\\') + 1);
    transfer.content ??= new PassingFile(connection, { protocol: 'smb', name, fromClient }, transfer.place);
    transfer.content.addAt(position, data);
  }
}
