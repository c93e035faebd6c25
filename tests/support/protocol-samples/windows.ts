import { bytesOf, client, server, type Sample, type Turn } from '../conversation';
import {
  ber,
  compound,
  hex,
  integer,
  kerberos,
  ntlm,
  rpc,
  smb1,
  smb2,
  struct,
  SVCCTL,
  wide,
  withLength,
} from '../windows-messages';

const KERBEROS = [
  client(kerberos.asRequest('ada', 100)),
  server(kerberos.error(25)),
  client(kerberos.asRequest('ada', 2)),
  server(kerberos.error(24)),
  client(kerberos.tgsRequest('cifs/files')),
  server(kerberos.reply(0x6d, 'ada', 'cifs/files', 23)),
];
export const KERBEROS_UDP = KERBEROS;
export const KERBEROS_TCP = KERBEROS.map((turn) => ({ ...turn, bytes: withLength(turn.bytes) }));

const bind = (name: string, proof: Buffer) =>
  client(ber(0x30, integer(1), ber(0x60, integer(3), ber(4, name), proof)));
const bound = (code: number) => server(ber(0x30, integer(1), ber(0x61, ber(0x0a, [code]), ber(4), ber(4))));
const signed = (...messages: Buffer[]) =>
  withLength(bytesOf(hex('0504 04ff 000c 000c'), Buffer.alloc(20), ...messages));
const FILTER = ber(
  0xa0,
  ber(0x87, 'mail'),
  ber(0xa2, ber(0xa3, ber(4, 'userPassword'), ber(4, 'hunter2'))),
  ber(0xa4, ber(4, 'cn'), ber(0x30, ber(0x80, 'A('), ber(0x81, 'd'))),
  ber(0xa9, ber(0x81, '1.2'), ber(0x82, 'flags'), ber(0x83, '2')),
);
export const LDAP = [
  bind('CN=Ada,OU=Staff,DC=corp,DC=example', ber(0x80, 'hunter2')),
  bound(49),
  bind('', ber(0xa3, ber(4, 'GSS-SPNEGO'), ber(4, kerberos.token('ldap/dc')))),
  bound(0),
  client(
    signed(
      ber(
        0x30,
        integer(2),
        ber(0x63, ber(4, 'DC=corp'), hex('0a0102 0a0100 020100 020100 010100'), FILTER, ber(0x30)),
      ),
    ),
  ),
  server(signed(...[0x64, 0x64, 0x65].map((tag) => ber(0x30, integer(2), ber(tag, ber(4)))))),
  client(withLength(Buffer.alloc(40, 9))),
];

export const RPC = [
  client(rpc.bind(SVCCTL)),
  server(rpc.pdu(12, Buffer.alloc(40), ntlm.challenge('files.corp.example'))),
  client(rpc.pdu(16, Buffer.alloc(4), ntlm.authenticate('ada'))),
  client(rpc.call(12, 1), rpc.call(12, 2)),
  server(rpc.pdu(3, struct(16, { 8: 5 }))),
];

export const RPC_UDP = [client(struct(88, { 0: 4, 4: 0x10, 24: SVCCTL, 68: 15, 74: 8 }))];

const exchange = (
  command: number,
  id: number,
  request: Buffer[],
  response: Buffer[] = [],
  status = 0,
  tree = 1,
): Turn[] => [
  client(compound(smb2(command, { id, tree }, ...request))),
  server(compound(smb2(command, { id, status, tree }, ...response))),
];
const login = (token: Buffer) => [struct(24, { 12: 88, 14: token.length }), token];
const connect = (share: string) => [struct(8, { 4: 72, 6: 2 * share.length }), wide(share)];
const create = (path: string) => [struct(56, { 44: 120, 46: 2 * path.length }), wide(path)];
const created = (file: number, size = 0) => [struct(88, { 48: size, 64: file })];
const write = (file: number, position: number, data: Buffer) => [
  struct(48, { 2: 112, 4: data.length, 8: position, 16: file }),
  data,
];
const challenge = ntlm.challenge('files.corp.example');
const renaming = bytesOf(struct(20, { 16: 10 }), wide('b.old'));

export const CONTENT = Buffer.from(Array.from({ length: 3000 }, (_, at) => (at * at) % 251));
export const SMB2 = [
  ...exchange(
    1,
    1,
    login(Buffer.alloc(8)),
    [struct(8, { 4: 72, 6: challenge.length }), challenge],
    0xc0000016,
  ),
  ...exchange(1, 2, login(ntlm.authenticate('ada'))),
  ...exchange(3, 3, connect('\\\\files\\C$')),
  ...exchange(5, 4, create('temp\\a.bin'), created(11)),
  ...exchange(9, 5, write(11, 2000, CONTENT.subarray(2000))),
  ...exchange(9, 6, write(11, 0, CONTENT.subarray(0, 2000))),
  ...exchange(6, 7, [struct(24, { 8: 11 })]),
  ...exchange(5, 8, create('b.txt'), created(12, CONTENT.length)),
  ...exchange(8, 9, [struct(49, { 16: 12 })], [struct(16, { 0: 17, 2: 80, 4: CONTENT.length }), CONTENT]),
  ...exchange(6, 10, [struct(24, { 8: 12 })]),
  client(
    compound(
      smb2(5, { id: 11 }, ...create('b.txt')),
      smb2(
        17,
        { id: 12, related: true },
        struct(32, { 2: hex('010a'), 4: renaming.length, 8: 96 }),
        renaming,
      ),
      smb2(17, { id: 13, related: true }, struct(32, { 2: hex('010d'), 4: 1, 8: 96 }), hex('01')),
    ),
  ),
  server(
    compound(
      smb2(5, { id: 11, status: 0 }, ...created(13)),
      smb2(17, { id: 12, status: 0 }),
      smb2(17, { id: 13, status: 0xc0000022 }),
    ),
  ),
  ...exchange(3, 14, connect('\\\\files\\IPC$'), [], 0, 2),
  ...exchange(5, 15, create('svcctl'), created(14), 0, 2),
  ...exchange(9, 16, write(14, 0, rpc.bind(SVCCTL)), [], 0, 2),
  ...exchange(
    11,
    17,
    [struct(56, { 4: 0x11c017, 8: 14, 24: 120, 28: rpc.call(19).length }), rpc.call(19)],
    [],
    0,
    2,
  ),
  ...[0, 1].map(() => client(withLength(struct(300, { 0: hex('fd534d42'), 44: 9 })))),
];

export const SMB1 = [
  client(hex('81000044'), Buffer.alloc(68, 0x43)),
  server(hex('82000000')),
  client(smb1(0x75, false, struct(8, { 0: 0xff, 6: 1 }), bytesOf('\0\\\\files\\IPC$\0?????\0'))),
  server(smb1(0x75, true, Buffer.alloc(6))),
  client(smb1(0xa2, false, Buffer.alloc(48), bytesOf('\\svcctl\0'))),
  server(smb1(0xa2, true, struct(68, { 5: 77 }))),
  client(
    smb1(0x25, false, struct(32, { 22: rpc.call(12).length, 24: 67, 26: 2, 28: 0x26, 30: 77 }), rpc.call(12)),
  ),
];

export const SAMPLES: Sample[] = [
  { name: 'Kerberos over UDP', over: 'udp', turns: KERBEROS_UDP },
  { name: 'Kerberos over TCP', over: 'tcp', turns: KERBEROS_TCP },
  { name: 'LDAP', over: 'tcp', turns: LDAP },
  { name: 'RPC', over: 'tcp', turns: RPC },
  { name: 'RPC over UDP', over: 'udp', turns: RPC_UDP },
  { name: 'SMB 2', over: 'tcp', turns: SMB2 },
  { name: 'SMB 1', over: 'tcp', turns: SMB1.slice(2) },
];
