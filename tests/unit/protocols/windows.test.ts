import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { cutTo, decodeDatagrams, decodeStream, inSegments } from '../../support/conversation';
import {
  CONTENT,
  KERBEROS_TCP,
  KERBEROS_UDP,
  LDAP,
  RPC,
  RPC_UDP,
  SMB1,
  SMB2,
} from '../../support/protocol-samples/windows';

const NTLM = {
  protocol: 'ntlm',
  request: 'NTLMv2',
  account: 'ada',
  domain: 'CORP',
  workstation: 'DESK-7',
  server_name: 'files.corp.example',
  client_software: 'Windows 10.0 build 19041',
};

describe('Kerberos', () => {
  test.each([
    ['UDP', () => decodeDatagrams(KERBEROS_UDP)],
    ['TCP', () => decodeStream(inSegments(7, KERBEROS_TCP))],
  ])('over %s, a request for proof is no failure', (_, decode) => {
    expect(decode().of('login')).toMatchObject([
      { request: 'AS', account: 'ada', unproved: true, result: undefined, error: 'KDC_ERR_PREAUTH_REQUIRED' },
      { workstation: 'DESK-7', unproved: false, result: 'failure', error: 'KDC_ERR_PREAUTH_FAILED' },
      {
        request: 'TGS',
        account: 'ada',
        domain: 'CORP.EXAMPLE',
        service: 'cifs/files',
        cipher: 'rc4-hmac',
        result: 'success',
      },
    ]);
  });

  test('a reply alone, cut by a snap length, still tells the account', () => {
    expect(decodeStream([cutTo(120, KERBEROS_TCP[5])]).events).toMatchObject([
      { account: 'ada', result: 'success' },
    ]);
  });
});

test('LDAP gives binds and signed searches, and never a password', () => {
  const { events } = decodeStream(LDAP);
  expect(events).toMatchObject([
    {
      protocol: 'ldap',
      request: 'simple',
      account: 'Ada',
      domain: 'corp.example',
      error: 'invalidCredentials',
    },
    { protocol: 'kerberos', request: 'AP', service: 'ldap/dc', result: 'success' },
    { scope: 'subtree', filter: '(&(mail=*)(!(userPassword=…))(cn=A\\28*d*)(flags:1.2:=2))', results: 2 },
  ]);
  expect(JSON.stringify(events)).not.toContain('hunter2');
});

test('an RPC call in two fragments is one call, and a denial fails the login', () => {
  const seen = decodeStream(RPC);
  expect(seen.of('rpc')).toMatchObject([
    { interface: '367abb81-9844-35f1-ad32-98f038001003', opnum: 12, operation: 'CreateServiceW', record: 4 },
  ]);
  expect(seen.of('login')).toMatchObject([{ ...NTLM, result: 'failure' }]);
});

test('an RPC call in a datagram', () => {
  expect(decodeDatagrams(RPC_UDP).events).toMatchObject([{ operation: 'OpenSCManagerW' }]);
});

describe('SMB', () => {
  const sha256 = createHash('sha256').update(CONTENT).digest('hex');

  test.each([1e6, 100, 1])('version 2, in segments of up to %i bytes', (size) => {
    const seen = decodeStream(inSegments(size, SMB2));
    const disk = { share: '\\\\files\\C$', account: 'ada' };
    expect(seen.of('login')).toMatchObject([{ ...NTLM, result: 'success' }]);
    expect(seen.of('smb')).toMatchObject([
      { action: 'connect', ...disk, status: 'SUCCESS' },
      { action: 'open', ...disk, path: 'temp\\a.bin' },
      { action: 'write', path: 'temp\\a.bin', size: 3000, status: 'SUCCESS' },
      { action: 'open', path: 'b.txt' },
      { action: 'read', path: 'b.txt', size: 3000 },
      { action: 'open', path: 'b.txt' },
      { action: 'rename', path: 'b.txt', new_path: 'b.old' },
      { action: 'delete', path: 'b.txt', status: 'ACCESS_DENIED' },
      { action: 'connect', share: '\\\\files\\IPC$' },
      { action: 'open', path: 'svcctl' },
      { action: 'encrypted', account: 'ada' },
      { action: 'write', path: 'svcctl' },
    ]);
    expect(seen.of('file')).toMatchObject([
      { name: 'a.bin', sha256, complete: true, upload: true },
      { name: 'b.txt', sha256, complete: true, upload: false },
    ]);
    expect(seen.of('rpc')).toMatchObject([{ operation: 'StartServiceW', pipe: 'svcctl' }]);
  });

  test('a snap length leaves files incomplete, and loses no operation', () => {
    const seen = decodeStream(SMB2.map((turn) => cutTo(500, turn)));
    expect(seen.of('file')).toMatchObject([{ complete: false }, { complete: false }]);
    expect(seen.of('smb')).toEqual(decodeStream(SMB2).of('smb'));
  });

  test('the client’s side alone gives shares, paths and calls', () => {
    const seen = decodeStream(SMB2.filter(({ side }) => side === 0));
    expect(seen.of('smb')).toContainEqual(expect.objectContaining({ action: 'open', path: 'temp\\a.bin' }));
    expect(seen.of('rpc')).toMatchObject([{ operation: 'StartServiceW' }]);
  });

  test('version 1 over NetBIOS, with a call whose binding was not seen', () => {
    const seen = decodeStream(SMB1);
    expect(seen.of('smb').slice(0, 2)).toMatchObject([
      { action: 'connect', share: '\\\\files\\IPC$' },
      { action: 'open', path: '\\svcctl', status: 'SUCCESS' },
    ]);
    expect(seen.of('rpc')).toMatchObject([{ operation: 'CreateServiceW', pipe: 'svcctl' }]);
  });
});
