import { bytesOf } from './conversation';

/** `size` bytes, with little-endian numbers or bytes put at the given offsets. Numbers take 4 bytes. */
export function struct(size: number, fields: Record<number, number | Buffer>) {
  const bytes = Buffer.alloc(size + 4);
  for (const [at, value] of Object.entries(fields)) {
    if (typeof value === 'number') bytes.writeUInt32LE(value, +at);
    else value.copy(bytes, +at);
  }
  return bytes.subarray(0, size);
}

export const wide = (text: string) => Buffer.from(text, 'utf16le');
export const hex = (text: string) => Buffer.from(text.replace(/\s/g, ''), 'hex');
export const withLength = (bytes: Buffer) => bytesOf(struct(4, { 0: bytes.length }).reverse(), bytes);

export function ber(tag: number, ...parts: Parameters<typeof bytesOf>) {
  const content = bytesOf(...parts);
  const { length } = content;
  return bytesOf([tag], length < 128 ? [length] : [0x82, length >> 8, length & 255], content);
}

export const integer = (value: number) => ber(2, [value]);
const text = (value: string) => ber(0x1b, value);
const fields = (values: Record<number, Buffer>) =>
  ber(0x30, ...Object.entries(values).map(([number, value]) => ber(0xa0 + +number, value)));
const principal = (name: string) => fields({ 0: integer(1), 1: ber(0x30, ...name.split('/').map(text)) });
const REALM = text('CORP.EXAMPLE');
const sealed = (cipher: number) => fields({ 0: integer(cipher), 2: ber(4, Buffer.alloc(200, 7)) });
const ticket = (service: string, cipher: number) =>
  ber(0x61, fields({ 0: integer(5), 1: REALM, 2: principal(service), 3: sealed(cipher) }));

export const kerberos = {
  asRequest: (account: string, proof: number) =>
    ber(
      0x6a,
      fields({
        1: integer(5),
        2: integer(10),
        3: ber(0x30, fields({ 1: integer(proof), 2: ber(4, 'x') })),
        4: fields({
          1: principal(account),
          2: REALM,
          3: principal('krbtgt/CORP.EXAMPLE'),
          9: ber(0x30, fields({ 0: integer(20), 1: ber(4, 'DESK-7          ') })),
        }),
      }),
    ),
  tgsRequest: (service: string) =>
    ber(0x6c, fields({ 1: integer(5), 2: integer(12), 4: fields({ 2: REALM, 3: principal(service) }) })),
  reply: (tag: number, account: string, service: string, cipher: number) =>
    ber(
      tag,
      fields({ 0: integer(5), 3: REALM, 4: principal(account), 5: ticket(service, cipher), 6: sealed(18) }),
    ),
  error: (code: number) => ber(0x7e, fields({ 0: integer(5), 1: integer(30), 6: integer(code), 9: REALM })),
  token: (service: string) =>
    ber(
      0x60,
      hex('06092a864886f712010202 0100'),
      ber(0x6e, fields({ 0: integer(5), 3: ticket(service, 18) })),
    ),
};

const VERSION = hex('0a00 614a 0000000f');

export const ntlm = {
  challenge(name: string) {
    const pairs = bytesOf([3, 0, 2 * name.length, 0], wide(name), [0, 0, 0, 0]);
    const header = { 0: bytesOf('NTLMSSP'), 8: 2, 20: 0x02000001, 40: pairs.length, 44: 56, 48: VERSION };
    return bytesOf(struct(56, header), pairs);
  },
  authenticate(account: string) {
    const parts = [Buffer.alloc(60, 1), wide('CORP'), wide(account), wide('DESK-7')];
    const header = struct(72, { 0: bytesOf('NTLMSSP'), 8: 3, 60: 0x02000001, 64: VERSION });
    let offset = 72;
    for (const [at, part] of parts.entries()) {
      struct(8, { 0: part.length, 4: offset }).copy(header, 20 + 8 * at);
      offset += part.length;
    }
    return bytesOf(header, ...parts);
  },
};

const pdu = (type: number, body: Buffer, token: Buffer = Buffer.alloc(0), flags = 3) => {
  const rest = bytesOf(body, token.length > 0 ? Buffer.alloc(8) : [], token);
  return bytesOf(
    struct(16, { 0: bytesOf([5, 0, type, flags]), 4: 0x10, 8: 16 + rest.length, 10: token.length }),
    rest,
  );
};

export const SVCCTL = hex('81bb7a36 4498 f135 ad32 98f038001003');
export const rpc = {
  pdu,
  bind: (uuid: Buffer) => pdu(11, struct(56, { 8: 1, 12: 7, 14: 1, 16: uuid })),
  call: (opnum: number, flags = 3) => pdu(0, struct(60, { 4: 7, 6: opnum }), undefined, flags),
};

interface Smb2Header {
  id: number;
  /** Makes it a response. */
  status?: number;
  related?: boolean;
  tree?: number;
}

export function smb2(command: number, { id, status, related, tree = 1 }: Smb2Header, ...body: Buffer[]) {
  const flags = (status === undefined ? 0 : 1) | (related ? 4 : 0);
  const header = {
    0: hex('fe534d42'),
    4: 64,
    8: status ?? 0,
    12: command,
    16: flags,
    24: id,
    36: tree,
    40: 9,
  };
  return bytesOf(struct(64, header), ...body);
}

/** One or several SMB 2 messages behind one length. */
export function compound(...messages: Buffer[]) {
  for (const message of messages.slice(0, -1)) message.writeUInt32LE(message.length, 20);
  return withLength(bytesOf(...messages));
}

export function smb1(command: number, isResponse: boolean, words: Buffer, data: Buffer = Buffer.alloc(0)) {
  const header = struct(32, { 0: hex('ff534d42'), 4: command, 9: isResponse ? 0x80 : 0, 24: 1, 28: 2 });
  return withLength(bytesOf(header, [words.length / 2], words, struct(2, { 0: data.length }), data));
}
