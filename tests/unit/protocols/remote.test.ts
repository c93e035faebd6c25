import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { client, cutTo, decodeStream, server, type Turn } from '../../support/conversation';
import * as remote from '../../support/protocol-samples/remote';
import { PROGRAM } from '../../support/protocol-samples/web';

const decoded = (turns: Turn[]) => decodeStream(turns).settled();
const BILL = {
  name: 'bill.pdf',
  type: 'program',
  sha256: createHash('sha256').update(PROGRAM).digest('hex'),
};

test.each([
  ['smtp', remote.SMTP, ['ada failure', 'bob success']],
  ['pop3', remote.POP3, ['ada failure', 'bob success']],
  ['imap', remote.IMAP, ['ada l failure', 'bob success']],
  ['ftp', remote.FTP, ['ada failure', 'anonymous success']],
  ['telnet', remote.TELNET, ['root failure', 'admin success']],
  ['socks', remote.SOCKS, ['ada success']],
])('%s gives each login its account and result', async (name, turns, logins) => {
  expect(
    (await decoded(turns))
      .of('login')
      .map(({ protocol, account, result }) => [protocol, account, result].join(' ')),
  ).toEqual(logins.map((login) => `${name} ${login}`));
});

test('SMTP gives each message its envelope, subject and files', async () => {
  const transcript = await decoded(remote.SMTP);
  expect(transcript.of('mail').sort((a, b) => a.record - b.record)).toMatchObject([
    {
      greeting: 'DESK-7',
      sender: 'a@x',
      recipients: 'b@y c@y',
      subject: 'Invoice €',
      attachments: 'dots.txt, bill.pdf',
      size: remote.MESSAGE.length,
    },
    { sender: '', recipients: 'd@y', subject: 'two' },
  ]);
  expect(transcript.of('file')).toMatchObject([
    { name: 'dots.txt' },
    { ...BILL, upload: true, complete: true },
  ]);
});

test('SMTP goes on after a refused message, and after one whose end was lost', async () => {
  const begin = [client('MAIL FROM:<a@x>\r\n'), server('250 Ok\r\n'), client('DATA\r\n')];
  const transcript = await decoded([
    ...[...begin, server('554 No\r\n')],
    ...[
      ...begin,
      server('354 Go\r\n'),
      cutTo(18, client('Subject: one\r\n\r\nWords\r\n.\r\n')),
      server('250 Ok\r\n'),
    ],
    ...[...begin, server('354 Go\r\n'), client('Subject: two\r\n\r\n.\r\n')],
  ]);
  expect(
    transcript
      .of('mail')
      .map(({ subject }) => subject)
      .sort(),
  ).toEqual(['one', 'two']);
});

test.each([
  ['pop3', remote.POP3],
  ['imap', remote.IMAP],
])('%s gives the files of a fetched message', async (protocol, turns) => {
  const transcript = await decoded(turns);
  expect(transcript.of('file')[1]).toMatchObject({ ...BILL, protocol, upload: false, complete: true });
  expect(transcript.of('mail')).toEqual([]);
});

test('FTP announces its data connection, but not on another service’s port', () => {
  const { expected } = decodeStream([...remote.FTP, client('PORT 10,0,0,1,0,80\r\nEPRT |2|::1|6000|\r\n')]);
  expect([...expected.keys()]).toEqual([5000, 6000]);
  const open = expected.get(5000);
  expect(decodeStream([server(PROGRAM)], { open }).events).toMatchObject([
    { ...BILL, name: 'tool.exe', complete: true },
  ]);
  expect(decodeStream([server(PROGRAM.subarray(0, 500))], { open }).events).toMatchObject([
    { complete: false },
  ]);
});

test('SSH and RDP give their greetings', () => {
  expect(decodeStream(remote.SSH).events).toMatchObject([
    { protocol: 'ssh', client_software: 'SSH-2.0-Go', server_software: 'SSH-2.0-Server_9 Debian' },
  ]);
  expect(decodeStream(remote.RDP).of('login')).toMatchObject([
    { account: 'ada1', domain: 'CORP', request: 'NLA' },
  ]);
});

test.each(['STARTTLS', 'RDP', 'SOCKS', 'SOCKS_4'] as const)('TLS is decoded after %s', (name) => {
  expect(decodeStream(remote[name]).of('tls')).toMatchObject([
    { server_name: 'a.example', self_signed: true },
  ]);
});
