import { beforeAll, describe, expect, test } from 'vitest';
import { Pseudonyms } from '@engine/features/report/redact/pseudonyms';
import { NO_CASEWORK } from '@shared/case/casework';
import { dnsMessages, readCapture, tcpSession, udpExchange } from '../../support/captures';
import { between, onLink, trafficWith } from '../../support/happenings';
import { analysisWith, note, reportOf } from './fixtures';

const [PC, SERVER, OUTSIDE] = ['10.0.0.5', '10.0.0.80', '203.0.113.9'];
const request = (target, headers = '', host = 'api.example') =>
  `GET ${target} HTTP/1.1\r\nHost: ${host}\r\n${headers}\r\n`;

describe('masking', () => {
  const SECRETS = ['k3y', 's1d', 'sess10n', 'jwt.x.y', 'amz51g', 'nested-pw', 'api-k3y', 'glpat', 'hunter22'];
  let analysis;
  beforeAll(async () => {
    const target =
      '/v1/items?key=k3y&sid=s1d&PHPSESSID=sess10n&jwt=jwt.x.y&X-Amz-Signature=amz51g&next=%2F%3Fpassword%3Dnested-pw';
    const ftp = (time, user, password, reply) =>
      tcpSession(
        { src: PC, dst: SERVER, sport: 2000 + time, dport: 21, time },
        `USER ${user}\r\n`,
        '331 go\r\n',
        `PASS ${password}\r\n`,
        reply,
      );
    const traffic = await readCapture([
      ...tcpSession(
        { src: PC, dst: OUTSIDE, dport: 80 },
        request(target, 'Api-Key: api-k3y\r\nPRIVATE-TOKEN: glpat\r\n'),
      ),
      ...ftp(1, 'admin', 'rebuilt', '530 no\r\n'),
      ...ftp(2, 'admin', 'admin', '530 no\r\n'),
      ...ftp(3, 'admin', 'hunter22', '230 in\r\n'),
    ]);
    const careless = {
      title: `It asked for ${target}`,
      filter: `url = "${target}"`,
      subject: PC,
      severity: 'high',
    };
    analysis = analysisWith(traffic, { a: { flows: [0], ...careless }, b: { flows: [1, 2, 3] } });
  });

  test('leaves no captured value in any format, even if a detector quotes carelessly', async () => {
    const { everything } = await reportOf(analysis);
    expect(SECRETS.filter((secret) => everything.includes(secret))).toEqual([]);
    expect(everything).toContain('GET http://api.example/v1/items?key=[masked]&sid=[masked]');
    const open = await reportOf(analysis, {}, { maskPasswords: false });
    expect(SECRETS.filter((secret) => open.everything.includes(secret))).toContain('api-k3y');
  });

  test('gives no hash of a form, from which its password could be guessed', async () => {
    const form = 'POST /login HTTP/1.1\r\nHost: a.example\r\nContent-Length: 13\r\n\r\nu=ann&p=tiger';
    const traffic = await readCapture(tcpSession({ src: PC, dst: OUTSIDE, dport: 80 }, form));
    const { report } = await reportOf(analysisWith(traffic, { a: { flows: [0], severity: 'high' } }));
    expect(traffic.events.file.count).toBe(1);
    expect(JSON.stringify([report.incidents, report.indicators])).not.toMatch(/[\da-f]{64}|tiger/);
  });

  test.each([
    ['The LOGIN as admin succeeded at 03:23, so the server must be rebuilt'],
    ['PASS commands and password=whatever, see https://wiki.example/page?id=7'],
    ['It took hunter22, not hunter222.', 'It took [masked], not hunter222.'],
    ['Revoke api-k3y and nested-pw', 'Revoke [masked] and [masked]'],
    ['The first password was rebuilt.', 'The first password was [masked].'],
  ])('keeps the note “%s” whole, but for what the capture holds', async (text, expected = text) => {
    const { report, redactions } = await reportOf(analysis, {
      annotations: [note('finding', 'b', { note: text })],
    });
    expect(report.findings[1].note).toBe(expected);
    expect(redactions.maskedTexts).toBe(Number(expected !== text));
  });
});

describe('pseudonyms', () => {
  let source;
  beforeAll(async () => {
    const ask = (time, name, address?, dport = 53, dst = '10.0.0.53') =>
      udpExchange({ src: PC, dst, sport: 3000 + time, dport, time }, ...dnsMessages(name, address));
    const traffic = await readCapture([
      ...ask(1, 'pascal.eyrie.example.mil', '10.0.0.50'),
      ...ask(2, 'wiki.office.acme.com', '10.0.0.51'),
      ...ask(3, 'server.acme.com', '10.0.0.52'),
      ...ask(4, 'BRWC0CB383D1F42', undefined, 5355, '224.0.0.252'),
      ...ask(5, 'upload.wikimedia.org', '198.51.100.7'),
      ...ask(6, 'upload.wikimedia.org.lab.campus.edu'),
      ...tcpSession(
        { src: PC, dst: SERVER, dport: 3128, time: 7 },
        request('http://news.org/', '', 'news.org'),
      ),
    ]);
    source = analysisWith(traffic);
  });

  test.each([
    ['Pascal was broken into, and pascal.eyrie.example.mil too', 'name-1 was broken into, and name-1 too'],
    ['brwc0cb383d1f42 and BRWC0CB383D1F42_scan.pdf', 'name-1 and name-1_scan.pdf'],
    ['upload.wikimedia.org.lab.campus.edu, not upload.wikimedia.org', 'name-1, not upload.wikimedia.org'],
    [
      'name contains "wiki.office" or name contains "ffice.ac"',
      'name contains "name-1" or name contains "name-2"',
    ],
    [
      'wiki.office.acme.com.cdn.example and pascal.evil.example',
      'name-1.cdn.example and name-2.evil.example',
    ],
    ['The server must be rebuilt: server.acme.com', 'The server must be rebuilt: name-1'],
    ['10.0.0.52 (server) is a server', 'host-1 (name-1) is a server'],
    ['GET 192.0.2.1/gate, in 192.0.2.0/24.', 'GET 192.0.2.1/[withheld], in 192.0.2.0/24.'],
    ['It asked the proxy for news.org', 'It asked the proxy for news.org'],
    [
      'It got http://evil.example/a/b.exe and /c.exe.',
      'It got http://evil.example/[withheld] and [withheld].',
    ],
    ['http.uri in {"/a", "b"} and dport = 80', 'http.uri in [withheld] and dport = 80'],
  ])('%s', (text, expected) => expect(new Pseudonyms(source).apply(text)).toBe(expected));

  test('list what they replaced and what is doubtful, and follow the analyst’s choices', async () => {
    const summary =
      'The server of Acme is down, says Ann Lee on pascal. See http://pascal/hr and http://x.org/y.';
    const first = await reportOf(source, { summary }, { pseudonymise: true });
    expect(first.redactions.replacements).toContainEqual({
      pseudonym: 'name-1',
      original: 'pascal.eyrie.example.mil',
    });
    expect(first.redactions.doubts.map(({ word }) => word)).toEqual([
      'http://x.org/y',
      'server',
      'acme',
      'Ann Lee',
    ]);
    const words = { acme: true, 'ann lee': true, 'http://x.org/y': true, 'pascal.eyrie.example.mil': false };
    expect((await reportOf(source, { summary }, { pseudonymise: true, words })).report.summary).toBe(
      'The server of word-2 is down, says word-1 on pascal. See http://pascal/hr and http://x.org/[withheld].',
    );
  });

  test('cover what events tell of accounts, machines, shares and mail', async () => {
    const traffic = trafficWith([
      onLink(0, {
        protocol: 'dhcp',
        action: 'ack',
        address: PC,
        mac: '02:00:00:aa:bb:cc',
        host_name: 'DESKTOP-9X',
      }),
      between(
        PC,
        SERVER,
        1,
        'login',
        {
          protocol: 'kerberos',
          request: 'AS',
          account: 'rwalters',
          domain: 'COOLCORP.NET',
          result: 'success',
        },
        88,
      ),
      between(PC, SERVER, 2, 'smb', { action: 'write', share: '\\\\FILER\\payroll', path: 'bonuses.xlsx' }),
      between(
        PC,
        OUTSIDE,
        3,
        'mail',
        { sender: 'r.w@coolcorp.net', recipients: 'drop@evil.example', subject: 'Loot of today' },
        25,
      ),
      between(PC, OUTSIDE, 4, 'http', { method: 'GET', host: 'evil.example', uri: '/gate/victim7' }, 80),
    ]);
    const analysis = analysisWith(traffic, { a: { flows: [0, 1, 2, 3], subject: PC, severity: 'high' } });
    const work = { summary: 'RWalters of COOLCORP uses desktop-9x.' };
    const told = /rwalters|coolcorp|desktop-9x|aa:bb:cc|filer|payroll|bonuses|r\.w@|Loot|victim7/gi;
    const plain = (await reportOf(analysis, work)).everything.toLowerCase();
    expect(new Set(plain.match(told)).size).toBe(10);
    const { everything, report } = await reportOf(analysis, work, { pseudonymise: true });
    expect(everything.match(told)).toBeNull();
    expect(report.hosts[0]).toMatchObject({ mac: 'mac-1', users: ['user-1'] });
  });

  test('withhold what a pinned finding quotes, also across lines, and the content in its filter', async () => {
    const svg =
      '<svg><text>It wrote “Layoffs of</text><text>the third</text><text>quarter” twice</text></svg>';
    const pins = [
      { id: '1', view: 'Finding', caption: '', filter: 'smb.new_path = "Layoffs" and dns.type = "A"', svg },
    ];
    const [pin] = (await reportOf(source, { pins }, { pseudonymise: true })).report.pins;
    expect(pin.svg.replace(/<[^>]*>/g, '')).toBe('It wrote [withheld][withheld][withheld] twice');
    expect(pin.filter).toBe('smb.new_path = [withheld] and dns.type = "A"');
  });

  test('take a long note and thousands of home networks', async () => {
    const home = Array.from({ length: 5000 }, (_, at) => `100.${at >> 8}.${at & 255}.0/24`);
    const analysis = analysisWith(source.traffic, {}, home);
    const summary = Array.from(
      { length: 4000 },
      (_, at) => `100.${at >> 8}.${at & 255}.9 to 8.8.${at & 255}.8`,
    ).join(' ');
    const { report } = await reportOf(analysis, { ...NO_CASEWORK, summary }, { pseudonymise: true });
    expect(report.summary).toMatch(/^host-1 to 8\.8\.0\.8 .* host-4000 to 8\.8\.159\.8$/);
  });
});
