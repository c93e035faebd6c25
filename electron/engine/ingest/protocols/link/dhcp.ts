import { nameIn, slice, u32be } from '../binary/fields';
import type { DatagramProtocol, Sender, Witness } from '../kit/decoder';
import { ipv4At, macAt } from './addresses';

// RFC 2131, section 2; RFC 2132; RFC 4702.
export const AT = { clientAddress: 12, givenAddress: 16, hardware: 28, cookie: 236, options: 240 };
const COOKIE = 0x63825363;
export const OPTION = {
  pad: 0,
  router: 3,
  resolver: 6,
  name: 12,
  requested: 50,
  type: 53,
  server: 54,
  vendor: 60,
  fullName: 81,
  end: 255,
};
const ACTIONS = ['bootp', 'discover', 'offer', 'request', 'decline', 'ack', 'nak', 'release', 'inform'];
/** The full name is in the label form of DNS. */
const ENCODED = 4;

export function isDhcp(bytes: Buffer, start: number, end: number): boolean {
  return start + AT.options <= end && bytes[start] <= 2 && u32be(bytes, start + AT.cookie) === COOKIE;
}

function recognise(bytes: Buffer): Sender | undefined {
  if (!isDhcp(bytes, 0, bytes.length)) return undefined;
  return bytes[0] === 1 ? 'client' : bytes[0] === 2 ? 'server' : undefined;
}

export function optionsOf(bytes: Buffer): Map<number, Buffer> {
  const options = new Map<number, Buffer>();
  for (let at = AT.options; at + 2 <= bytes.length && bytes[at] !== OPTION.end;) {
    if (bytes[at] === OPTION.pad) at++;
    else {
      options.set(bytes[at], slice(bytes, at + 2, bytes[at + 1]));
      at += 2 + bytes[at + 1];
    }
  }
  return options;
}

function read(bytes: Buffer, witness: Witness): void {
  const sender = recognise(bytes);
  if (!sender) return;
  const options = optionsOf(bytes);
  const value = (option: number): Buffer => options.get(option) ?? Buffer.alloc(0);
  const address = (option: number): string => ipv4At(value(option), 0);
  const full = value(OPTION.fullName);
  const fullName = nameIn(full[0] & ENCODED ? slice(full, 4, full[3]) : full.subarray(3), 'utf8');
  const fromClient = sender === 'client';
  witness.emit('link', witness.here(), {
    protocol: 'dhcp',
    action: ACTIONS[value(OPTION.type)[0] ?? 0] ?? `type ${value(OPTION.type)[0]}`,
    address: ipv4At(bytes, AT.givenAddress) || ipv4At(bytes, AT.clientAddress) || address(OPTION.requested),
    mac: macAt(bytes, AT.hardware),
    target: address(OPTION.server) || (fromClient ? '' : witness.senderAddress()),
    frame_mac: witness.senderMac(),
    host_name: nameIn(value(OPTION.name), 'utf8') || fullName,
    vendor: fromClient ? nameIn(value(OPTION.vendor), 'latin1') : '',
    gateway: address(OPTION.router),
    resolver: address(OPTION.resolver),
  });
}

export const dhcp: DatagramProtocol = {
  name: 'dhcp',
  recognise,
  open: (connection) => ({ read: (bytes) => read(bytes, connection) }),
};
