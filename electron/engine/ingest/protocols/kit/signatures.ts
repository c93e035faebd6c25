/* eslint-disable no-control-regex -- these patterns describe binary messages */
import { TCP, UDP } from '@shared/network/protocols';
import type { StreamProtocol } from './decoder';

export interface Signature {
  service: string;
  /** Every first byte that the pattern allows. Most packets are turned away by that alone. */
  starts: string;
  /** Over the first bytes of a message, as Latin-1. */
  pattern: RegExp;
  from?: 'client' | 'server';
  /** For messages that are too plain to be known by their content alone. */
  port?: number;
}

const range = (first: number, last: number): string =>
  String.fromCharCode(...Array.from({ length: last - first + 1 }, (_, at) => first + at));
const ANY = range(0, 255);
const CAPITALS = range(0x41, 0x5a);

const SIP = { service: 'sip', starts: CAPITALS, pattern: /^([A-Z]{3,9} sips?:|SIP\/2\.0 \d)/ };

const OVER_TCP: Signature[] = [
  { service: 'ssh', starts: 'S', pattern: /^SSH-[12]\.\d/ },
  { service: 'smtp', starts: '2', pattern: /^220[ -].*(SMTP|Postfix|Sendmail)/i, from: 'server' },
  { service: 'ftp', starts: '2', pattern: /^220[ -].*(FTP|FileZilla)/i, from: 'server' },
  { service: 'smtp', starts: 'EHMehm', pattern: /^(EHLO |HELO |MAIL FROM:)/i, from: 'client' },
  { service: 'pop3', starts: '+', pattern: /^\+OK /, from: 'server' },
  { service: 'imap', starts: '*', pattern: /^\* (OK|PREAUTH) /, from: 'server' },
  { service: 'irc', starts: 'NCU', pattern: /^(NICK \S|CAP LS|USER \S+ \S+ \S+ :)/, from: 'client' },
  { service: 'irc', starts: ':N', pattern: /^(:\S+ (NOTICE|001|020) |NOTICE AUTH )/, from: 'server' },
  { service: 'pop3', starts: 'Uu', pattern: /^USER \S+\r?\n/i, from: 'client', port: 110 },
  {
    service: 'ftp',
    starts: 'UAFPEuafpe',
    pattern: /^(USER \S+|AUTH TLS|FEAT|PASV|EPSV|PORT [\d,]{11,})\r?\n/i,
    from: 'client',
  },
  { service: 'ftp', starts: '235', pattern: /^(220|230|331|530)[ -]/, from: 'server', port: 21 },
  {
    service: 'imap',
    starts: ANY,
    pattern: /^\w+ (LOGIN|AUTHENTICATE|CAPABILITY)\b/i,
    from: 'client',
    port: 143,
  },
  {
    service: 'telnet',
    starts: '\xff',
    pattern: /^\xff[\xfb-\xfe][\x00-\x31](\xff[\xf0-\xff]|[\0\r\n -~]{8}|[\0\r\n -~]*$)/,
  },
  { service: 'telnet', starts: ANY, pattern: /(login|username|password): *$/i, from: 'server', port: 23 },
  { service: 'smb', starts: '\0', pattern: /^\0...[\xfd-\xff]SMB/s },
  {
    service: 'rdp',
    starts: '\x03',
    pattern: /^\x03\0...\xe0\0\0..\0(Cookie: |\x01.\x08\0)/s,
    from: 'client',
  },
  { service: 'vnc', starts: 'R', pattern: /^RFB 00\d\.\d{3}\n/ },
  { service: 'dce-rpc', starts: '\x05', pattern: /^\x05\0\x0b.\x10\0\0\0/s, from: 'client' },
  { service: 'kerberos', starts: '\0', pattern: /^\0\0..[\x6a-\x6d\x7e][\x81\x82].{1,2}\x30/s },
  {
    service: 'ldap',
    starts: '0',
    pattern: /^0(\x84\0\0..|[\x81\x82]?.{1,2})\x02\x01.[\x60\x63\x77]/s,
    from: 'client',
  },
  { service: 'mysql', starts: ANY, pattern: /^.\0\0\0\x0a\d+\.\d+\./s, from: 'server', port: 3306 },
  {
    service: 'postgresql',
    starts: '\0',
    pattern: /^\0\0..(\x04\xd2\x16[\x2f\x30]|\0\x03\0\0user)/s,
    from: 'client',
  },
  { service: 'redis', starts: '*', pattern: /^\*\d+\r\n\$\d+\r\n/, from: 'client' },
  { service: 'mqtt', starts: '\x10', pattern: /^\x10.{1,3}\0(\x04MQTT|\x06MQIsdp)/s, from: 'client' },
  { service: 'modbus', starts: ANY, pattern: /^..\0\0\0/s, port: 502 },
  { service: 'dnp3', starts: '\x05', pattern: /^\x05\x64/, port: 20000 },
  {
    service: 'socks',
    starts: '\x05',
    pattern: /^\x05(\x01[\0\x02]|\x02\0[\x01\x02]|\x03\0\x01\x02)$/,
    from: 'client',
  },
  { service: 'socks', starts: '\x04', pattern: /^\x04\x01.{6}[ -~]*\0([!-~]+\0)?$/s, from: 'client' },
  { service: 'bittorrent', starts: '\x13', pattern: /^\x13BitTorrent protocol/ },
  { service: 'xmpp', starts: '<', pattern: /^(<\?xml[^>]*>\s*)?<stream:stream/ },
  { service: 'rtsp', starts: CAPITALS, pattern: /^([A-Z_]+ rtsp:|RTSP\/1\.0 \d)/ },
  { service: 'bgp', starts: '\xff', pattern: /^\xff{16}..[\x01-\x05]/s },
  SIP,
];

const OVER_UDP: Signature[] = [
  { service: 'ntp', starts: ANY, pattern: /^(.{48}|[\x0e\x0f\x16\x17\x1e\x1f\x26\x27])/s, port: 123 },
  { service: 'nbns', starts: ANY, pattern: /^.{12} [A-P]{32}/s, port: 137 },
  { service: 'netbios', starts: range(0x10, 0x16), pattern: /^.{14} [A-P]{32}/s },
  { service: 'ssdp', starts: 'MN', pattern: /^(M-SEARCH|NOTIFY) \* HTTP/, from: 'client' },
  { service: 'ssdp', starts: 'H', pattern: /^HTTP\/1\.1 200/ },
  { service: 'snmp', starts: '0', pattern: /^0[\x81\x82]?.{1,2}\x02\x01([\0\x01]\x04|\x03\x30)/s },
  {
    service: 'kerberos',
    starts: 'jklm~',
    pattern: /^.[\x81\x82].{1,2}\x30.{2,3}[\xa0\xa1]\x03\x02\x01\x05/s,
  },
  { service: 'dhcpv6', starts: range(1, 13), pattern: /^.{8}/s, port: 547 },
  { service: 'syslog', starts: '<', pattern: /^<\d{1,3}>[ -~]{4}/, from: 'client' },
  { service: 'stun', starts: '\0\x01', pattern: /^....\x21\x12\xa4\x42/s },
  { service: 'dtls', starts: range(20, 23), pattern: /^.\xfe[\xfd\xff]\0/s },
  { service: 'tftp', starts: '\0', pattern: /^\0[\x01\x02][ -~]+\0(octet|netascii)\0/i, from: 'client' },
  { service: 'ike', starts: ANY, pattern: /^.{17}[\x10\x20]/s, port: 500 },
  { service: 'radius', starts: range(1, 13), pattern: /^.{20}/s, port: 1812 },
  { service: 'bittorrent', starts: 'd', pattern: /^d(1:[ar]d2:id20:|2:ip\d)/ },
  SIP,
];

export const SIGNED_SERVICES = [...OVER_TCP, ...OVER_UDP].map(({ service }) => service);

const HEAD_BYTES = 96;
const byFirstByte = (signatures: Signature[]): Signature[][] =>
  Array.from(ANY, (first) => signatures.filter(({ starts }) => starts.includes(first)));
const CANDIDATES: Record<number, Signature[][]> = {
  [TCP]: byFirstByte(OVER_TCP),
  [UDP]: byFirstByte(OVER_UDP),
};

export function matchSignature(
  bytes: Buffer,
  start: number,
  end: number,
  { proto, sport, dport }: { proto: number; sport: number; dport: number },
): Signature | null {
  let head = '';
  for (const signature of CANDIDATES[proto][bytes[start]]) {
    const { port } = signature;
    if (port !== undefined && port !== sport && port !== dport) continue;
    head ||= bytes.toString('latin1', start, Math.min(end, start + HEAD_BYTES));
    if (signature.pattern.test(head)) return signature;
  }
  return null;
}

/** For a decoder whose protocol is known by the same signs as the service of its flow. */
export function recogniserOf(service: string): StreamProtocol['recognise'] {
  const candidates = byFirstByte(OVER_TCP.filter((signature) => signature.service === service));
  return (bytes, connection) => {
    for (const { port, pattern, from = 'either' } of candidates[bytes[0]]) {
      if (port !== undefined && !connection.hasPort(port)) continue;
      if (pattern.test(bytes.toString('latin1', 0, HEAD_BYTES))) return from;
    }
    return undefined;
  };
}
