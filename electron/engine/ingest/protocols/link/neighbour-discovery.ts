import type { FrameProtocol } from '../kit/decoder';
import { ipv6At, macAt } from './addresses';

// RFC 4861, section 4.
const TYPE = { routerAdvertisement: 134, solicitation: 135, advertisement: 136 };
const OPTION = { sourceMac: 1, targetMac: 2 };
const SOLICITED = 0x40;

function macOption(bytes: Buffer, start: number, option: number): string | undefined {
  for (let at = start; at + 8 <= bytes.length && bytes[at + 1] > 0; at += 8 * bytes[at + 1])
    if (bytes[at] === option) return macAt(bytes, at + 2);
  return undefined;
}

export const neighbourDiscovery: FrameProtocol = {
  name: 'nd',
  carrier: 'icmp6',
  read(bytes, witness) {
    const [type, sender, frame_mac] = [bytes[0], witness.senderAddress(), witness.senderMac()];
    const emit = (action: string, address: string, mac: string | undefined, target?: string): void =>
      witness.emit('link', witness.here(), {
        protocol: 'nd',
        action,
        address,
        mac: mac ?? frame_mac,
        target,
        frame_mac,
      });
    if (type === TYPE.routerAdvertisement && bytes.length >= 16)
      emit('router', sender, macOption(bytes, 16, OPTION.sourceMac));
    if (bytes.length < 24) return;
    if (type === TYPE.solicitation) {
      if (sender === '::') emit('probe', '', undefined, ipv6At(bytes, 8));
      else emit('ask', sender, macOption(bytes, 24, OPTION.sourceMac), ipv6At(bytes, 8));
    } else if (type === TYPE.advertisement) {
      const action = bytes[4] & SOLICITED ? 'answer' : 'announce';
      emit(action, ipv6At(bytes, 8), macOption(bytes, 24, OPTION.targetMac), witness.receiverAddress());
    }
  },
};
