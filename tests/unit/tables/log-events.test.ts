import { expect, test } from 'vitest';
import { eventsIn, jsonLines, readText } from '../../support/tables';

type Case = [name: string, records: object[], events: object[]];

async function expectEvents(records, events) {
  expect(eventsIn(await readText(jsonLines(...records)))).toEqual(
    events.map((event) => ({ ...event, flow: 0 })),
  );
}

// The fields are those of Suricata's "Eve JSON Format".
const ENDS = {
  flow_id: 7,
  proto: 'TCP',
  src_ip: '10.0.0.1',
  src_port: 40000,
  dest_ip: '10.0.0.2',
  dest_port: 88,
};
const UNNAMED = { cname: '<empty>', realm: '<empty>', sname: '<empty>', encryption: '<none>' };
const SVCCTL = '367abb81-9844-35f1-ad32-98f038001003';

test.each<Case>([
  [
    'tls',
    [
      {
        sni: 'A.example',
        version: 'TLS 1.2',
        subject: 'CN=a',
        issuerdn: 'CN=b',
        fingerprint: '0a:1b:2c',
        notbefore: '1970-01-02T00:00:00',
        ja3: { hash: 'c0' },
        server_alpns: ['h2'],
        subjectaltname: ['a.example', 'b.example'],
      },
    ],
    [
      {
        kind: 'tls',
        protocol: 'tls',
        server_name: 'a.example',
        version: '1.2',
        subject: 'CN=a',
        issuer: 'CN=b',
        sha1: '0a1b2c',
        not_before: 86400,
        ja3: 'c0',
        alpn: 'h2',
        names: 'a.example b.example',
      },
    ],
  ],
  [
    'quic',
    [{ version: '1', sni: 'a.example', ja3: { hash: 'c0' } }, { version: '1' }],
    [{ kind: 'tls', protocol: 'quic', version: '1.3', server_name: 'a.example', ja3: 'c0' }],
  ],
  [
    'krb5',
    [
      { ...UNNAMED, msg_type: 'KRB_AS_REQ', cname: 'ann', realm: 'CORP', sname: 'krbtgt/CORP' },
      {
        ...UNNAMED,
        msg_type: 'KRB_ERROR',
        failed_request: 'KRB_AS_REQ',
        error_code: 'KDC_ERR_PREAUTH_FAILED',
      },
      {
        msg_type: 'KRB_TGS_REP',
        cname: 'ann',
        realm: 'CORP',
        sname: 'sql/db',
        encryption: 'aes256-cts-hmac-sha1-96',
        ticket_encryption: 'rc4-hmac',
      },
    ],
    [
      { request: 'AS', service: 'krbtgt/CORP', result: 'failure', error: 'KDC_ERR_PREAUTH_FAILED' },
      { request: 'TGS', service: 'sql/db', result: 'success', cipher: 'rc4-hmac' },
    ].map((facts) => ({ kind: 'login', protocol: 'kerberos', account: 'ann', domain: 'CORP', ...facts })),
  ],
  [
    'ssh',
    [
      {
        client: { proto_version: '2.0', software_version: 'Go' },
        server: { proto_version: '2.0', software_version: 'OpenSSH_9.6' },
      },
    ],
    [
      {
        kind: 'login',
        protocol: 'ssh',
        client_software: 'SSH-2.0-Go',
        server_software: 'SSH-2.0-OpenSSH_9.6',
      },
    ],
  ],
  [
    'rdp',
    [
      { event_type: 'initial_request', cookie: 'ann' },
      { event_type: 'initial_response' },
      { event_type: 'connect_request', client: { client_name: 'PC5', build: 'Windows 7' } },
    ],
    [{ kind: 'login', protocol: 'rdp', account: 'ann', workstation: 'PC5', client_software: 'Windows 7' }],
  ],
  [
    'ftp',
    [
      { command: 'USER', command_data: 'ann', completion_code: ['331'] },
      { command: 'PASS', command_data: 'secret', completion_code: ['530'] },
      { command: 'USER', command_data: 'bob', completion_code: ['331'] },
      { command: 'PASS', command_data: 'secret', completion_code: ['230'] },
    ],
    [
      { kind: 'login', protocol: 'ftp', account: 'ann', result: 'failure' },
      { kind: 'login', protocol: 'ftp', account: 'bob', result: 'success' },
    ],
  ],
  [
    'smtp',
    [
      { helo: 'pc5', mail_from: '<a@x.example>', rcpt_to: ['<b@y.example>', '<c@y.example>'] },
      { helo: 'pc5' },
    ],
    [{ kind: 'mail', greeting: 'pc5', sender: 'a@x.example', recipients: 'b@y.example c@y.example' }],
  ],
  [
    'smb',
    [
      {
        command: 'SMB2_COMMAND_SESSION_SETUP',
        status: 'STATUS_LOGON_FAILURE',
        ntlmssp: { user: 'ann', domain: 'CORP', host: 'PC5' },
      },
      {
        command: 'SMB2_COMMAND_SESSION_SETUP',
        status: 'STATUS_SUCCESS',
        kerberos: { realm: 'CORP', snames: ['cifs', 'fs'] },
      },
      {
        command: 'SMB2_COMMAND_CREATE',
        status: 'STATUS_SUCCESS',
        filename: 'a.txt',
        access: 'delete on close',
      },
    ],
    [
      {
        kind: 'login',
        protocol: 'ntlm',
        account: 'ann',
        domain: 'CORP',
        workstation: 'PC5',
        result: 'failure',
        error: 'LOGON_FAILURE',
      },
      {
        kind: 'login',
        protocol: 'kerberos',
        request: 'AP',
        domain: 'CORP',
        service: 'cifs/fs',
        result: 'success',
      },
      { kind: 'smb', action: 'delete', path: 'a.txt', status: 'SUCCESS' },
    ],
  ],
  [
    'dcerpc',
    [
      { request: 'BIND', interfaces: [{ uuid: SVCCTL, ack_result: 0 }] },
      { request: 'REQUEST', req: { opnum: 12 } },
    ],
    [{ kind: 'rpc', interface: SVCCTL, interface_name: 'svcctl', opnum: 12, operation: 'CreateServiceW' }],
  ],
  [
    'modbus',
    [
      {
        request: { unit_id: 0, function_raw: 5, write: { address: 0 } },
        response: { function_raw: 133, exception: { raw: 1, code: 'IllegalFunction' } },
      },
    ],
    [
      {
        kind: 'industrial',
        protocol: 'modbus',
        function: 5,
        function_name: 'WRITE_SINGLE_COIL',
        changes: true,
        target: 'unit 0, address 0',
        error: 'ILLEGAL_FUNCTION',
      },
    ],
  ],
  [
    'dhcp',
    [
      {
        type: 'reply',
        dhcp_type: 'ack',
        client_mac: '02:00:00:00:00:05',
        assigned_ip: '10.0.0.5',
        routers: ['10.0.0.254'],
        dns_servers: ['10.0.0.53'],
      },
    ],
    [
      {
        kind: 'link',
        protocol: 'dhcp',
        action: 'ack',
        mac: '02:00:00:00:00:05',
        address: '10.0.0.5',
        target: '10.0.0.1',
        gateway: '10.0.0.254',
        resolver: '10.0.0.53',
      },
    ],
  ],
])("Suricata's %s", (type, records, events) =>
  expectEvents(
    records.map((facts, at) => ({
      timestamp: `2024-03-10T10:05:0${at}Z`,
      ...ENDS,
      event_type: type,
      [type]: facts,
    })),
    events,
  ),
);

// The fields are those of the records in Zeek's base scripts. No record names its log.
const ID = {
  uid: 'C1',
  'id.orig_h': '10.0.0.1',
  'id.orig_p': 40000,
  'id.resp_h': '10.0.0.2',
  'id.resp_p': 389,
};

test.each<Case>([
  [
    'quic',
    [
      {
        version: '1',
        client_initial_dcid: 'aa',
        server_scid: 'bb',
        server_name: 'a.example',
        client_protocol: 'h3',
        history: 'ISi',
      },
    ],
    [{ kind: 'tls', protocol: 'quic', version: '1.3', server_name: 'a.example', alpn: 'h3' }],
  ],
  [
    'ssh',
    [
      {
        version: 2,
        auth_success: false,
        auth_attempts: 3,
        client: 'SSH-2.0-Go',
        server: 'SSH-2.0-OpenSSH_9.6',
      },
    ],
    [
      {
        kind: 'login',
        protocol: 'ssh',
        client_software: 'SSH-2.0-Go',
        server_software: 'SSH-2.0-OpenSSH_9.6',
        result: 'failure',
      },
    ],
  ],
  [
    'rdp',
    [
      {
        cookie: 'CORP\\ann  ',
        result: 'Success',
        security_protocol: 'RDP',
        client_build: 'RDP 8.1',
        client_name: 'PC5',
      },
    ],
    [
      {
        kind: 'login',
        protocol: 'rdp',
        account: 'ann',
        domain: 'CORP',
        workstation: 'PC5',
        client_software: 'RDP 8.1',
      },
    ],
  ],
  [
    'ldap',
    [
      {
        message_id: 1,
        opcode: 'bind simple',
        result: 'invalid credentials',
        object: 'ann@corp',
        argument: 'secret',
      },
      { message_id: 2, opcode: 'bind SASL', result: 'SASL bind in progress', argument: 'GSS-SPNEGO' },
      { message_id: 3, opcode: 'bind SASL', result: 'success', argument: 'GSS-SPNEGO' },
      { message_id: 4, opcode: 'unbind' },
    ],
    [
      {
        kind: 'login',
        protocol: 'ldap',
        account: 'ann',
        domain: 'corp',
        request: 'simple',
        result: 'failure',
        error: 'invalid credentials',
      },
      { kind: 'login', protocol: 'ldap', request: 'GSS-SPNEGO', result: 'success' },
    ],
  ],
  [
    'dnp3',
    [
      { fc_request: 'COLD_RESTART', fc_reply: 'RESPONSE', iin: 0 },
      { fc_reply: 'UNSOLICITED_RESPONSE', iin: 0 },
    ],
    [{ kind: 'industrial', protocol: 'dnp3', function: 13, function_name: 'COLD_RESTART', changes: true }],
  ],
])("Zeek's %s", (_, records, events) =>
  expectEvents(
    records.map((facts, at) => ({ ts: 1710065100 + at, ...ID, ...facts })),
    events,
  ),
);
