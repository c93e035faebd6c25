import { u16be, u32be } from '../binary/fields';
import type { FrameProtocol } from '../kit/decoder';
import { ipv4At, macAt } from './addresses';

// RFC 826, with the probes and announcements of RFC 5227.
const IPV4_OVER_ETHERNET = 0x08000604;
const [REQUEST, REPLY] = [1, 2];

export const arp: FrameProtocol = {
  name: 'arp',
  carrier: 'arp',
  read(bytes, witness) {
    const operation = u16be(bytes, 6);
    if (bytes.length < 28 || u32be(bytes, 2) !== IPV4_OVER_ETHERNET) return;
    if (operation !== REQUEST && operation !== REPLY) return;
    const [address, target] = [ipv4At(bytes, 14), ipv4At(bytes, 24)];
    const asking = address === '' ? 'probe' : 'ask';
    witness.emit('link', witness.here(), {
      protocol: 'arp',
      action: address && address === target ? 'announce' : operation === REPLY ? 'answer' : asking,
      address,
      mac: macAt(bytes, 8),
      target,
      frame_mac: witness.senderMac(),
    });
  },
};
