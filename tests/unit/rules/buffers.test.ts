import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { readRuleFiles } from '@engine/features/rules/rule-files';
import { normalisedUri } from '@engine/features/rules/snort/matching/http-message';
import { matchedBytes } from '@engine/features/rules/snort/matching/matched-bytes';
import { causesOf } from '@shared/api/rules';
import {
  bytesOf,
  captureFolder,
  clientHello,
  dnsMessages,
  readCapture,
  readPaths,
  tcpSession,
  tlsRecord,
  udpExchange,
  writeCapture,
} from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import { flowsMatching } from '../../support/rules';

const ends = { src: '10.0.0.5', dst: '198.51.100.7', dport: 8081, segmentBytes: 40 };
const tcp = (options: string) => `alert tcp any any -> any any (${options})`;
const packed = gzipSync('<script>unescape("secret")</script>');
const FRAMES = [
  ...tcpSession(
    ends,
    'POST /a/../gate%2Ephp?id=1+2 HTTP/1.1\r\nHost: Shop.example:8081\r\nUser-Agent:  probe/1\r\nCookie: sid=7\r\nContent-Length: 8\r\n\r\nuser=bob',
    bytesOf(
      `HTTP/1.1 200 All Fine\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n${packed.length.toString(16)}\r\n`,
      packed,
      '\r\n0\r\n\r\n',
    ),
  ),
  ...udpExchange({ ...ends, dport: 53, time: 1 }, ...dnsMessages('www.Example.org', '192.0.2.1')),
  ...tcpSession({ ...ends, dport: 443, time: 2 }, tlsRecord(clientHello('mail.example.net'))),
];

async function flowsOf(traffic, ...signatures: string[]) {
  return flowsMatching(await traffic, signatures);
}

describe('buffers', () => {
  const traffic = readCapture(FRAMES);

  test.each([
    ['content:"/gate.php?id=1 2"; http_uri; depth:16; content:"POST"; http_method;', [0]],
    ['uricontent:"gate.php"; urilen:23;', [0]],
    ['content:"gate.php"; http_raw_uri;', []],
    ['content:"user="; http_uri;', []],
    ['content:"user="; http_client_body; content:"POST "; depth:5;', [0]],
    ['content:"sid=7"; http_header;', []],
    ['content:"8|0d 0a 0d 0a|"; http_header; content:"sid=7"; http_cookie;', [0]],
    ['pcre:"/^\\/gate\\.php/U"; pcre:"/bob$/P";', [0]],
    ['file_data; content:"unescape("; content:"secret"; distance:1;', [0]],
    ['content:"200"; http_stat_code; file_data; content:"<script>"; depth:8;', [0]],
    ['http_uri; content:"gate.php",nocase; bufferlen:16; http_client_body; content:"bob";', [0]],
    ['http_header:field user-agent; content:"probe", depth 5;', [0]],
    ['http_raw_header:field host; content:"Shop", depth 4;', [0]],
    ['http_uri:path; content:"/gate.php"; bufferlen:9; http_raw_uri:query; content:"id=1+2", depth 6;', [0]],
    ['http_uri:path; content:"id=";', []],
    ['http_uri:query; content:"gate";', []],
    ['flow:to_client; http_uri; content:"gate"; http_stat_msg; content:"All Fine";', [0]],
    ['http.user_agent; content:"probe/1"; bsize:7; http.host; content:"shop.example"; endswith;', [0]],
    ['http.header; content:"User-Agent|3a 20|probe/1|0d 0a|Content-Length";', [0]],
    ['http.header_names; content:"|0d 0a|Host|0d 0a|"; startswith; content:!"Referer";', [0]],
    ['http.header_names; to_lowercase; content:"user-agent";', [0]],
    ['http.referer; content:!"x";', []],
    ['flow:to_server; http.response_body; content:"secret";', []],
    ['file.name; content:"gate"; file.data; content:"secret";', [0]],
    ['tls.sni; content:"mail.example.net"; startswith;', [2]],
    ['ja3.hash; pcre:"/^[0-9a-f]{32}$/";', [2]],
  ])('%s', async (options, flows) => {
    expect(await flowsOf(traffic, tcp(options))).toEqual([flows]);
  });

  test('of DNS', async () => {
    const rules = ['.www.example.org', '.ample.org'].map(
      (name) => `alert dns any any -> any any (dns.query; dotprefix; content:"${name}"; endswith;)`,
    );
    expect(await flowsOf(traffic, ...rules)).toEqual([[1], []]);
  });

  test('show where they matched', async () => {
    const signature = tcp('content:"POST"; http_method; content:"gate.php"; http_uri;');
    expect(matchedBytes({ traffic: await traffic, homeNetworks: [], signature, flow: 0 })).toMatchObject({
      frame: 4,
      buffer: 'http.uri',
      marks: [{ start: 1, end: 9 }],
    });
  });

  test('of a log are those that its events have', async () => {
    const row = {
      ts: EPOCH,
      uid: 'C1',
      'id.orig_h': '10.0.0.5',
      'id.orig_p': 4000,
      'id.resp_h': '198.51.100.7',
      'id.resp_p': 80,
    };
    const http = {
      ...row,
      trans_depth: 1,
      method: 'GET',
      host: 'a.example',
      uri: '/gate%2ephp',
      status_code: 200,
    };
    const log = readPaths([writeCapture(`${JSON.stringify(http)}\n`, 'http.log')]);
    expect(await flowsOf(log, tcp('uricontent:"gate.php";'), tcp('content:"a"; http_cookie;'))).toEqual([
      [0],
      expect.stringContaining('packet payload'),
    ]);
  });

  test.each([
    ['/a/./b//c/../d/', '/a/b/d/'],
    ['/../../etc/passwd', '/../../etc/passwd'],
    ['http://host/%41?x=/../%42', '/A?x=/../B'],
  ])('%s is normalised', (uri, plain) => expect(normalisedUri(uri)).toBe(plain));
});

test('flowbits hold within a flow, from their packet on', async () => {
  const traffic = readCapture(
    [['hello', 'ok'], ['ok', 'hello'], ['hello', 'bye', 'ok'], ['ok']].flatMap((messages, time) =>
      tcpSession({ ...ends, sport: 2000 + time, time }, ...messages),
    ),
  );
  const rules = [
    'flowbits:isset,greeted; content:"ok";',
    'flowbits:isnotset,greeted; content:"ok";',
    'content:"hello"; flowbits:set,greeted; flowbits:noalert;',
    'content:"bye"; flowbits:unset,greeted;',
    'flowbits:isset,never;',
  ];
  expect(await flowsOf(traffic, ...rules.map(tcp))).toEqual([
    [0],
    [1, 2, 3],
    [],
    [2],
    expect.stringContaining('flowbit'),
  ]);
});

test('a threshold takes so many matches within its time', async () => {
  const traffic = readCapture(
    [0, 1, 2, 100, 101].flatMap((time) => tcpSession({ ...ends, sport: 2000 + time, time }, 'knock')),
  );
  const rules = ['threshold:type both,', 'detection_filter:'].map((option) =>
    tcp(`content:"knock"; ${option} track by_src, count 3, seconds 60;`),
  );
  expect(await flowsOf(traffic, ...rules)).toEqual([[0, 1, 2], []]);
});

describe('a set as it is shipped', () => {
  const SET = {
    README: 'Rules of the month.\ndrop us a line (any time).\n',
    'about.json': '{"version": 3}',
    'snort.conf': 'ipvar HOME_NET any\nportvar OURS 99\ninclude web.rules\n',
    'off.rules': '# alert tcp any any -> any any (sid:9;)\n',
    'web.rules': `${tcp('http.uri; content:"/a"; sid:1;')}\n${tcp('asn1:x; flowbits:set,odd; sid:2;')}\n`,
    'more.rules': `alert tcp $HOME_NET any -> any $OURS (content:"A"; fast_pattern:only; sid:3;)\n${tcp('flowbits:isnotset,odd; sid:4;')}\n`,
  };

  test('loads from a folder or an archive', async () => {
    const [folder, tar] = [join(captureFolder, 'set'), pack()];
    mkdirSync(folder);
    for (const [name, text] of Object.entries(SET)) {
      writeFileSync(join(folder, name), text);
      tar.entry({ name }, text);
    }
    tar.finalize();
    for (const path of [folder, writeCapture(gzipSync(await buffer(tar as never)))]) {
      const { rules, unusable, warnings } = await readRuleFiles([path]);
      expect(rules.map(({ signature }) => signature)).toContain(
        'alert tcp $HOME_NET any -> any 99 (metadata:dialect suricata; content:"A"; fast_pattern:only; sid:3;)',
      );
      expect([rules.length, unusable.map(({ sid }) => sid).sort(), warnings]).toEqual([2, [2, 4], []]);
      expect(causesOf(unusable)).toContain('asn1 (1)');
    }
  });

  test('a file of comments stops nothing, and a foreign file alone is refused', async () => {
    const [off, web, readme] = (['off.rules', 'web.rules', 'README'] as const).map((name) =>
      writeCapture(gzipSync(SET[name]), name),
    );
    expect((await readRuleFiles([off, web])).rules).toHaveLength(1);
    expect((await readRuleFiles([off])).warnings).toEqual([expect.stringContaining('commented out')]);
    await expect(readRuleFiles([writeCapture('Rules of the month.\n', 'README')])).rejects.toThrow(
      /^README: this is no rule/,
    );
    expect((await readRuleFiles([readme, web])).rules).toHaveLength(1);
  });
});
