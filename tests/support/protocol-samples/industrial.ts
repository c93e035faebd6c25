import { dnp3Check } from '@engine/ingest/protocols/industrial/dnp3';
import { bytesOf, client, server, type Sample } from '../conversation';
import { hex, struct } from '../windows-messages';

export const MODBUS = [
  client(hex('0001 0000 0006 11 03 006b 0001')),
  server(hex('0001 0000 0005 11 03 02 022b')),
  client(hex('0002 0000 0006 11 05 00ac ff00'), hex('0003 0000 0006 11 08 0004 0000')),
  server(hex('0002 0000 0003 11 85 02')),
];

const checked = (text: string) => bytesOf(hex(text), struct(2, { 0: dnp3Check(hex(text)) }));
export const DNP3 = [
  client(checked('0564 0b c4 0a00 0100'), checked('c0 c1 01 3c02 06')),
  server(checked('0564 0a 44 0100 0a00'), checked('c0 c1 81 0000')),
  client(checked('0564 08 c4 0a00 0100'), checked('c1 c2 0d')),
  server(checked('0564 0a 44 0100 0a00'), checked('c1 c2 81 0001')),
];

export const S7 = [
  client(hex('0300001f 02f080 3201 0000 0001 000e 0000 0401 120a10 02 0001 0005 84 000050')),
  server(hex('03000019 02f080 3203 0000 0001 0002 0004 0000 0401 05000000')),
  client(hex('03000021 02f080 3201 0000 0002 0010 0000 29 0000000000 09'), 'P_PROGRAM'),
];

export const SAMPLES: Sample[] = [
  { name: 'Modbus', over: 'tcp', turns: MODBUS, port: 502 },
  { name: 'DNP3 over TCP', over: 'tcp', turns: DNP3 },
  { name: 'DNP3 over UDP', over: 'udp', turns: DNP3 },
  { name: 'S7', over: 'tcp', turns: S7 },
];
