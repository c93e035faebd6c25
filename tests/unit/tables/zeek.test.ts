import { describe, expect, test } from 'vitest';
import { addressText } from '@engine/traffic/address-book';
import { textAt } from '@engine/traffic/text-dictionary';
import { analysisOver } from '../../support/analysis';
import {
  clientHello,
  dnsMessages,
  readCapture,
  tcpSession,
  tlsRecord,
  udpExchange,
} from '../../support/captures';
import { eventsIn, flowLines, jsonLines, lines, readText } from '../../support/tables';

const PC = '10.0.0.5';
const id = (uid, ts, dst, dport) => ({
  ts,
  uid,
  'id.orig_h': PC,
  'id.orig_p': 40000,
  'id.resp_h': dst,
  'id.resp_p': dport,
});
const conn = (ends, proto, service, more = {}) => ({
  ...ends,
  proto,
  service,
  duration: 1,
  conn_state: 'SF',
  orig_pkts: 5,
  orig_ip_bytes: 500,
  resp_pkts: 4,
  resp_ip_bytes: 900,
  ...more,
});

/** A log as Zeek writes it by default. */
function tsv(path, records) {
  const names = [...new Set(records.flatMap(Object.keys))] as string[];
  const cell = (value) =>
    Array.isArray(value)
      ? value.map((item) => cell(item).replaceAll(',', '\\x2c')).join()
      : typeof value === 'boolean'
        ? 'FT'[Number(value)]
        : String(value ?? '-').replaceAll('\\', '\\\\');
  const rows = records.map((record) => names.map((name) => cell(record[name])).join('\t'));
  return lines('#separator \\x09', `#path\t${path}`, `#fields\t${names.join('\t')}`, ...rows, '#close\t2024');
}
const namesOf = ({ hostNames, addresses, texts }) =>
  Array.from(
    hostNames.address as Uint32Array,
    (code, at) => `${addressText(addresses, code)} ${textAt(texts, hostNames.name[at])}`,
  ).sort();

describe('the same traffic as a capture and as logs', () => {
  const [asked, missing, web, secure, refused] = [
    id('C1', 1, '10.0.0.53', 53),
    id('C2', 2, '10.0.0.54', 53),
    id('C3', 3, '192.0.2.1', 80),
    id('C4', 4, '192.0.2.2', 443),
    id('C5', 5, '192.0.2.3', 8080),
  ];
  const ends = (record) => ({
    src: PC,
    dst: record['id.resp_h'],
    dport: record['id.resp_p'],
    time: record.ts,
  });
  const request = (uri, more = '') =>
    `GET ${uri} HTTP/1.1\r\nHost: Shop.example:80\r\nUser-Agent: Odd "one\r\n${more}\r\n`;
  const response = (status, body = '') =>
    `HTTP/1.1 ${status} X\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  const capture = readCapture([
    ...udpExchange(ends(asked), ...dnsMessages('shop.example', '192.0.2.1')),
    ...udpExchange(ends(missing), ...dnsMessages('gone.example')),
    ...tcpSession(
      ends(web),
      request('/'),
      response(200),
      request('/get/a.pdf?x=install'),
      response(201, '%PDF-1.4\n%%EOF\n'),
    ),
    ...tcpSession(ends(secure), tlsRecord(clientHello('safe.example'))),
    ...tcpSession(
      ends(refused),
      request('/admin', `Authorization: Basic ${btoa('ann:secret')}\r\n`),
      response(401),
    ),
  ]);
  const http = (record, uri, status, more = {}) => ({
    ...record,
    trans_depth: 1,
    method: 'GET',
    host: 'Shop.example:80',
    uri,
    user_agent: 'Odd "one',
    request_body_len: 0,
    response_body_len: 0,
    status_code: status,
    ...more,
  });
  const LOGS = {
    conn: [
      conn(asked, 'udp', 'dns'),
      conn(missing, 'udp', 'dns'),
      conn(web, 'tcp', 'http'),
      conn(secure, 'tcp', 'ssl'),
      conn(refused, 'tcp', 'http'),
    ],
    dns: [
      { ...asked, proto: 'udp', query: 'shop.example', qtype: 1, rcode: 0, answers: ['192.0.2.1'] },
      { ...missing, proto: 'udp', query: 'gone.example', qtype: 1, rcode: 3 },
    ],
    files: [
      {
        ts: 3.6,
        fuid: 'F1',
        conn_uids: ['C3'],
        source: 'HTTP',
        mime_type: 'application/pdf',
        is_orig: false,
        seen_bytes: 15,
      },
    ],
    http: [
      http(web, '/', 200),
      http({ ...web, ts: 3.5 }, '/get/a.pdf?x=install', 201, {
        resp_fuids: ['F1'],
        resp_mime_types: ['application/pdf'],
        response_body_len: 15,
      }),
      http(refused, '/admin', 401, { username: 'ann' }),
    ],
    ssl: [{ ...secure, server_name: 'safe.example', established: false }],
    weird: [{ ...web, name: 'odd', notice: false }],
  };
  const logs = Object.entries(LOGS);
  const json = logs.map(([, records]) => jsonLines(...records));
  const FILTERS = {
    'service = dns': [0, 1],
    'service = tls': [3],
    'name = shop.example': [0, 2, 4],
    'url contains "install"': [2],
    'status = 401': [4],
    'dns.type = A and dns.rcode = NXDOMAIN': [1],
    'dns.answers contains "192.0.2.1"': [0],
    'http.user_agent contains "odd" and http.status = 201': [2],
    'http.true_type = document and http.response_bytes = 15': [2],
    'file.type = document and file.name = "a.pdf" and file.size = 15 and file.complete and not file.upload': [
      2,
    ],
    'tls.server_name = safe.example and tls.protocol = tls': [3],
    'account = ann and login.result = failure': [4],
    'party = "shop.example" and tcp': [2, 4],
  };

  test.each(
    Object.entries({
      TSV: logs.map(([path, records]) => tsv(path, records)),
      'TSV in one file': logs
        .toReversed()
        .map(([path, records]) => tsv(path, records))
        .join(''),
      JSON: json,
      'JSON in one file': json.toReversed().join(''),
      'JSON with underscores': json.map((text) => text.replaceAll('"id.', '"id_')),
      'JSON that names its logs': logs
        .map(([_path, records]) => jsonLines(...records.map((record) => ({ _path, ...record }))))
        .join(''),
    }),
  )('answers alike as %s', async (_, files) => {
    const [logged, captured] = [await readText(files, {}, 400), await capture];
    for (const traffic of [logged, captured]) {
      const { store } = analysisOver(traffic);
      for (const [filter, wanted] of Object.entries(FILTERS))
        expect([filter, ...(await store.select(filter))]).toEqual([filter, ...wanted]);
    }
    const told = ({ flows, texts }) => [
      ...['service', 'name', 'url'].map((name) =>
        Array.from(flows[name] as Uint32Array, (code) => textAt(texts, code)),
      ),
      ...['reply', 'logins', 'failedLogins'].map((name) => [...flows[name]]),
    ];
    expect(told(logged)).toEqual(told(captured));
    expect(namesOf(logged)).toEqual(namesOf(captured));
  });
});

test('without a conn.log, connections have unknown sizes and have not failed', async () => {
  const ends = id('C1', 10, '10.0.0.53', 53);
  const traffic = await readText(
    tsv('dns', [
      { ...ends, proto: 'udp', query: 'a.example', qtype: 16, rcode: 0, answers: ['TXT 3 a,b'] },
      { ...ends, ts: 14, proto: 'udp', query: 'b.example', qtype: 16 },
      { ...id('C2', 20, '10.0.0.54', 53), proto: 'udp', query: 'c.example', qtype: 1 },
    ]),
  );
  expect(flowLines(traffic)).toEqual([
    'udp 10.0.0.5:40000 > 10.0.0.53:53 SF 1/1 ? dns a.example',
    'udp 10.0.0.5:40000 > 10.0.0.54:53 1/0 ? dns c.example',
  ]);
  expect(eventsIn(traffic)[0]).toMatchObject({ type: 'TXT', answers: 'a,b' });
  expect([traffic.flows.duration[0], traffic.provides.sizes]).toEqual([4, false]);
  expect([...(await analysisOver(traffic).store.select('failed or bytes = 0'))]).toEqual([]);
});

test('snapshots of an open connection, and a row in two files, are one flow', async () => {
  const long = (duration, packets) =>
    conn(id('C1', 10, '192.0.2.1', 22), 'tcp', 'ssh', { duration, orig_pkts: packets });
  const other = conn(id('C1', 10, '192.0.2.2', 22), 'tcp', 'ssh');
  const traffic = await readText([
    tsv('open_conn', [long(3600, 10), long(7200, 20), other]),
    tsv('conn', [long(8000, 30), other]),
  ]);
  expect(flowLines(traffic).sort()).toEqual([
    'tcp 10.0.0.5:40000 > 192.0.2.1:22 SF 30/4 500/900 ssh',
    'tcp 10.0.0.5:40000 > 192.0.2.2:22 SF 5/4 500/900 ssh',
  ]);
  expect([traffic.packetCount, traffic.health.skipped]).toEqual([43, { duplicate: 1 }]);
});

test.each([
  ['gssapi,smb,ntlm', 'smb'],
  ['dce_rpc,krb,gssapi,smb', 'smb'],
  ['ntlm,dce_rpc', 'dce-rpc'],
  ['ssl,smtp', 'smtp'],
  ['ssl,http', 'http'],
  ['krb_tcp', 'kerberos'],
  ['-http,ssl', 'tls'],
  ['quic,ssl', 'quic'],
])('the service %s is %s', async (logged, name) => {
  const { flows, texts } = await readText(tsv('conn', [conn(id('C1', 1, '192.0.2.1', 1), 'tcp', logged)]));
  expect(textAt(texts, flows.service[0])).toBe(name);
});

test('searches of a directory', async () => {
  const search = { message_id: 2, scope: 'tree', base_object: 'DC=corp', result_count: 3, filter: '(cn=*)' };
  const traffic = await readText(tsv('ldap_search', [{ ...id('C1', 1, '10.0.0.9', 389), ...search }]));
  expect(eventsIn(traffic)).toMatchObject([
    { kind: 'ldap', base: 'DC=corp', scope: 'subtree', filter: '(cn=*)', results: 3 },
  ]);
});

test('certificates, Windows protocols, mail, leases, industrial requests and notices', async () => {
  const at = (ts) => id('C1', ts, '10.0.0.9', 445);
  const traffic = await readText(
    Object.entries({
      conn: [conn(at(1), 'tcp', 'smb')],
      x509: [
        {
          ts: 9,
          fingerprint: 'ab',
          'certificate.subject': 'CN=a',
          'certificate.issuer': 'CN=a',
          'certificate.not_valid_after': 5e9,
          'san.dns': ['a.example', 'b.example'],
        },
      ],
      ssl: [{ ...at(1), version: 'TLSv12', established: true, cert_chain_fps: ['ab', 'cd'] }],
      kerberos: [
        {
          ...at(1),
          request_type: 'AS',
          client: 'ann/CORP',
          service: 'krbtgt/CORP',
          success: false,
          error_msg: 'KDC_ERR_PREAUTH_REQUIRED',
        },
      ],
      ntlm: [{ ...at(2), username: 'bob', hostname: 'PC5', domainname: 'CORP', success: true }],
      smb_mapping: [{ ...at(3), path: '\\\\FS\\x64$', share_type: 'DISK' }],
      smb_files: [{ ...at(4), action: 'SMB::FILE_RENAME', name: 'b.txt', prev_name: 'a.txt' }],
      dce_rpc: [{ ...at(5), named_pipe: '\\pipe\\svcctl', endpoint: 'svcctl', operation: 'CreateServiceW' }],
      smtp: [
        {
          ...at(6),
          helo: 'pc5',
          mailfrom: '<a@x.example>',
          rcptto: ['b@y.example', 'c@y.example'],
          subject: 'Hi',
        },
      ],
      files: [
        {
          ...at(7),
          fuid: 'F1',
          source: 'SMTP',
          filename: 'bill.zip',
          mime_type: 'application/zip',
          is_orig: true,
          seen_bytes: 5,
          missing_bytes: 2,
        },
      ],
      ftp: [8, 9].map((ts) => ({
        ...at(ts),
        user: 'eve',
        password: 'secret',
        command: 'RETR',
        reply_code: 226,
      })),
      modbus: [
        { ...at(8), tid: 1, unit: 2, func: 'WRITE_SINGLE_COIL', pdu_type: 'REQ' },
        {
          ...at(8.1),
          tid: 1,
          unit: 2,
          func: 'WRITE_SINGLE_COIL_EXCEPTION',
          pdu_type: 'RESP',
          exception: 'ILLEGAL_FUNCTION',
        },
      ],
      dhcp: [
        {
          ts: 9,
          uids: ['C9'],
          mac: '02:00:00:00:00:05',
          host_name: 'PC5',
          assigned_addr: PC,
          msg_types: ['ACK'],
        },
      ],
      notice: [{ ...at(9), note: 'SSL::Invalid_Server_Cert' }],
    }).map(([path, records]) => tsv(path, records)),
  );
  const share = '\\\\FS\\x64$';
  expect(eventsIn(traffic)).toEqual(
    [
      {
        kind: 'tls',
        protocol: 'tls',
        version: '1.2',
        subject: 'CN=a',
        issuer: 'CN=a',
        names: 'a.example b.example',
        not_after: 5e9,
        self_signed: true,
      },
      {
        kind: 'login',
        protocol: 'kerberos',
        account: 'ann',
        domain: 'CORP',
        request: 'AS',
        service: 'krbtgt/CORP',
        error: 'KDC_ERR_PREAUTH_REQUIRED',
      },
      {
        kind: 'login',
        protocol: 'ntlm',
        account: 'bob',
        domain: 'CORP',
        workstation: 'PC5',
        result: 'success',
      },
      { kind: 'login', protocol: 'ftp', account: 'eve', result: 'success' },
      { kind: 'smb', action: 'connect', share, account: 'bob', status: 'SUCCESS' },
      { kind: 'smb', action: 'rename', share, account: 'bob', path: 'a.txt', new_path: 'b.txt' },
      {
        kind: 'rpc',
        interface: '367abb81-9844-35f1-ad32-98f038001003',
        interface_name: 'svcctl',
        opnum: 12,
        operation: 'CreateServiceW',
        pipe: 'svcctl',
      },
      {
        kind: 'mail',
        greeting: 'pc5',
        sender: 'a@x.example',
        recipients: 'b@y.example c@y.example',
        subject: 'Hi',
        attachments: 'bill.zip',
      },
      {
        kind: 'file',
        protocol: 'smtp',
        name: 'bill.zip',
        type: 'archive',
        mime: 'application/zip',
        size: 5,
        upload: true,
      },
      {
        kind: 'industrial',
        protocol: 'modbus',
        function: 5,
        function_name: 'WRITE_SINGLE_COIL',
        target: 'unit 2',
        changes: true,
        error: 'ILLEGAL_FUNCTION',
      },
    ]
      .map((event): object => ({ ...event, flow: 0 }))
      .concat({
        kind: 'link',
        protocol: 'dhcp',
        action: 'ack',
        address: PC,
        mac: '02:00:00:00:00:05',
        host_name: 'PC5',
      }),
  );
  expect(traffic.alerts[0].minor).toBe(true);
  expect([traffic.flows.count, traffic.alerts[0].signature, namesOf(traffic)]).toEqual([
    1,
    'SSL::Invalid_Server_Cert',
    ['10.0.0.5 pc5'],
  ]);
});

test('logs of no use make one line, and alone a refusal', async () => {
  const ends = id('C1', 1, '192.0.2.1', 123);
  const useless = [
    tsv('loaded_scripts', [{ name: '/zeek/base/init-bare.zeek' }]),
    tsv('ntp', [{ ...ends, version: 4 }]),
    jsonLines({ ...ends, name: 'odd', notice: false }),
    jsonLines({ ts: 1, peer: 'zeek', gaps: 0 }),
  ];
  const traffic = await readText([tsv('conn', [conn(ends, 'udp', 'ntp')]), ...useless], {}, undefined, true);
  expect(traffic.health.warnings).toEqual([
    expect.stringMatching(/^t\d, t\d, t\d and 1 more: left out, as Oddflow has no use/),
  ]);
  await expect(readText(useless[1])).rejects.toThrow(/open conn.log/);
});

test("a few of conn.log's columns are still connections, and another table with its names is not Zeek's", async () => {
  const bare = lines(
    'ts,uid,id.orig_h,id.orig_p,id.resp_h,id.resp_p,proto',
    '1,C1,10.0.0.1,40000,192.0.2.1,443,tcp',
  );
  const renamed = lines(
    'ts,uid,src_ip,dest_ip,dest_port,conn_state,orig_bytes',
    '1,C1,10.0.0.1,192.0.2.1,443,SF,9',
  );
  expect(flowLines(await readText([bare, renamed]))).toEqual([
    'tcp 10.0.0.1:40000 > 192.0.2.1:443 1/0 ?',
    '10.0.0.1 > 192.0.2.1:443 SF 1/0 9/0',
  ]);
});
