import { bytesOf, client, server, type Sample } from '../conversation';
import { hex, struct } from '../windows-messages';

const MAC = '02aabbccddee';
const arp = (operation: number, sender: string, target: string) =>
  hex(`0001 0800 0604 000${operation} ${MAC} ${sender} 000000000000 ${target}`);
export const ARP = [
  arp(1, '0a000005', '0a000001'),
  arp(2, '0a000005', '0a000001'),
  arp(1, '0a000005', '0a000005'),
  arp(1, '00000000', '0a000005'),
];

const NEIGHBOUR = 'fd00 0000 0000 0000 0000 0000 0000 0007';
export const DISCOVERY = [
  hex(`87000000 00000000 ${NEIGHBOUR} 0101 ${MAC}`),
  hex(`88000000 60000000 ${NEIGHBOUR} 0201 ${MAC}`),
];

const dhcp = (operation: number, given: string) =>
  struct(240, { 0: operation, 16: hex(given), 28: hex(MAC), 236: hex('63825363') });
export const DHCP = [
  client(dhcp(1, ''), hex('350103 00 32040a000005 0c06'), 'DESK-7', bytesOf([60, 8], 'MSFT 5.0', [255])),
  server(dhcp(2, '0a000005'), hex('350105 36040a000002 03040a000001 06080a0000030a000004 ff')),
];

export const SAMPLES: Sample[] = [
  { name: 'ARP', over: 'arp', frames: ARP },
  { name: 'Neighbour discovery', over: 'icmp6', frames: DISCOVERY },
  { name: 'DHCP', over: 'udp', turns: DHCP },
];
