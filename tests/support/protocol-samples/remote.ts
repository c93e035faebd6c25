import { base64, client, SECRET, server, type Sample } from '../conversation';
import { hex } from '../messages';
import { PROGRAM, TLS } from './web';

const lines = (...all: string[]) => all.map((line) => `${line}\r\n`).join('');

export const MESSAGE = lines(
  ...[
    'Subject: =?utf-8?q?Invoice_=E2=82=AC?=',
    'Content-Type: multipart/mixed; boundary=b',
    '',
    '--b',
    '',
    'See it.',
    '--b',
  ],
  ...['Content-Disposition: attachment; filename="dots.txt"', '', '.one', '--b'],
  ...[
    'Content-Type: application/pdf; name="bill.pdf"',
    'Content-Transfer-Encoding: base64',
    '',
    base64(PROGRAM),
    '--b--',
  ],
);
const dotted = `${MESSAGE.replace('\n.', '\n..')}.\r\n`;

export const SMTP = [
  server(lines('220 mx ESMTP')),
  client(lines('EHLO DESK-7')),
  server(lines('250-mx', '250 AUTH LOGIN PLAIN')),
  client(lines('AUTH LOGIN')),
  server(lines('334 VXNlcm5hbWU6')),
  client(lines(base64('ada@corp.example'))),
  server(lines('334 UGFzc3dvcmQ6')),
  client(lines(base64(SECRET))),
  server(lines('535 No')),
  client(lines(`AUTH PLAIN ${base64(`\0bob\0${SECRET}`)}`)),
  server(lines('235 In')),
  client(lines('MAIL FROM:<a@x> SIZE=9', 'RCPT TO:<b@y>', 'RCPT TO: c@y', 'DATA')),
  server(lines('250 Ok', '250 Ok', '550 Unknown', '354 Go')),
  client(dotted),
  server(lines('250 Queued')),
  client(lines('MAIL FROM:<>', 'RCPT TO:<d@y>', 'BDAT 9'), 'Subject: ', lines('BDAT 7 LAST', 'two', '')),
];

export const STARTTLS = [
  server(lines('220 mx ESMTP')),
  client(lines('STARTTLS')),
  server(lines('220 Go')),
  ...TLS,
];

export const POP3 = [
  server(lines('+OK Ready')),
  client(lines('USER ada', `PASS ${SECRET}`)),
  server(lines('+OK', '-ERR No')),
  client(lines('AUTH PLAIN')),
  server(lines('+ ')),
  client(lines(base64(`\0bob\0${SECRET}`))),
  server(lines('+OK In')),
  client(lines('RETR 1')),
  server(lines('+OK'), dotted),
];

export const IMAP = [
  server(lines('* OK Ready')),
  client(lines(`a1 LOGIN "ada l" ${SECRET}`)),
  server(lines('a1 NO No')),
  client(lines('a2 login {3+}', `bob {${SECRET.length}+}`, SECRET)),
  server(lines('* OK Hm', 'a2 OK In')),
  client(lines('a3 FETCH 1 BODY[]')),
  server(lines(`* 1 FETCH (BODY[] {${MESSAGE.length}}`), MESSAGE, lines(')', 'a3 OK')),
];

export const FTP = [
  server(lines('220-Welcome', '220 Ready')),
  client(lines('USER ada')),
  server(lines('331 Go on')),
  client(lines(`PASS ${SECRET}`)),
  server(lines('530 No')),
  client(lines('USER anonymous')),
  server(lines('230 In')),
  client(lines('PASV')),
  server(lines('227 Entering Passive Mode (192,0,2,1,19,136)')),
  client(lines('RETR /pub/tool.exe')),
  server(lines(`150 Opening (${PROGRAM.length} bytes)`)),
];

export const TELNET = [
  server(hex('fffd18 fffa1801fff0')),
  client(hex('fffb18')),
  server('box login: '),
  ...[...'rx\x7foot'].flatMap((key) => [client(key), server(key)]),
  client('\r\0'),
  server('\r\nPassword: '),
  client(`${SECRET}\r\n`),
  server('\r\nLogin incorrect\r\nbox login: '),
  client('admin\r\n'),
  server('admin\r\nPassword: '),
  client(`${SECRET}\r\n`),
  server('There was 1 failed login attempt.\r\nLast login: today\r\n\x1b[0m$ '),
  client('id\r\n'),
];

export const SSH = [
  server(lines('SSH-2.0-Server_9 Debian')),
  client(lines('SSH-2.0-Go'), hex('0000000c0a14')),
];

export const RDP = [
  client(hex('0300002f 2ae0 0000 0000 00'), lines('Cookie: mstshash=CORP\\ada1'), hex('0100 0800 03000000')),
  server(hex('03000013 0ed0 0000 1234 00 0200 0800 02000000')),
  ...TLS,
];

export const SOCKS = [
  client(hex('05 02 00 02')),
  server(hex('05 02')),
  client([1, 3], 'ada', [SECRET.length], SECRET),
  server(hex('01 00')),
  client(hex('05 01 00 03 09'), 'a.example', hex('01bb')),
  server(hex('05 00 00 01 00000000 0000')),
  ...TLS,
];
export const SOCKS_4 = [
  client(hex('04 01 01bb 00000001 00'), 'a.example\0'),
  server(hex('00 5a 0000 00000000')),
  ...TLS,
];

export const SAMPLES = Object.entries({
  SMTP,
  STARTTLS,
  POP3,
  IMAP,
  FTP,
  TELNET,
  SSH,
  RDP,
  SOCKS,
  SOCKS_4,
}).map(([name, turns]): Sample => ({ name, over: 'tcp', turns }));
