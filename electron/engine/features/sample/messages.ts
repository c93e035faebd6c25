import type { Dice } from './dice';
import { hex, word, type Host } from './frames';
import { MIDNIGHT, type Dialogue } from './wire';

const join = (...parts: Buffer[]): Buffer => Buffer.concat(parts);
const counted = (body: Buffer): Buffer => join(word(body.length), body);
export const shortText = (text: string): Buffer => join(Buffer.of(text.length), Buffer.from(text));

const DNS_TYPES = { A: 1, TXT: 16, AAAA: 28 };

/** A question and its answer (RFC 1035). With no data, the name does not exist. */
export function dnsExchange(
  dice: Dice,
  name: string,
  type: keyof typeof DNS_TYPES,
  data?: Buffer,
): [Buffer, Buffer] {
  const id = dice.noise(2);
  const typeAndClass = join(word(DNS_TYPES[type]), word(1));
  const question = join(...name.split('.').map(shortText), Buffer.of(0), typeAndClass);
  const answer = data
    ? [hex('8180 0001 0001 0000 0000'), question, hex('c00c'), typeAndClass, hex('0000012c'), counted(data)]
    : [hex('8183 0001 0000 0000 0000'), question];
  return [join(id, hex('0100 0001 0000 0000 0000'), question), join(id, ...answer)];
}

/** A request for a lease and its acknowledgement (RFC 2131). */
export function dhcpExchange(dice: Dice, client: Host, name: string, server: Host): [Buffer, Buffer] {
  const transaction = dice.noise(4);
  const message = (operation: number, ...options: Buffer[]): Buffer => {
    const fixed = Buffer.alloc(236);
    fixed.set([operation, 1, 6]);
    fixed.set(transaction, 4);
    if (operation === 2) fixed.set(client.bytes, 16);
    fixed.set(client.mac, 28);
    return join(fixed, hex('63825363'), ...options, hex('ff'));
  };
  return [
    message(1, hex('350103 3204'), client.bytes, hex('0c'), shortText(name), hex('3703 010306')),
    message(2, hex('350105 3604'), server.bytes, hex('3304 00015180 0104 ffff0000')),
  ];
}

const SECONDS_FROM_1900 = 2_208_988_800;

export function ntpExchange(dice: Dice, time: number): [Buffer, Buffer] {
  const stamp = join(Buffer.alloc(4), dice.noise(4));
  stamp.writeUInt32BE(SECONDS_FROM_1900 + MIDNIGHT + Math.floor(time));
  return [
    join(hex('23 00 0a ec'), Buffer.alloc(36), stamp),
    join(hex('24 02 0a ec 00000200 00000400 c0000201'), stamp, stamp, stamp, stamp),
  ];
}

function inPieces(bytes: number, piece: (length: number) => Buffer): Buffer {
  const pieces: Buffer[] = [];
  for (let left = bytes; left > 0; left -= 16384) pieces.push(piece(Math.min(left, 16384)));
  return Buffer.concat(pieces);
}

/** TLS 1.3 (RFC 8446), then encrypted turns of the given sizes, the client's first. */
export function tlsDialogue(dice: Dice, name: string, sizes: number[]): Dialogue {
  const extension = (type: number, body: Buffer): Buffer => join(word(type), counted(body));
  const hello = (type: number, ciphers: string, ...extensions: Buffer[]): Buffer => {
    const body = join(hex('0303'), dice.noise(32), hex(`00 ${ciphers}`), counted(join(...extensions)));
    return join(hex('160303'), counted(join(Buffer.of(type, 0), counted(body))));
  };
  const keyShare = (): Buffer => join(hex('001d'), counted(dice.noise(32)));
  const encrypted = (bytes: number): Buffer =>
    inPieces(bytes, (length) => join(hex('170303'), counted(dice.noise(Math.max(17, length)))));
  const serverName = extension(0, counted(join(Buffer.of(0), counted(Buffer.from(name)))));
  return [
    hello(
      1,
      '0004 1301 1302 0100',
      serverName,
      extension(43, hex('02 0304')),
      extension(51, counted(keyShare())),
    ),
    join(hello(2, '1301 00', extension(43, hex('0304')), extension(51, keyShare())), encrypted(120)),
    ...sizes.map(encrypted),
  ];
}

export interface HttpRequest {
  target: string;
  /** Makes it a POST. */
  form?: string;
}

export function httpRequest(host: string, { target, form }: HttpRequest, headers: string[]): string {
  const formHeaders =
    form === undefined
      ? []
      : ['Content-Type: application/x-www-form-urlencoded', `Content-Length: ${form.length}`];
  const line = `${form === undefined ? 'GET' : 'POST'} ${target} HTTP/1.1`;
  return [line, `Host: ${host}`, ...headers, ...formHeaders, '', form ?? ''].join('\r\n');
}

export function httpResponse(status: string, type: string, body: Buffer): Buffer {
  const head = `HTTP/1.1 ${status}\r\nContent-Type: ${type}\r\nContent-Length: ${body.length}\r\n\r\n`;
  return join(Buffer.from(head), body);
}

/** One login for each password; only `accepted` is right. */
export function ftpDialogue(user: string, passwords: string[], accepted: string): Dialogue {
  const logins = passwords.flatMap((password) => [
    `USER ${user}\r\n`,
    '331 Password required\r\n',
    `PASS ${password}\r\n`,
    ...(password === accepted
      ? ['230 Logged in\r\n', 'CWD /orders\r\n', '250 Directory changed\r\n']
      : ['530 Login incorrect\r\n']),
  ]);
  return ['', '220 FTP server ready\r\n', ...logins, 'QUIT\r\n', '221 Goodbye\r\n'];
}
