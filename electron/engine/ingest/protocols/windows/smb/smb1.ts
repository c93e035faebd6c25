import { nameIn, slice, u16le, u32le, u64le, u8 } from '../../binary/fields';
import type { MaybeTail } from '../../binary/framer';
import type { Scope, Sequel, SmbState } from './state';

// MS-CIFS, section 2.2, and MS-SMB, section 2.2.4.
const HEADER = 32;
const COMMAND = {
  close: 0x04,
  delete: 0x06,
  rename: 0x07,
  transaction: 0x25,
  open: 0x2d,
  read: 0x2e,
  write: 0x2f,
  login: 0x73,
  connect: 0x75,
  create: 0xa2,
};
const TRANSACT_PIPE = 0x26;

export const isSmb1Response = (message: Buffer): boolean => (u8(message, 9) & 0x80) !== 0;

const scopeOf = (message: Buffer): Scope => ({
  session: String(u16le(message, 28)),
  tree: u16le(message, 24),
});
const exchangeOf = (message: Buffer): number => 65536 * u16le(message, 26) + u16le(message, 30);

/** The parameter words and the data of one command. */
class Block {
  readonly words: Buffer;
  /** Where the unread data starts in the message. */
  at: number;

  constructor(
    readonly message: Buffer,
    start = HEADER,
  ) {
    this.words = slice(message, start + 1, 2 * u8(message, start));
    this.at = start + 1 + this.words.length + 2;
  }

  skip(count: number): this {
    this.at += count;
    return this;
  }

  text(): string {
    const isUnicode = (u8(this.message, 11) & 0x80) !== 0;
    if (isUnicode) this.at += this.at % 2;
    const text = nameIn(this.message.subarray(this.at), isUnicode ? 'utf16le' : 'latin1');
    this.at += (text.length + 1) * (isUnicode ? 2 : 1);
    return text;
  }
}

export class Smb1 {
  constructor(private readonly state: SmbState) {}

  read(message: Buffer): MaybeTail {
    if (message.length <= HEADER) return;
    const { state } = this;
    const block = new Block(message);
    if (isSmb1Response(message)) {
      const status = u32le(message, 5);
      if (message[4] === COMMAND.login) {
        if (block.words.length === 8) state.tokens.read(slice(message, block.at, u16le(block.words, 6)));
        state.loginAnswered(scopeOf(message).session, status);
      }
      return state.sequels.take(exchangeOf(message))?.({ bytes: message, status });
    }
    if (message[4] !== COMMAND.login) return this.request(message[4], block);
    this.login(block);
    // Old clients connect to their first share in the same message.
    if (block.words[0] === COMMAND.connect)
      this.request(COMMAND.connect, new Block(message, u16le(block.words, 2)));
  }

  private login(block: Block): void {
    const { words, message } = block;
    const { tokens } = this.state;
    if (words.length === 24) return void tokens.read(slice(message, block.at, u16le(words, 14)));
    block.skip(u16le(words, 14) + (words.length === 26 ? u16le(words, 16) : 0));
    const [account, domain, client_software] = [block.text(), block.text(), block.text()];
    tokens.begin({
      protocol: 'ntlm',
      request: account ? 'SMB 1' : 'anonymous',
      account,
      domain,
      client_software,
    });
  }

  private request(command: number, block: Block): MaybeTail {
    const { state } = this;
    const { words, message } = block;
    const scope = scopeOf(message);
    const expect = (sequel: Sequel): void => void state.sequels.add(exchangeOf(message), sequel);
    const idAt = (at: number): string => String(u16le(words, at));
    switch (command) {
      case COMMAND.connect:
        return expect(state.connect(scope.session, block.skip(u16le(words, 6)).text(), scopeOf));
      case COMMAND.create:
      case COMMAND.open: {
        const file = state.file(scope, block.text());
        return expect(
          state.operation({ ...file.facts, action: 'open' }, (response) => {
            const granted = new Block(response).words;
            file.size = command === COMMAND.create ? u64le(granted, 55) : u32le(granted, 12);
            state.opened(String(u16le(granted, command === COMMAND.create ? 5 : 4)), file);
          }),
        );
      }
      case COMMAND.close:
        return state.files.take(idAt(0))?.finish(true);
      case COMMAND.delete:
        return expect(
          state.operation({ ...state.file(scope, block.skip(1).text()).facts, action: 'delete' }),
        );
      case COMMAND.rename: {
        const { facts } = state.file(scope, block.skip(1).text());
        return expect(state.operation({ ...facts, action: 'rename', new_path: block.skip(1).text() }));
      }
      case COMMAND.read: {
        const file = state.fileOf(scope, idAt(4));
        const position = u32le(words, 6) + 2 ** 32 * u32le(words, 20);
        return expect((response) => {
          if (!response) return;
          const given = new Block(response.bytes).words;
          const extent = {
            at: u16le(given, 12),
            length: u16le(given, 10) + 65536 * u16le(given, 14),
            position,
          };
          const tail = file.carry(response.bytes, extent, false);
          file.answered(response.status, false);
          return tail;
        });
      }
      case COMMAND.write: {
        const file = state.fileOf(scope, idAt(4));
        expect((response) => response && file.answered(response.status, true));
        const position = u32le(words, 6) + 2 ** 32 * u32le(words, 24);
        const length = u16le(words, 20) + 65536 * u16le(words, 18);
        return file.carry(message, { at: u16le(words, 22), length, position }, true);
      }
      case COMMAND.transaction: {
        if (words[26] !== 2 || u16le(words, 28) !== TRANSACT_PIPE) return;
        const file = state.fileOf(scope, idAt(30));
        expect((response) => {
          if (!response) return;
          const given = new Block(response.bytes).words;
          file.transact(
            response.bytes,
            { at: u16le(given, 14), length: u16le(given, 12), position: 0 },
            false,
          );
          for (const isWrite of [true, false]) file.answered(response.status, isWrite);
        });
        return file.transact(message, { at: u16le(words, 24), length: u16le(words, 22), position: 0 }, true);
      }
    }
  }
}
