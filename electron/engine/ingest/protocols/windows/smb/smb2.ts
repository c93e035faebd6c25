import { nameIn, slice, u16le, u32le, u64le, u8 } from '../../binary/fields';
import type { MaybeTail } from '../../binary/framer';
import type { Extent, OpenFile } from './open-file';
import type { Scope, Sequel, SmbState } from './state';

// MS-SMB2, section 2.2. Offsets count from the start of the header, as they do on the wire.
const HEADER = 64;
const COMMAND = { login: 1, connect: 3, create: 5, close: 6, read: 8, write: 9, control: 11, setInfo: 17 };
const FLAG = { response: 1, related: 4 };
const PENDING = 0x103;
const DELETE_ON_CLOSE = 0x1000;
const PIPE_TRANSCEIVE = 0x0011c017;
// MS-FSCC, section 2.4.
const INFO = { rename: 10, disposition: 13, endOfFile: 20, dispositionEx: 64, renameEx: 65 };

export const isSmb2Response = (message: Buffer): boolean => (u8(message, 16) & FLAG.response) !== 0;

/** Whether all but the start of this message is the content of a file. */
export function isSmb2Bulk(message: Buffer): boolean {
  return (
    u32le(message, 20) === 0 &&
    u16le(message, 12) === (isSmb2Response(message) ? COMMAND.read : COMMAND.write)
  );
}

const scopeOf = (message: Buffer): Scope => ({
  session: message.toString('hex', 40, 48),
  tree: u32le(message, 36),
});
/** What the offset and length at `at` point to. */
const bufferAt = (message: Buffer, at: number): Buffer =>
  slice(message, u16le(message, at), u16le(message, at + 2));
const idAt = (message: Buffer, at: number): string => message.toString('latin1', at, at + 16);
const extentAt = (message: Buffer, at: number): Extent => ({
  at: u32le(message, at),
  length: u32le(message, at + 4),
  position: 0,
});

/** SMB 2 and 3. */
export class Smb2 {
  /** Related requests of a compound go on with the scope and the file of the one before. */
  private scope: Scope = { session: '', tree: 0 };
  private latest?: { file: OpenFile; id?: string };

  constructor(private readonly state: SmbState) {}

  /** The tail, if any, is that of a message that stands alone. */
  read(compound: Buffer): MaybeTail {
    for (let at = 0; at + HEADER <= compound.length;) {
      const next = u32le(compound, at + 20);
      const message = next >= HEADER ? slice(compound, at, next) : compound.subarray(at);
      const tail = isSmb2Response(message) ? this.response(message) : this.request(message);
      if (next < HEADER) return at === 0 ? tail : undefined;
      at += next;
    }
  }

  private response(bytes: Buffer): MaybeTail {
    const status = u32le(bytes, 8);
    if (status === PENDING) return;
    if (u16le(bytes, 12) !== COMMAND.login)
      return this.state.sequels.take(u64le(bytes, 24))?.({ bytes, status });
    this.state.tokens.read(bufferAt(bytes, HEADER + 4));
    this.state.loginAnswered(scopeOf(bytes).session, status);
  }

  private request(message: Buffer): MaybeTail {
    const { state } = this;
    const expect = (sequel?: Sequel): void => void (sequel && state.sequels.add(u64le(message, 24), sequel));
    if (!(message[16] & FLAG.related)) this.scope = scopeOf(message);
    switch (u16le(message, 12)) {
      case COMMAND.login:
        return void state.tokens.read(bufferAt(message, HEADER + 12));
      case COMMAND.connect:
        return expect(
          state.connect(this.scope.session, nameIn(bufferAt(message, HEADER + 4), 'utf16le'), scopeOf),
        );
      case COMMAND.create:
        return expect(this.create(message));
      case COMMAND.close:
        return expect(this.close(message));
      case COMMAND.setInfo:
        return expect(this.setInfo(message));
      case COMMAND.read: {
        const { file } = this.handleAt(message, HEADER + 16);
        const position = u64le(message, HEADER + 8);
        return expect((response) => {
          if (!response) return;
          const { bytes, status } = response;
          const extent = { at: u8(bytes, HEADER + 2), length: u32le(bytes, HEADER + 4), position };
          const tail = u16le(bytes, HEADER) === 17 ? file.carry(bytes, extent, false) : undefined;
          file.answered(status, false);
          return tail;
        });
      }
      case COMMAND.write: {
        const { file } = this.handleAt(message, HEADER + 16);
        expect((response) => response && file.answered(response.status, true));
        const [at, length] = [u16le(message, HEADER + 2), u32le(message, HEADER + 4)];
        return file.carry(message, { at, length, position: u64le(message, HEADER + 8) }, true);
      }
      case COMMAND.control: {
        if (u32le(message, HEADER + 4) !== PIPE_TRANSCEIVE) return;
        const { file } = this.handleAt(message, HEADER + 8);
        expect((response) => {
          if (!response) return;
          const { bytes, status } = response;
          if (u16le(bytes, HEADER) === 49) file.transact(bytes, extentAt(bytes, HEADER + 32), false);
          for (const isWrite of [true, false]) file.answered(status, isWrite);
        });
        return file.transact(message, extentAt(message, HEADER + 24), true);
      }
    }
  }

  private handleAt(message: Buffer, at: number): { file: OpenFile; id?: string } {
    if (message[16] & FLAG.related && this.latest) return this.latest;
    const id = idAt(message, at);
    return (this.latest = { file: this.state.fileOf(this.scope, id), id });
  }

  private create(message: Buffer): Sequel {
    const { state } = this;
    const file = state.file(this.scope, nameIn(bufferAt(message, HEADER + 44), 'utf16le'));
    const handle: { file: OpenFile; id?: string } = (this.latest = { file });
    const deletes = u32le(message, HEADER + 40) & DELETE_ON_CLOSE;
    const deletion = deletes ? state.operation({ ...file.facts, action: 'delete' }) : undefined;
    const opening = state.operation({ ...file.facts, action: 'open' }, (response) => {
      file.size = u64le(response, HEADER + 48);
      state.opened((handle.id = idAt(response, HEADER + 64)), file);
    });
    return (response) => {
      opening(response);
      deletion?.(response);
    };
  }

  /** Reads that are still under way are answered before the close is. */
  private close(message: Buffer): Sequel {
    const handle = this.handleAt(message, HEADER + 8);
    return () => {
      if (handle.id !== undefined && this.state.files.get(handle.id) === handle.file)
        this.state.files.take(handle.id);
      handle.file.finish(true);
    };
  }

  private setInfo(message: Buffer): Sequel | undefined {
    if (message[HEADER + 2] !== 1) return undefined;
    const { file } = this.handleAt(message, HEADER + 16);
    const kind = message[HEADER + 3];
    const info = slice(message, u16le(message, HEADER + 8), u32le(message, HEADER + 4));
    if (kind === INFO.endOfFile) file.size = u64le(info, 0);
    if ((kind === INFO.disposition || kind === INFO.dispositionEx) && info[0] & 1)
      return this.state.operation({ ...file.facts, action: 'delete' });
    if (kind !== INFO.rename && kind !== INFO.renameEx) return undefined;
    const new_path = nameIn(slice(info, 20, u32le(info, 16)), 'utf16le');
    return this.state.operation({ ...file.facts, action: 'rename', new_path });
  }
}
