import { describe, expect, test } from 'vitest';
import { parseSignature } from '@engine/features/rules/snort/language/parse-rule';
import { readSnortRules } from '@engine/features/rules/snort/language/read-rules';
import { matchedBytes } from '@engine/features/rules/snort/matching/matched-bytes';
import { ACK, ICMP, PSH, SYN, UDP } from '@shared/network/protocols';
import {
  bytesOf,
  framesOf,
  ip,
  readCapture,
  reversed,
  tcp,
  tcpSession,
  u16,
  udpExchange,
} from '../../support/captures';
import { flowsMatching } from '../../support/rules';

const [INSIDE, OTHER, OUTSIDE] = ['10.0.0.5', '10.0.1.9', '198.51.100.7'];
const homeNetworks = ['10.0.0.0/8', 'fd00::/8'];
const web = { src: OUTSIDE, dst: INSIDE, dport: 80 };
const any = (options: string) => `alert ip any any -> any any (${options})`;

async function flowsOf(frames, ...signatures: string[]) {
  return flowsMatching(await readCapture(frames), signatures, { homeNetworks });
}

describe('a header', () => {
  const frames = [
    ...tcpSession({ ...web, time: 0 }, 'GET / HTTP/1.1\r\nHost: a\r\n\r\n', 'HTTP/1.1 200 OK\r\n\r\n'),
    ...framesOf([tcp({ src: OUTSIDE, dst: OTHER, dport: 23 }, SYN)], 1),
    ...udpExchange({ src: INSIDE, dst: OUTSIDE, dport: 5000, time: 2 }, 'ping', 'pong'),
    ...tcpSession({ src: 'fd00::1', dst: '2001:db8::2', dport: 8080, time: 3 }, 'hello'),
    ...framesOf([ip(OUTSIDE, INSIDE, ICMP, [8, 0, 0, 0, 0, 1, 0, 1])], 4),
  ];

  test.each([
    ['alert tcp $EXTERNAL_NET any -> $HOME_NET 23', [1]],
    // The replies of flow 3 come from outside too.
    ['alert tcp $EXTERNAL_NET any -> $HOME_NET any', [0, 1, 3]],
    ['alert tcp $EXTERNAL_NET any -> $HOME_NET any (flow:to_server;)', [0, 1]],
    ['alert tcp $EXTERNAL_NET any -> $HOME_NET any (flow:established, from_client;)', [0]],
    ['alert tcp any any -> any any (flow:to_client;)', [0, 3]],
    ['alert tcp any 23 -> any any', []],
    ['alert tcp any 23 <> any any', [1]],
    ['alert tcp any any -> any $HTTP_PORTS', [0, 3]],
    ['alert tcp any any -> any [:1023,!80]', [1]],
    ['alert ip any any -> any !40000:', [0, 1, 2, 3]],
    ['drop ip any any -> [10.0.0.0/8, ![10.0.0.5, 10.9.9.9]] any', [1]],
    ['alert ip any any -> [[!10.0.0.5], $HOME_NET] any', [1, 3]],
    ['alert ip 2001:db8::/32 any -> any any', [3]],
    ['alert ip !$EXTERNAL_NET any -> any 5000', [2]],
    ['alert icmp any any -> $HOME_NET any', [4]],
    ['alert udp ( sid:1; )', [2]],
    ['alert http ( sid:1; )', [0]],
    ['alert tcp any any -> any any ( service:ssh; )', [1, 3]],
    ['alert tcp any any -> any 23 ( flow:to_server; service:http; )', [0, 1]],
    ['alert http any any -> any 23', []],
    ['alert tcp any any -> any any (flags:S; dsize:0; ttl:>60; seq:0;)', [1]],
    ['alert tcp any any -> any any (flags:+F,12;)', [0, 3]],
    ['alert tcp any any -> any any (flags:*RU;)', []],
    ['alert icmp any any -> any any (itype:8; icode:<1; icmp_id:1; icmp_seq:1;)', [4]],
    ['alert icmp any any -> any any (itype:0;)', []],
  ])('%s', async (rule, flows) => {
    expect(await flowsOf(frames, rule)).toEqual([flows]);
  });
});

describe('contents', () => {
  test.each([
    ['content:"|00 01|ab\\;\\"";', '\0\x01ab;"', true],
    ['content:"ABC";', 'abc', false],
    ['content:"ABC"; nocase;', 'aBc', true],
    ['content:"|C0|", nocase;', '\xe0', false],
    ['content:"é";', 'caf\xc3\xa9', true],
    ['content:"cd"; offset:2; depth:2;', 'abcd', true],
    ['content:"cd"; offset:1; depth:2;', 'abcd', false],
    ['content:"cd", offset 3;', 'abcd', false],
    ['content:"ab"; content:"ef"; distance:2; within:2;', 'abcdef', true],
    ['content:"ab"; content:"ef"; within:3;', 'abcdef', false],
    ['content:"cd"; content:"ab"; distance:0;', 'abcd', false],
    ['content:"cd"; content:"ab"; distance:-4;', 'abcd', true],
    ['content:"cd"; content:"ab";', 'abcd', true],
    ['content:"a"; content:"b", within 1;', 'a.a.ab', true],
    ['content:"GET"; content:!"Host";', 'GET / Host', false],
    ['content:"GET"; content:!"Host"; within:5;', 'GET / Host', true],
    ['content:!"x";', 'abc', true],
    ['content:"bc"; content:!"x"; distance:0;', 'abc', true],
    ['content:"ABC"; fast_pattern:only;', 'abc', true],
    ['content:"ABC"; fast_pattern:only; metadata:dialect suricata;', 'abc', false],
    ['content:"b"; pkt_data; content:"a"; within:1;', 'ab', true],
    ['content:"ab"; startswith; content:"b"; endswith;', 'abab', true],
    ['content:"b"; startswith;', 'ab', false],
    ['content:"a"; endswith;', 'ab', false],
    ['content:"c"; isdataat:4,relative;', 'abcdefgh', true],
    ['content:"c"; isdataat:5,relative;', 'abcdefgh', false],
    ['content:"c"; isdataat:5,relative; metadata:dialect suricata;', 'abcdefgh', true],
    ['content:"c"; isdataat:!1,relative; metadata:dialect suricata;', 'abcd', false],
    ['isdataat:!3;', 'abc', true],
    ['byte_test:2,=,0x0102,1;', '\0\x01\x02', true],
    ['byte_test:2,>,0x0200,1,little;', '\0\x01\x02', true],
    ['byte_test:2,<,9,2;', '\0\0\0', false],
    ['byte_test:1,!&,0x80,0;', '\x7f', true],
    ['byte_test:1,=,5,0,bitmask 0x70;', '\xd3', true],
    ['content:"n="; byte_test:4,>,254,0,relative,string,hex;', 'n=1;n=ff', true],
    ['byte_jump:1,0; content:"x"; within:1;', '\x02..x', true],
    ['byte_jump:1,0,align; content:"x"; within:1;', '\x02....x', true],
    ['byte_jump:1,0,multiplier 2,from_beginning,post_offset -1; content:"x"; within:1;', '\x02..x', true],
    ['byte_jump:1,0;', '\x09..', false],
    ['byte_extract:1,0,n; content:"x"; distance:n; within:1;', '\x02..x', true],
    ['byte_extract:1,0,n; byte_test:1,=,n,1;', '\x02\x03', false],
    ['dsize:3<>5;', 'abc', true],
    ['dsize:3<>5; metadata:dialect snort3;', 'abc', false],
    ['dsize:>2; content:"a"; depth:1;', 'ab', false],
    ['pcre:"/^a\\x2e\\xe9$/i";', 'A.\xe9\n', true],
    ['pcre:"/^a$/E";', 'a\n', false],
    ['pcre:"/a b # why/x";', 'ab', true],
    ['pcre:"/b/A";', 'ab', false],
    ['pcre:!"/b/";', 'ab', false],
    ['pcre:"/^x|b/";', 'ab', true],
    ['content:"="; pcre:"/^\\d+;/R";', 'a=b=12;', true],
    ['pcre:"/a+/"; content:"b"; within:1;', 'a.aab', true],
    ['pcre:"/^x{1200}y/";', `${'x'.repeat(1200)}y`, true],
    ['pcre:"/^x{1201,}/";', `${'x'.repeat(1200)}y`, false],
    ['pcre:"/^(a+)+$/";', `${'a'.repeat(1000)}!`, false],
  ])('%s in %j: %s', async (options, payload, matches) => {
    expect(await flowsOf(udpExchange(web, payload), any(options))).toEqual([matches ? [0] : []]);
  });

  test('belong to the side that sent them', async () => {
    const rules = ['to_server', 'to_client'].flatMap((way) =>
      ['ask', 'tell'].map((word) => any(`flow:${way}; content:"${word}";`)),
    );
    expect(
      await flowsOf(tcpSession(web, 'ask', 'tell'), ...rules, any('content:"ask"; content:"tell";')),
    ).toEqual([[0], [], [], [0], []]);
  });

  test('may straddle segments, also reordered ones, but not turns', async () => {
    const segments = [
      [1, 'cat /e'],
      [12, 'sswd'],
      [7, 'tc/pa'],
    ] as const;
    const packets = [
      tcp(web, SYN),
      tcp(reversed(web), SYN | ACK),
      ...segments.map(([at, text]) => tcp(web, PSH | ACK, at, text)),
    ];
    const frames = [
      ...framesOf(packets),
      ...tcpSession({ ...web, sport: 2, time: 1 }, '/etc/', 'ok', 'passwd'),
    ];
    const signature = any('content:"cat"; depth:3; content:"/etc/passwd"; distance:1;');
    expect(await flowsOf(frames, signature, any('content:"/etc/passwd";'))).toEqual([[0], [0]]);
    expect(matchedBytes({ traffic: await readCapture(frames), homeNetworks, signature, flow: 0 })).toEqual({
      frame: 3,
      fromResponder: false,
      bytes: new Uint8Array(bytesOf('cat /etc/passwd')),
      marks: [
        { start: 0, end: 3 },
        { start: 4, end: 15 },
      ],
    });
  });

  test('may straddle IP fragments', async () => {
    const datagram = bytesOf(u16(4000), u16(5000), u16(24), [0, 0], 'some secret word');
    const parts = [
      ip(OUTSIDE, INSIDE, UDP, datagram.subarray(0, 16), { id: 7, fragment: 0x2000 }),
      ip(OUTSIDE, INSIDE, UDP, datagram.subarray(16), { id: 7, fragment: 2 }),
    ];
    expect(await flowsOf(framesOf(parts), any('content:"secret"; offset:5; depth:6;'))).toEqual([[0]]);
  });
});

test.each([
  [any('content:"a"; asn1:x; byte_math:y;'), 'It needs asn1, byte_math,'],
  [any('content:"a", http_uri;'), 'modifier "http_uri"'],
  [any('pcre:"/(a);\\1/";'), 'a back reference in pcre'],
  [any('pcre:"/a(?!b)/";'), 'lookaround in pcre'],
  [any('pcre:"/(a{900}){900}/";'), 'very long count'],
  [any('pcre:"/(a/";'), 'never closed'],
  [any('dns.query; content:"a"; http.uri; content:"b";'), 'unlike buffers'],
  [any('byte_test:2,=,1,0,dce;'), 'byte_test with dce'],
  [any('flow:not_established;'), 'flow:not_established'],
  [any('gid:3; sid:1;'), 'gid:3'],
  [any('content:"a"; within:length;'), 'within is not a number'],
  [any('content:"abc"; depth:2;'), 'longer than'],
  [any('content:"a"; depth:2; distance:1;'), 'mixes'],
  [any('content:"|4|";'), 'not bytes in hex'],
  [any('msg:"a" content:"b";'), 'semicolon'],
  [any('sid:1 dsize:0;'), 'semicolon'],
  [any('nocase;'), 'follows no content'],
  ['alert ip any any -> any any (content:"a";', 'never closed'],
  ['alert ip any any -> any any (sid:1;) (content:"a";)', 'Text follows'],
  ['alert ( gid:119; sid:1; )', 'built into Snort'],
  ['pass tcp any any -> any any', 'pass rule'],
  ['alert tcp $OURS any -> any any', '"$OURS" is not defined'],
  ['alert tcp !any any -> any any', '!any'],
  ['alert tcp any 70000 -> any any', 'no port'],
  ['alert tcp any any <- any any', 'Expected ->'],
])('refuses %s', (rule, reason) => {
  expect(() => parseSignature(rule)).toThrow(reason);
});

test('reads files of both versions, with their variables', () => {
  const text = String.raw`# alert tcp any any -> any any (msg:"off"; sid:1;)
alert tcp $EXTERNAL_NET any -> $WEB $HTTP_PORTS (msg:"Two \"lines\""; \
    content:"$WEB */*"; threshold:type limit, track by_src, count 1, seconds 60; sid:2;)
/* alert udp any any -> any any
   (sid:3;) */
alert http
(
  msg:"Snort 3";  # why
  # content:"no";
  content:"a", nocase; sid:4
)
alert tcp any any -> any any (msg:"Regular"; asn1:x; sid:5;)
alert tcp $LOOP any -> any any (sid:6;)
include more.rules
alert tcp any any -> any 8`;
  const variables = 'ipvar HOME_NET [10.0.0.0/8]\r\nipvar WEB $HOME_NET # ours\r\nvar LOOP [$LOOP]';
  const { rules, unusable, assumed } = readSnortRules([
    { name: 'a.rules', text },
    { name: 'snort.conf', text: variables },
  ]);
  expect(rules.map(({ name }) => name)).toEqual(['Two "lines"', 'Snort 3']);
  expect(rules[0].signature).toMatch(
    /^alert tcp !\[10.0.0.0\/8\] any -> \[10.0.0.0\/8\] \$HTTP_PORTS \(.*content:"\$WEB \*\/\*"/,
  );
  expect(parseSignature(rules[1].signature!).chains[0].steps).toMatchObject([{ text: 'a', nocase: true }]);
  expect(unusable).toMatchObject([
    { file: 'a.rules', line: 12, sid: 5, name: 'Regular', reason: expect.stringContaining('asn1') },
    { line: 13, reason: '$LOOP is defined by itself.' },
    { line: 14, name: 'include more.rules' },
    { line: 15, reason: expect.stringContaining('cut short') },
  ]);
  expect(Object.keys(assumed)).toEqual(['$EXTERNAL_NET', '$HTTP_PORTS']);
});

test('refuses variables that multiply without bound', () => {
  const text = Array.from({ length: 12 }, (_, at) => `var V${at + 1} [${Array(20).fill(`$V${at}`)}]`).join(
    '\n',
  );
  const { unusable } = readSnortRules([{ name: 'a', text: `${text}\nalert ip $V12 any -> any any` }]);
  expect(unusable).toMatchObject([{ reason: expect.stringContaining('too long') }]);
});
