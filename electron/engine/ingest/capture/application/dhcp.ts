import type { HostNamer } from './host-namer';
import type { TextCollector } from './message';

// RFC 2131, section 2, and RFC 2132.
const AT = { clientAddress: 12, givenAddress: 16, hardware: 28, cookie: 236, options: 240 };
const COOKIE = 0x63825363;
const OPTION = { pad: 0, hostName: 12, requestedAddress: 50, type: 53, end: 255 };
const [REQUEST, ACK, INFORM] = [3, 5, 8];
const MAX_CLIENTS = 65536;

export function isDhcp(bytes: Buffer, start: number, end: number): boolean {
  return start + AT.options <= end && bytes[start] <= 2 && bytes.readUInt32BE(start + AT.cookie) === COOKIE;
}

/** Gives the name by which a client calls itself to the address that it asks for or is granted. */
export class DhcpReader {
  private readonly nameOfHardware = new Map<number, number>();

  constructor(
    private readonly text: TextCollector,
    private readonly namer: HostNamer,
  ) {}

  read(bytes: Buffer, start: number, end: number): void {
    let [type, name, addressAt] = [0, 0, start + AT.clientAddress];
    for (let at = start + AT.options; at + 2 <= end && bytes[at] !== OPTION.end;) {
      const [option, value] = [bytes[at], at + 2];
      at = option === OPTION.pad ? at + 1 : value + bytes[at + 1];
      if (at > end) break;
      if (option === OPTION.type) type = bytes[value];
      else if (option === OPTION.requestedAddress && at - value === 4) addressAt = value;
      else if (option === OPTION.hostName) name = this.text.codeOfHost(bytes, value, at);
    }

    const hardware = bytes.readUIntBE(start + AT.hardware, 6);
    if (this.nameOfHardware.size === MAX_CLIENTS) this.nameOfHardware.clear();
    if (name !== 0) this.nameOfHardware.set(hardware, name);
    if (type === ACK) addressAt = start + AT.givenAddress;
    else if (type !== REQUEST && type !== INFORM) return;
    this.namer.nameBytes(bytes, addressAt, 4, this.nameOfHardware.get(hardware) ?? 0);
  }
}
