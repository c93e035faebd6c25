import type { Dice } from './dice';
import { hex, word } from './frames';
import type { Dialogue } from './wire';

const COMMAND = { negotiate: 0, logIn: 1, connect: 3, open: 5, close: 6, read: 8, write: 9, control: 11 };
const DISPOSITION = { open: 1, create: 2 };
const PIPE_TRANSCEIVE = 0x11c017;

export const wide = (text: string): Buffer => Buffer.from(text, 'utf16le');

/** `size` bytes, with bytes or little-endian numbers at the given offsets. A later field ends an earlier one. */
export function layout(size: number, fields: Record<number, number | Buffer>, ...rest: Buffer[]): Buffer {
  const bytes = Buffer.alloc(size + 4);
  for (const [at, value] of Object.entries(fields)) {
    if (typeof value === 'number') bytes.writeUInt32LE(value, Number(at));
    else bytes.set(value, Number(at));
  }
  return Buffer.concat([bytes.subarray(0, size), ...rest]);
}

/** One client's use of one server ([MS-SMB2] 2.2). Offsets in a body count the 64 bytes of its header. */
export class SmbSession {
  readonly dialogue: Dialogue = [];
  private session: Buffer = Buffer.alloc(8);
  private tree = 0;

  constructor(
    private readonly dice: Dice,
    private readonly server: string,
    token: Buffer,
  ) {
    const [dialect, limit] = [0x302, 1 << 16];
    this.exchange(
      COMMAND.negotiate,
      layout(38, { 0: 36, 2: 1, 4: 1, 12: dice.noise(16), 36: dialect }),
      layout(64, { 0: 65, 2: 1, 4: dialect, 8: dice.noise(16), 28: limit, 32: limit, 36: limit }),
    );
    this.session = dice.noise(8);
    this.exchange(COMMAND.logIn, layout(24, { 0: 25, 12: 88, 14: token.length }, token), layout(8, { 0: 9 }));
  }

  connect(share: string): this {
    const path = wide(`\\\\${this.server}\\${share}`);
    this.tree++;
    this.exchange(
      COMMAND.connect,
      layout(8, { 0: 9, 4: 72, 6: path.length }, path),
      layout(16, { 0: 16, 2: share === 'IPC$' ? 2 : 1, 12: 0x1f01ff }),
    );
    return this;
  }

  read(path: string, content: Buffer): this {
    const { length } = content;
    return this.withFile(path, DISPOSITION.open, length, (file) =>
      this.exchange(
        COMMAND.read,
        layout(49, { 0: 49, 4: length, 16: file }),
        layout(16, { 0: 17, 2: 80, 4: length }, content),
      ),
    );
  }

  /** Up to 60 kB. */
  write(path: string, content: Buffer): this {
    const { length } = content;
    return this.withFile(path, DISPOSITION.create, 0, (file) =>
      this.exchange(
        COMMAND.write,
        layout(48, { 0: 49, 2: 112, 4: length, 16: file }, content),
        layout(16, { 0: 17, 4: length }),
      ),
    );
  }

  call(pipe: string, calls: [question: Buffer, answer: Buffer][]): this {
    return this.withFile(pipe, DISPOSITION.open, 0, (file) => {
      const common = { 4: PIPE_TRANSCEIVE, 8: file };
      for (const [question, answer] of calls)
        this.exchange(
          COMMAND.control,
          layout(56, { 0: 57, ...common, 24: 120, 28: question.length, 44: 1024, 48: 1 }, question),
          layout(48, { 0: 49, ...common, 24: 112, 32: 112, 36: answer.length }, answer),
        );
    });
  }

  private withFile(path: string, disposition: number, size: number, use: (file: Buffer) => void): this {
    const [name, file] = [wide(path), this.dice.noise(16)];
    const access = disposition === DISPOSITION.open && size > 0 ? 0x120089 : 0x12019f;
    this.exchange(
      COMMAND.open,
      layout(56, { 0: 57, 4: 2, 24: access, 32: 7, 36: disposition, 44: 120, 46: name.length }, name),
      layout(88, { 0: 89, 4: disposition, 48: size, 56: 0x20, 64: file }),
    );
    use(file);
    this.exchange(COMMAND.close, layout(24, { 0: 24, 8: file }), layout(60, { 0: 60 }));
    return this;
  }

  private exchange(command: number, ...bodies: [request: Buffer, response: Buffer]): void {
    const id = this.dialogue.length / 2;
    bodies.forEach((body, isResponse) => {
      const header = { 0: hex('fe534d42'), 4: 64, 12: command, 14: 1, 16: isResponse, 24: id };
      const message = layout(64, { ...header, 36: this.tree, 40: this.session }, body);
      this.dialogue.push(Buffer.concat([word(0), word(message.length), message]));
    });
  }
}
