import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { clientHello, counted, dnsName, hex, tlsRecord, u16 } from '../../support/captures';
import { bytesOf, client, cutTo, decodeDatagrams, decodeStream, server } from '../../support/conversation';
import * as web from '../../support/protocol-samples/web';

const { extension, sized, PROGRAM } = web;
const sha256 = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex');
const get = (uri: string) => client(`GET ${uri} HTTP/1.1\r\n\r\n`);

describe('DNS', () => {
  test('pairs questions with responses in any order, over UDP and TCP, on any port', () => {
    for (const { events } of [decodeDatagrams(web.DNS), decodeStream(web.DNS_TCP)]) {
      expect(events).toMatchObject([
        {
          record: 2,
          protocol: 'dns',
          query: 'a.example.org',
          type: 'TXT',
          answers: 'b.example.org One two',
          wait: 1,
        },
        {
          record: 1,
          query: 'www.example.org',
          rcode: 'NOERROR',
          answers: '192.0.2.7',
          query_bytes: 33,
          answer_bytes: 49,
        },
        { query: 'silent.example.org', type: '65280', rcode: '', wait: NaN },
      ]);
    }
  });

  test('reads NetBIOS names, also from an answer in a flow of its own', () => {
    const facts = { protocol: 'nbns', query: 'wpad', type: 'NB', answers: '10.0.0.66' };
    expect(decodeDatagrams(web.NBNS, { port: 137 }).events).toMatchObject([{ ...facts, wait: 1 }]);
    expect(decodeDatagrams(web.NBNS.slice(1), { port: 137 }).events).toMatchObject([
      { ...facts, query_bytes: NaN },
    ]);
  });

  test('gives each question of a message a row, and none to a name that loops or is cut', () => {
    const header = hex('0000 0000 0002 0000 0000 0000');
    const two = client(header, dnsName('a.local'), hex('000c 0001'), [1], 'b', hex('c00e 001c 0001'));
    expect(
      decodeDatagrams([two, client(header, hex('c00c')), cutTo(17, two)], { port: 5353 }).events,
    ).toMatchObject([
      { protocol: 'mdns', query: 'a.local', type: 'PTR' },
      { query: 'b.local', type: 'AAAA' },
    ]);
  });
});

describe('HTTP', () => {
  test('follows pipelined, chunked and compressed messages', () => {
    const transcript = decodeStream(web.HTTP);
    expect(transcript.of('http')).toMatchObject([
      {
        host: 'shop.example',
        uri: '/logo.png?v=1',
        user_agent: 'Tool/1',
        referrer: 'http://a/',
        status: 200,
        declared_type: 'image/png',
        true_type: 'program',
        response_bytes: 700,
      },
      { method: 'HEAD', response_bytes: 0 },
      { host: '2001:db8::1', status: 404, true_type: 'page' },
      { uri: '/raw', response_bytes: 11 },
    ]);
    expect(transcript.of('file')).toMatchObject([
      { name: 'logo.png', sha256: sha256(PROGRAM), complete: true, upload: false },
      { name: 'a b.html', sha256: sha256(web.PAGE) },
      { name: 'r.txt', sha256: sha256('plain words'), complete: true },
    ]);
    expect(decodeStream(web.HTTP, { closes: false }).of('file')[2].complete).toBe(false);
  });

  test('finds the files of a form, and counts a repeated login once', () => {
    const transcript = decodeStream(web.UPLOAD);
    expect(transcript.of('file')).toMatchObject([
      { name: 'cat.jpg', type: 'script', sha256: sha256(web.SHELL), upload: true, complete: true },
      { name: 'up', type: 'data' },
    ]);
    expect(transcript.of('login')).toMatchObject([
      { account: 'ada', domain: 'CORP', request: 'Basic', result: 'failure' },
      { result: 'success' },
    ]);
  });

  test('hands a tunnel over, also where only the client was captured', () => {
    expect(decodeStream(web.PROXIED).events).toMatchObject([
      { kind: 'file' },
      { kind: 'http', method: 'CONNECT', host: 'a.example', status: 407 },
      { kind: 'login', protocol: 'ntlm', account: 'ada', result: 'success' },
      { status: 200 },
      { kind: 'tls', server_name: 'a.example', self_signed: true },
    ]);
    expect(decodeStream(web.PROXIED.filter(({ side }) => side === 0)).of('tls')).toHaveLength(1);
  });

  test('keeps its place over a hole in a body, and pairs rightly after a lost response', () => {
    const reply = server(sized('HTTP/1.1 200 OK', PROGRAM));
    const refusal = server(sized('HTTP/1.1 403 No', ''));
    const transcript = decodeStream([
      get('/a'),
      cutTo(300, reply),
      get('/b'),
      cutTo(0, reply),
      get('/c'),
      refusal,
    ]);
    expect(transcript.of('http')).toMatchObject([
      { uri: '/a', response_bytes: 700, true_type: 'program' },
      { uri: '/b', status: NaN },
      { uri: '/c', status: 403 },
    ]);
    expect(transcript.of('file')).toMatchObject([{ complete: false }]);
  });

  test('reports a response without its request, a request that never ends, and a range as a part', () => {
    const part = server(sized('HTTP/1.1 206 Part\r\nContent-Range: bytes 0-3/9', 'some'));
    expect(decodeStream([part, client('GET /slow HTTP/1.1\r\nHost: a\r\n')]).events).toMatchObject([
      { kind: 'file', complete: false },
      { method: '', status: 206 },
      { uri: '/slow', host: 'a', status: NaN },
    ]);
  });

  test('stops a decompression bomb, and still knows what it begins with', () => {
    const bomb = gzipSync(bytesOf(PROGRAM, Buffer.alloc(20 << 20)));
    const transcript = decodeStream([
      get('/'),
      server(sized('HTTP/1.1 200 OK\r\nContent-Encoding: gzip', bomb)),
    ]);
    expect(transcript.of('file')).toMatchObject([{ type: 'program', complete: false }]);
    expect(transcript.of('file')[0].size).toBeLessThan(6 << 20);
    expect(transcript.cut).toEqual({ 'compressed bodies past the limit': 1 });
  });

  test('reports the same compressed body alike each time', () => {
    const reply = server(sized('HTTP/1.1 200 OK\r\nContent-Encoding: gzip', gzipSync(PROGRAM)));
    const file = { sha256: sha256(PROGRAM), type: 'program', size: 700, complete: true };
    expect(decodeStream([get('/a'), reply, get('/b'), reply]).of('file')).toMatchObject([
      { ...file, name: 'a' },
      { ...file, name: 'b' },
    ]);
  });

  test('knows Windows’ own methods', () => {
    expect(decodeStream([client('BITS_POST /a HTTP/1.1\r\n\r\n')]).events).toMatchObject([
      { method: 'BITS_POST' },
    ]);
  });

  test('counts a head that passes the limit, and goes on after it', () => {
    const endless = [client('GET /a HTTP/1.1\r\nX: '), client('x'.repeat(1 << 20)), get('/b')];
    const { events, cut } = decodeStream(endless);
    expect(events).toMatchObject([{ uri: '/a' }, { uri: '/b' }]);
    expect(cut).toEqual({ 'messages too long to decode': 1 });
  });
});

describe('TLS', () => {
  const hello = (version: number, ciphers: Buffer, ...extensions: Buffer[]) =>
    client(
      tlsRecord(
        bytesOf(
          [1, 0],
          counted(u16(version), Buffer.alloc(33), counted(ciphers), [1, 0], counted(...extensions)),
        ),
      ),
    );
  const name = extension(0, counted([0], counted('a.example')));

  test('gives the JA3 and JA4 of their authors’ examples', () => {
    const old = hello(
      769,
      hex('002f 0035 0005 000a c009 c00a c013 c014 0032 0038 0013 0004'),
      ...[name, extension(10, counted(hex('0017 0018 0019'))), extension(11, [1, 0])],
    );
    expect(decodeStream([old]).events[0].ja3).toBe('ada70206e40642a3e4461f35503241d5');
    const modern = hello(
      771,
      hex('1a1a 1301 1302 1303 c02b c02f c02c c030 cca9 cca8 c013 c014 009c 009d 002f 0035'),
      ...[0x2a2a, 0x1b, 0x33, 0x4469, 0x17, 0x2d, 5, 0x23, 0x12, 0xff01, 0xb, 0xa, 0x15].map((type) =>
        extension(type),
      ),
      ...[name, extension(16, counted([2], 'h2', [8], 'http/1.1')), extension(43, hex('06 fafa 0304 0303'))],
      extension(13, counted(hex('0403 0804 0401 0503 0805 0501 0806 0601'))),
    );
    expect(
      decodeStream([modern, server(tlsRecord(web.serverHello(extension(43, hex('0304')))))]).events,
    ).toMatchObject([{ ja4: 't13d1516h2_8daaf6152771_e5627efa2ab1', version: '1.3', alpn: 'h2' }]);
  });

  test('reads the server’s certificate', () => {
    expect(decodeStream(web.TLS).events).toMatchObject([
      {
        version: '1.2',
        alpn: 'h2',
        subject: 'CN=a.example,O=Works',
        names: 'a.example 192.0.2.1',
        not_before: Date.UTC(2024, 0) / 1000,
        self_signed: true,
      },
    ]);
    const issued = server(tlsRecord(bytesOf(web.serverHello(), web.chainOf(web.certificate('a', 'Root')))));
    expect(decodeStream([issued]).events).toMatchObject([{ issuer: 'CN=Root,O=Works', self_signed: false }]);
  });

  test('takes the name from a cut hello, but no fingerprint', () => {
    const [event] = decodeStream([
      cutTo(80, hello(771, hex('1301'), name, extension(21, Buffer.alloc(99)))),
    ]).events;
    expect([event.server_name, event.ja3]).toEqual(['a.example', undefined]);
  });

  test('is found after another protocol’s greeting', () => {
    const turns = [server('S'), client(tlsRecord(clientHello('db.example'))), web.TLS[1]];
    expect(decodeStream(turns).events).toMatchObject([{ server_name: 'db.example', version: '1.2' }]);
  });

  test('is read from QUIC’s Initial packets', () => {
    expect(decodeDatagrams(web.QUIC).events).toMatchObject([
      { protocol: 'quic', server_name: 'q.example', ja4: expect.stringMatching(/^q12d010200_/) },
    ]);
  });
});
