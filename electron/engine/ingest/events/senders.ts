import { networkContains, networks, PRIVATE_IPV4 } from '@shared/network/addresses';
import { addressText, addressWords } from '../../traffic/address-book';
import { EventsBuilder, NO_FLOW, type Events } from '../../traffic/events/event-tables';
import type { Traffic } from '../../traffic/traffic';
import { CapturedPackets } from '../capture/packet-store';
import { CaptureSurroundings } from './capture-surroundings';

const PRIVATE = networks(...PRIVATE_IPV4);
const MOST_PRIVATE = 5000;
/** Enough to unmask a router that hides its hops, and to cover a small network of public addresses. */
const MOST_OTHERS = 500;
/** The times to live that packets start with. Each router on the way takes one off. */
const FIRST_LIVES = [1, 2, 4, 32, 64, 128, 255];

/** By address code, the first packet that each sent. */
function firstPackets({ packets, flows, addresses }: Traffic): Map<number, number> {
  const isSeen = new Uint8Array(addresses.count);
  const first = new Map<number, number>();
  const left = [MOST_OTHERS, MOST_PRIVATE];
  for (let packet = 0; packet < packets.count && (left[0] > 0 || left[1] > 0); packet++) {
    const flow = packets.flow[packet];
    const host = flow === NO_FLOW ? 0 : packets.fromResponder[packet] ? flows.dst[flow] : flows.src[flow];
    if (host === 0 || isSeen[host] || flows.tunnel[flow]) continue;
    isSeen[host] = 1;
    const words = addressWords(addresses, host);
    const isPrivate = PRIVATE.some((network) => networkContains(network, words));
    if (words[3] !== 0 && left[Number(isPrivate)]-- > 0) first.set(host, packet);
  }
  return first;
}

/**
 * The hardware address behind each IPv4 address, for captures that hold no ARP or DHCP of it. One that sends for
 * several may be a router's, and is left out. Those that forward the packets of distant hosts are reported as such.
 */
export function readSenders(traffic: Traffic): Events {
  const events = new EventsBuilder();
  const store = new CapturedPackets(traffic);
  const around = new CaptureSurroundings(store, events);
  const byMac = new Map<string, { address: string; packet: number } | null>();
  const routers = new Map<string, number>();
  try {
    for (const [host, packet] of firstPackets(traffic)) {
      const address = addressText(traffic.addresses, host);
      if (address.includes(':')) continue;
      store.load(packet, 0);
      const { bytes, ipAt } = store.packet;
      const mac = around.senderMac();
      if (FIRST_LIVES.includes(bytes[ipAt + 8])) byMac.set(mac, byMac.has(mac) ? null : { address, packet });
      else if (!routers.has(mac)) routers.set(mac, packet);
    }
  } finally {
    store.close();
  }
  const report = (action: string, mac: string, packet: number, address?: string): void => {
    const place = { ...around.placeOf(packet), flow: NO_FLOW };
    if (/[^0:]/.test(mac))
      events.add('link', place, { protocol: 'frame', action, address, mac, frame_mac: mac });
  };
  for (const [mac, sender] of byMac) if (sender) report('send', mac, sender.packet, sender.address);
  for (const [mac, packet] of routers) report('forward', mac, packet);
  return events.finish();
}
