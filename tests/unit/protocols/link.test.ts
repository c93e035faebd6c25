import { expect, test } from 'vitest';
import { arp } from '@engine/ingest/protocols/link/arp';
import { neighbourDiscovery } from '@engine/ingest/protocols/link/neighbour-discovery';
import { decodeDatagrams, decodeFrames } from '../../support/conversation';
import { ARP, DHCP, DISCOVERY } from '../../support/protocol-samples/link';

const mac = '02:aa:bb:cc:dd:ee';

test('ARP tells who asks and who claims, and a probe claims nothing', () => {
  expect(decodeFrames(arp, ARP).events).toMatchObject([
    { action: 'ask', address: '10.0.0.5', target: '10.0.0.1', mac, frame_mac: '02:00:00:00:00:01' },
    { action: 'answer', address: '10.0.0.5' },
    { action: 'announce' },
    { action: 'probe', address: '', target: '10.0.0.5' },
  ]);
});

test('neighbour discovery', () => {
  expect(decodeFrames(neighbourDiscovery, DISCOVERY).events).toMatchObject([
    { action: 'ask', address: 'fe80::1', target: 'fd00::7', mac },
    { action: 'answer', address: 'fd00::7', target: 'fe80::2', mac },
  ]);
});

test('DHCP', () => {
  expect(decodeDatagrams(DHCP).events).toMatchObject([
    { action: 'request', address: '10.0.0.5', mac, host_name: 'DESK-7', vendor: 'MSFT 5.0' },
    { action: 'ack', address: '10.0.0.5', target: '10.0.0.2', gateway: '10.0.0.1', resolver: '10.0.0.3' },
  ]);
});
