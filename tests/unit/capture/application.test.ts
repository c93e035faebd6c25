import { describe, expect, test } from 'vitest';
import { addressText } from '@engine/traffic/address-book';
import { textAt } from '@engine/traffic/text-dictionary';
import { ACK } from '@shared/network/protocols';
import {
  addressBytes,
  bytesOf,
  clientHello,
  counted,
  dnsMessages,
  dnsName,
  framesOf,
  hex,
  pcap,
  readCapture,
  tcp,
  tcpSession,
  tlsRecord,
  udp,
  udpExchange,
} from '../../support/captures';
import { QUIC_VERSIONS, quicInitial } from '../../support/quic-initial';
import { readRows, WEB } from './rows';

const ODD = { ...WEB, dport: 4444 };
const REQUEST = 'POST /a b?c=\x01 HTTP/1.1\r\nAccept: */*\r\nhOsT:  Shop.Example:8080 \r\n\r\n';
const FROM_REQUEST = { service: 'http', name: 'shop.example', url: '/a b?c=%01' };

describe('HTTP', () => {
  test.each([1400, 20, 3, 1])('in segments of %i bytes, on any port', async (segmentBytes) => {
    const session = tcpSession({ ...ODD, segmentBytes }, REQUEST, 'HTTP/1.1 404 Not Found\r\n\r\n');
    expect(await readRows(session)).toMatchObject([{ ...FROM_REQUEST, reply: 404 }]);
  });

  test('with its segments out of order', async () => {
    const frames = tcpSession({ ...ODD, segmentBytes: 30 }, REQUEST);
    [frames[3].time, frames[5].time] = [frames[5].time, frames[3].time];
    expect(await readRows(frames)).toMatchObject([FROM_REQUEST]);
  });

  test('after a keep-alive', async () => {
    expect(await readRows(framesOf([tcp(ODD, ACK, 9, '\0'), tcp(ODD, ACK, 10, REQUEST)]))).toMatchObject([
      FROM_REQUEST,
    ]);
  });

  test('a cut Host header gives no name, and "100 Continue" is no reply', async () => {
    const frames = tcpSession(
      WEB,
      REQUEST,
      'HTTP/1.1 100 Continue\r\n\r\n',
      '',
      'HTTP/1.1 201 Created\r\n\r\n',
    );
    expect(await readRows(pcap(frames, { snapLength: 104 }))).toMatchObject([
      { service: 'http', name: '', reply: 201 },
    ]);
  });
});

describe('TLS and QUIC', () => {
  const hello = clientHello('Mail.Example', 1800);

  test('a ClientHello spans segments and records', async () => {
    const records = bytesOf(tlsRecord(hello.subarray(0, 700)), tlsRecord(hello.subarray(700)));
    expect(await readRows(tcpSession({ ...ODD, segmentBytes: 500 }, records))).toMatchObject([
      { service: 'tls', name: 'mail.example' },
    ]);
  });

  test('STARTTLS keeps its service and gains a name', async () => {
    const dialogue = [
      '',
      '220 x ESMTP\r\n',
      'EHLO y\r\n',
      '250 OK\r\n',
      'STARTTLS\r\n',
      '220 Go\r\n',
      tlsRecord(hello),
    ];
    expect(await readRows(tcpSession(ODD, ...dialogue))).toMatchObject([
      { service: 'smtp', name: 'mail.example' },
    ]);
  });

  test.each(Object.entries(QUIC_VERSIONS))(
    'QUIC %s, with the hello in two Initial packets',
    async (_, version) => {
      const packets = [
        quicInitial(version, 0, 1000, hello.subarray(1000)),
        quicInitial(version, 1, 0, hello.subarray(0, 1000)),
      ];
      expect(await readRows(framesOf(packets.map((packet) => udp(ODD, packet))))).toMatchObject([
        { service: 'quic', name: 'mail.example' },
      ]);
    },
  );
});

describe('DNS', () => {
  test('over UDP and TCP, on any port', async () => {
    const messages = dnsMessages('No.Such.Example');
    const rows = await readRows([
      ...udpExchange(ODD, ...messages),
      ...tcpSession({ ...ODD, time: 1 }, ...messages.map((message) => counted(message))),
    ]);
    expect(rows).toMatchObject(Array(2).fill({ service: 'dns', name: 'no.such.example', reply: 1 + 3 }));
  });

  test('the question survives a cut answer, and a looping name ends', async () => {
    const answer = dnsMessages('a.example', '192.0.2.9')[1];
    const looping = hex('1234 0100 0001 0000 0000 0000 c00c 0001 0001');
    const frames = [answer.subarray(0, -3), looping].flatMap((message, time) =>
      udpExchange({ ...WEB, sport: 5000 + time, dport: 53, time }, message),
    );
    expect(await readRows(frames)).toMatchObject([{ name: 'a.example' }, { name: '' }]);
  });
});

test.each([
  ['ssh', 'SSH-2.0-x\r\n'],
  ['smb', '\0\0\0\x44\xfeSMB@\0'],
  ['irc', 'NICK bot\r\n'],
  ['', '\x17\x99 nothing known'],
])('the service "%s" is known by its content', async (service, greeting) => {
  expect(await readRows(tcpSession(ODD, greeting))).toMatchObject([{ service }]);
});

describe('cleartext logins', () => {
  const basic = 'GET / HTTP/1.1\r\nHost: a\r\nAuthorization: Basic eDp5\r\n\r\n';
  const twice = (attempt: string[], refusal: string, acceptance: string) => [
    ...attempt,
    refusal,
    ...attempt,
    refusal,
    ...attempt,
    acceptance,
  ];
  const typed = (word: string) => [...word].flatMap((letter) => [letter, letter]);

  test.each([
    [
      'ftp',
      [
        '',
        '220 Ready\r\n',
        ...twice(['USER a\r\n', '331 Go on\r\n', 'PASS b\r\n'], '530 No\r\n', '230 In\r\n'),
      ],
    ],
    [
      'pop3',
      ['', '+OK Ready\r\n', ...twice(['USER a\r\n', '+OK\r\n', 'PASS b\r\n'], '-ERR No\r\n', '+OK In\r\n')],
    ],
    [
      'imap',
      ['', '* OK Ready\r\n', ...twice(['a1 LOGIN a b\r\n'], 'a1 NO No\r\n', '* OK Hm\r\na1 OK In\r\n')],
    ],
    ['smtp', ['', '220 x ESMTP\r\n', ...twice(['AUTH PLAIN eA==\r\n'], '535 No\r\n', '235 In\r\n')]],
    [
      'telnet',
      [
        '',
        '\xff\xfd\x18',
        '',
        'login: ',
        ...twice(
          [...typed('administrator'), '\r\n', 'Password: ', 'b\r\n'],
          'Login incorrect\r\nlogin: ',
          'Last login: today\r\n$ ',
        ),
      ],
    ],
    [
      'http',
      [
        'GET / HTTP/1.1\r\nHost: a\r\n\r\n',
        'HTTP/1.1 401 No\r\n\r\n',
        ...twice([basic], 'HTTP/1.1 401 No\r\n\r\n', 'HTTP/1.1 200 OK\r\n\r\n'),
      ],
    ],
  ])('%s: two refused and one accepted, also when every packet comes twice', async (service, dialogue) => {
    const frames = tcpSession(ODD, ...dialogue);
    for (const sent of [frames, [...frames, ...frames]])
      expect(await readRows(sent)).toMatchObject([{ service, logins: [1, 2] }]);
  });
});

test('hosts are named by DHCP, DNS answers and server names', async () => {
  const dhcp = bytesOf(
    [1],
    Buffer.alloc(235),
    hex('63825363 350103 3204'),
    addressBytes(WEB.src),
    [12, 6],
    'Laptop',
    [255],
  );
  const pointer = bytesOf(
    hex('1234 8180 0001 0001 0000 0000'),
    dnsName('53.0.0.10.in-addr.arpa'),
    hex('000c 0001 c00c 000c 0001 0000003c'),
    counted(dnsName('resolver.example')),
  );
  const resolver = { ...WEB, dst: '10.0.0.53', dport: 53 };
  const { hostNames, addresses, texts } = await readCapture([
    ...udpExchange({ src: '0.0.0.0', sport: 68, dst: '255.255.255.255', dport: 67 }, dhcp),
    ...udpExchange(
      { ...resolver, time: 1 },
      ...dnsMessages('www.example', WEB.dst),
      ...dnsMessages('unvisited.example', '192.0.2.7'),
      '',
      pointer,
    ),
    ...tcpSession({ ...WEB, time: 2 }, tlsRecord(clientHello('cdn.example'))),
    ...tcpSession({ ...WEB, time: 3 }, 'CONNECT far.example:443 HTTP/1.1\r\nHost: far.example\r\n\r\n'),
  ]);
  expect(
    Array.from(
      hostNames.name,
      (name, at) => `${addressText(addresses, hostNames.address[at])} ${textAt(texts, name)}`,
    ),
  ).toEqual([
    '10.0.0.1 laptop',
    '192.0.2.1 www.example',
    '10.0.0.53 resolver.example',
    '192.0.2.1 cdn.example',
  ]);
});
