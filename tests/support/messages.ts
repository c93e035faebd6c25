import ipaddr from 'ipaddr.js';

/** Text is taken as Latin-1. */
export type Bytes = Uint8Array | string | number[];

export const bytesOf = (...parts: Bytes[]) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))),
  );
export const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');
export const u16 = (value: number) => [(value >> 8) & 255, value & 255];
export const u32 = (value: number) => [...u16(value >>> 16), ...u16(value)];
export const counted = (...parts: Bytes[]) => bytesOf(u16(bytesOf(...parts).length), ...parts);
export const addressBytes = (address: string) => ipaddr.parse(address).toByteArray();

export const dnsName = (name: string) =>
  bytesOf(...name.split('.').flatMap((label) => [[label.length], label]), [0]);

/** A question and its answer, which without an address is "no such name". */
export function dnsMessages(name: string, address?: string): [Buffer, Buffer] {
  const type = u16(address?.includes(':') ? 28 : 1);
  const question = bytesOf(dnsName(name), type, u16(1));
  const answer = address
    ? bytesOf(hex('c00c'), type, hex('0001 0000003c'), counted(addressBytes(address)))
    : '';
  return [
    bytesOf(hex('1234 0100 0001 0000 0000 0000'), question),
    bytesOf(
      hex(address ? '1234 8180 0001 0001 0000 0000' : '1234 8183 0001 0000 0000 0000'),
      question,
      answer,
    ),
  ];
}

/** The handshake message alone. `padding` bytes of another extension come before the server name. */
export function clientHello(name: string, padding = 0) {
  const extensions = counted(
    u16(21),
    counted(Buffer.alloc(padding)),
    u16(0),
    counted(counted([0], counted(name))),
  );
  return bytesOf([1, 0], counted([3, 3], Buffer.alloc(32, 7), hex('00 0002 1301 0100'), extensions));
}

export const tlsRecord = (body: Bytes, type = 22) => bytesOf([type, 3, 1], counted(body));
