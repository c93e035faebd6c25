import { AT, OPTION, optionsOf } from '../../protocols/link/dhcp';
import type { HostNamer } from './host-namer';
import type { TextCollector } from './message';

const [REQUEST, ACK, INFORM] = [3, 5, 8];
const MAX_CLIENTS = 65536;

/** Gives the name by which a client calls itself to the address that it asks for or is granted. */
export class DhcpReader {
  private readonly nameOfHardware = new Map<number, number>();

  constructor(
    private readonly text: TextCollector,
    private readonly namer: HostNamer,
  ) {}

  read(bytes: Buffer): void {
    const options = optionsOf(bytes);
    const [type, name, requested] = [OPTION.type, OPTION.name, OPTION.requested].map((one) =>
      options.get(one),
    );
    const hardware = bytes.readUIntBE(AT.hardware, 6);
    if (this.nameOfHardware.size === MAX_CLIENTS) this.nameOfHardware.clear();
    if (name?.length) this.nameOfHardware.set(hardware, this.text.codeOfHost(name, 0, name.length));
    const known = this.nameOfHardware.get(hardware) ?? 0;
    if (type?.[0] === ACK) this.namer.nameBytes(bytes, AT.givenAddress, 4, known);
    else if (type?.[0] !== REQUEST && type?.[0] !== INFORM) return;
    else if (requested?.length === 4) this.namer.nameBytes(requested, 0, 4, known);
    else this.namer.nameBytes(bytes, AT.clientAddress, 4, known);
  }
}
