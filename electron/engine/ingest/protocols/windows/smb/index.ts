import { sumOf } from '@shared/base/statistics';
import { u32be } from '../../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE, type Framing, type MaybeTail } from '../../binary/framer';
import type { Connection, Sender, StreamProtocol } from '../../kit/decoder';
import { isSmb1Response, Smb1 } from './smb1';
import { isSmb2Bulk, isSmb2Response, Smb2 } from './smb2';
import { SmbState } from './state';

/** The NetBIOS session header (RFC 1002, section 4.3), which direct TCP keeps. */
const PREFIX = 4;
const [FIRST_NETBIOS_TYPE, LAST_NETBIOS_TYPE] = [0x81, 0x85];
const MARK = { smb1: 0xff534d42, smb2: 0xfe534d42, encrypted: 0xfd534d42, compressed: 0xfc534d42 };
const BULK_HEAD_BYTES = 128;
const MAX_HEAD_BYTES = 1 << 18;

const markOf = (bytes: Buffer): number => (bytes[0] === 0 ? u32be(bytes, PREFIX) : 0);

function recognise(bytes: Buffer): Sender | undefined {
  const mark = markOf(bytes);
  if (mark === MARK.encrypted) return 'either';
  if ((mark !== MARK.smb1 && mark !== MARK.smb2) || bytes.length < 24) return undefined;
  return (mark === MARK.smb1 ? isSmb1Response : isSmb2Response)(bytes.subarray(PREFIX)) ? 'server' : 'client';
}

class Smb implements Framing {
  private readonly state: SmbState;
  private readonly smb1: Smb1;
  private readonly smb2: Smb2;

  constructor(private readonly connection: Connection) {
    this.state = new SmbState(connection);
    this.smb1 = new Smb1(this.state);
    this.smb2 = new Smb2(this.state);
  }

  get heldBytes(): number {
    return sumOf(this.state.files.values(), (file) => file.heldBytes);
  }

  lengthOf(bytes: Buffer): number {
    const isNetbios = bytes[0] >= FIRST_NETBIOS_TYPE && bytes[0] <= LAST_NETBIOS_TYPE;
    if (bytes[0] !== 0 && !isNetbios) return NO_MESSAGE;
    if (bytes.length < (isNetbios ? PREFIX : PREFIX + 4)) return NEED_MORE;
    const length = u32be(bytes, 0) & 0xffffff;
    const isSound = isNetbios
      ? length <= 68
      : markOf(bytes) >= MARK.compressed && (markOf(bytes) & 0xffffff) === 0x534d42;
    return isSound ? PREFIX + length : NO_MESSAGE;
  }

  headOf(bytes: Buffer): number {
    const mark = markOf(bytes);
    const isBulk = mark === MARK.smb2 ? isSmb2Bulk(bytes.subarray(PREFIX)) : mark !== MARK.smb1;
    return isBulk ? BULK_HEAD_BYTES : MAX_HEAD_BYTES;
  }

  message(head: Buffer): MaybeTail {
    const mark = markOf(head);
    const message = head.subarray(PREFIX);
    if (mark === MARK.encrypted && message.length >= 52)
      return this.state.encrypted(message.toString('hex', 44, 52));
    if (mark === MARK.compressed) return this.connection.countCut('compressed SMB messages');
    const tail = mark === MARK.smb2 ? this.smb2.read(message) : mark === MARK.smb1 && this.smb1.read(message);
    if (tail) return (bytes, offset) => tail(bytes, offset - PREFIX);
  }

  end(): void {
    this.state.end();
  }
}

export const smb: StreamProtocol = {
  name: 'smb',
  recognise,
  open: (connection) => new Framer(new Smb(connection)),
};
