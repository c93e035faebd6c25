import { createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { brotliCompressSync, deflateRawSync, gzipSync } from 'node:zlib';
import { base64, bytesOf, client, SECRET, server, type Sample } from '../conversation';
import { clientHello, counted, dnsMessages, dnsName, hex, tlsRecord, u16 } from '../messages';
import { QUIC_VERSIONS, quicInitial } from '../quic-initial';
import { ber, integer, ntlm, struct } from '../windows-messages';

const [question, answer] = dnsMessages('WWW.Example.org', '192.0.2.7');
const asked = (id: string, name: string, type: string) =>
  bytesOf(hex(`${id} 0100 0001 0000 0000 0000`), dnsName(name), hex(`${type} 0001`));
export const DNS = [
  client(question),
  client(asked('0002', 'a.example.org', '0010')),
  server(
    hex('0002 8180 0001 0002 0000 0000'),
    asked('0002', 'a.example.org', '0010').subarray(12),
    bytesOf(hex('c00c 0005 0001 0000003c'), counted([1], 'b', hex('c00e'))),
    bytesOf(hex('c00c 0010 0001 0000003c'), counted([3], 'One', [3], 'two')),
  ),
  server(answer),
  client(asked('0003', 'silent.example.org', 'ff00')),
];
export const DNS_TCP = DNS.map((turn) => ({ ...turn, bytes: counted(turn.bytes) }));

const WPAD = dnsName(`FHFAEBEE${'CA'.repeat(11)}AA`);
export const NBNS = [
  client(hex('0007 0110 0001 0000 0000 0000'), WPAD, hex('0020 0001')),
  server(hex('0007 8500 0000 0001 0000 0000'), WPAD, hex('0020 0001 0000003c 0006 0000 0a000042')),
];

export const PROGRAM = struct(700, {
  0: bytesOf('MZ'),
  60: 128,
  128: bytesOf('PE'),
  400: bytesOf('\r\n\r\n--'),
});
export const PAGE = `<!doctype html><p>${'Hello. '.repeat(90)}`;
export const SHELL = '<?php system($_GET["c"]); ?>\r\n--edg';

export const sized = (head: string, body: string | Buffer) =>
  bytesOf(`${head}\r\nContent-Length: ${body.length}\r\n\r\n`, body);
const chunk = (bytes: Buffer) => bytesOf(`${bytes.length.toString(16)};x=y\r\n`, bytes, '\r\n');
const packed = gzipSync(PROGRAM);

export const HTTP = [
  client(
    `GET /logo.png?v=1 HTTP/1.1\r\nHost: Shop.Example:8080\r\nUser-Agent: Tool/1\r\nCookie: id=${SECRET}\r\nReferer: http://a/\r\n\r\n`,
    'HEAD /big HTTP/1.1\r\nHost: shop.example\r\n\r\n',
    'GET http://[2001:DB8::1]:81/a%20b.html HTTP/1.1\r\nHost: other\r\n\r\n',
    'GET /raw HTTP/1.1\r\n\r\n',
  ),
  server(
    'HTTP/1.1 200 OK\r\nContent-Type: Image/PNG; a=b\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n',
    ...[chunk(packed.subarray(0, 20)), chunk(packed.subarray(20)), '0\r\nTrailer: x\r\n\r\n'],
    'HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n',
    sized('HTTP/1.1 404 No\r\nContent-Encoding: br', brotliCompressSync(PAGE)),
    'HTTP/1.0 200 OK\r\nContent-Encoding: deflate\r\nContent-Disposition: attachment; filename="r.txt"\r\n\r\n',
    deflateRawSync('plain words'),
  ),
];

const part = (disposition: string, content: string) =>
  `--edge\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${content}\r\n`;
const form = `${part('name="pw"', SECRET)}${part('name="f"; filename="cat.jpg"', SHELL)}--edge--\r\n`;
const basic = `POST /up HTTP/1.1\r\nAuthorization: Basic ${base64(`CORP\\ada:${SECRET}`)}`;
export const UPLOAD = [
  client(sized(basic, '')),
  server(sized('HTTP/1.1 401 No', '')),
  client(sized(`${basic}\r\nContent-Type: multipart/form-data; boundary=edge`, form)),
  server('HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 204 Done\r\n\r\n'),
  client(sized(basic, '')),
  server('HTTP/1.1 204 Done\r\n\r\n'),
];

/** Signed with a fixed key. */
export function certificate(subject: string, issuer: string) {
  const seed = bytesOf(hex('302e020100300506032b657004220420'), Buffer.alloc(32, 1));
  const key = createPrivateKey({ key: seed, format: 'der', type: 'pkcs8' });
  const algorithm = hex('300506032b6570');
  const attribute = (id: number, value: string) =>
    ber(0x31, ber(0x30, ber(6, [0x55, 4, id]), ber(12, value)));
  const name = (common: string) => ber(0x30, attribute(10, 'Works'), attribute(3, common));
  const names = ber(
    0x30,
    ber(6, [0x55, 29, 17]),
    ber(4, ber(0x30, ber(0x82, 'A.example'), ber(0x87, [192, 0, 2, 1]))),
  );
  const body = ber(
    0x30,
    ...[ber(0xa0, integer(2)), integer(1), algorithm, name(issuer)],
    ber(0x30, ber(0x17, '240101000000Z'), ber(0x17, '250101000000Z')),
    ...[
      name(subject),
      createPublicKey(key).export({ format: 'der', type: 'spki' }),
      ber(0xa3, ber(0x30, names)),
    ],
  );
  return ber(0x30, body, algorithm, ber(3, [0], sign(null, body, key)));
}

export const extension = (type: number, ...parts: Parameters<typeof counted>) =>
  bytesOf(u16(type), counted(...parts));
export const serverHello = (...extensions: Buffer[]) =>
  bytesOf([2, 0], counted([3, 3], Buffer.alloc(32, 9), hex('00 c02f 00'), counted(...extensions)));
export const chainOf = (leaf: Buffer) => bytesOf([11, 0], counted([0], counted([0], counted(leaf))));

const greeting = bytesOf(
  serverHello(extension(16, counted([2], 'h2'))),
  chainOf(certificate('a.example', 'a.example')),
);
export const TLS = [
  client(tlsRecord(clientHello('A.example', 40))),
  server(tlsRecord(greeting.subarray(0, 100)), tlsRecord(greeting.subarray(100))),
  client(tlsRecord('sealed', 23)),
];

const connect = (proof = '') => client(`CONNECT a.example:443 HTTP/1.1\r\n${proof}\r\n`);
export const PROXIED = [
  connect(),
  server(sized(`HTTP/1.1 407 No\r\nProxy-Authenticate: NTLM ${base64(ntlm.challenge('proxy'))}`, 'Who?')),
  connect(`Proxy-Authorization: NTLM ${base64(ntlm.authenticate('ada'))}\r\n`),
  server('HTTP/1.1 200 Connected\r\n\r\n'),
  ...TLS,
];

const hello = clientHello('q.example', 300);
const [version] = Object.values(QUIC_VERSIONS);
export const QUIC = [
  client(quicInitial(version, 0, 200, hello.subarray(200))),
  client(quicInitial(version, 1, 0, hello.subarray(0, 200))),
];

export const SAMPLES: Sample[] = [
  { name: 'DNS', over: 'udp', turns: DNS, port: 53 },
  { name: 'DNS over TCP', over: 'tcp', turns: DNS_TCP, port: 53 },
  { name: 'NBNS', over: 'udp', turns: NBNS, port: 137 },
  { name: 'HTTP', over: 'tcp', turns: HTTP },
  { name: 'HTTP upload', over: 'tcp', turns: UPLOAD },
  { name: 'TLS', over: 'tcp', turns: TLS },
  { name: 'TLS through a proxy', over: 'tcp', turns: PROXIED },
  { name: 'QUIC', over: 'udp', turns: QUIC },
];
