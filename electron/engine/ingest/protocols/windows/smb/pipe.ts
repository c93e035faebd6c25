import { ByteQueue } from '../../../streams/byte-queue';
import { Framer } from '../../binary/framer';
import type { Witness } from '../../kit/decoder';
import { RpcCalls } from '../rpc';

/** Looks for RPC in what is written to a named pipe and read from it. */
export class Pipe {
  private readonly framer: Framer;
  private readonly unread = [new ByteQueue(), new ByteQueue()];

  constructor(witness: Witness, path: string) {
    this.framer = new Framer(new RpcCalls(witness, path.replace(/^\\?(pipe\\)?/i, '')));
  }

  add(bytes: Buffer, fromClient: boolean): void {
    const unread = this.unread[Number(fromClient)];
    unread.push(bytes);
    for (let used; unread.length > 0 && (used = this.framer.read(unread.bytes, fromClient)) > 0;)
      unread.drop(used);
  }

  gap(missing: number, fromClient: boolean): void {
    const unread = this.unread[Number(fromClient)];
    this.framer.gap(unread.bytes, missing, fromClient);
    unread.drop();
  }

  end(): void {
    for (const fromClient of [true, false]) this.gap(Infinity, fromClient);
    this.framer.end();
  }
}
