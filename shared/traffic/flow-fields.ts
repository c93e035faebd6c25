import { ICMP, ICMP6, SCTP, STATE_NAMES, TCP, TUNNEL_NAMES, UDP } from '../network/protocols';

export type FieldType =
  'address' | 'number' | 'bytes' | 'seconds' | 'time' | 'text' | 'choice' | 'key' | 'flag';

export interface FieldDescription {
  type: FieldType;
  about: string;
  /** Names for numbers. */
  choices?: Readonly<Record<string, number>>;
  max?: number;
}

export const numbered = (names: readonly string[]): Record<string, number> =>
  Object.fromEntries(names.map((name, code) => [name, code]));

const field = (type: FieldType, about: string, more?: Partial<FieldDescription>): FieldDescription => ({
  type,
  about,
  ...more,
});

const PORT = { max: 65535 };
const BYTE = { max: 255 };
const PROTOCOLS = { tcp: TCP, udp: UDP, icmp: ICMP, icmp6: ICMP6, sctp: SCTP, igmp: 2, gre: 47, esp: 50 };
const RESPONSE_CODES = ['noerror', 'formerr', 'servfail', 'nxdomain', 'notimp', 'refused'];

/** How a flow reached its party. */
export const WAY_NAMES = ['address', 'name', 'look-up', 'proxy', 'resolver'] as const;

/** In the order of their bits. */
export const TCP_FLAGS = ['fin', 'syn', 'rst', 'psh', 'ack', 'urg'] as const;

/** What the input itself says of a flow. The engine's catalogue must have a reader for each. */
export const FLOW_FIELDS = {
  src: field('address', 'The address that began the flow'),
  dst: field('address', 'The address that it called'),
  dport: field('number', 'The port that was called', PORT),
  sport: field('number', 'The caller’s port', PORT),
  proto: field('choice', 'IP protocol, by name or number', { choices: PROTOCOLS, ...BYTE }),
  service: field('text', 'The protocol seen in the payload'),
  name: field('text', 'DNS question, HTTP host or TLS server name'),
  url: field('text', 'Target of an HTTP request'),
  state: field('choice', 'Zeek’s connection state', { choices: numbered(STATE_NAMES) }),
  time: field('time', 'When the flow began'),
  end: field('time', 'When the flow ended'),
  duration: field('seconds', 'How long it lasted'),
  bytes: field('bytes', 'Bytes in both directions'),
  src_bytes: field('bytes', 'Bytes sent by the caller'),
  dst_bytes: field('bytes', 'Bytes sent in reply'),
  packets: field('number', 'Packets in both directions'),
  src_packets: field('number', 'Packets sent by the caller'),
  dst_packets: field('number', 'Packets sent in reply'),
  blocked: field('flag', 'A firewall says that it blocked the flow'),
  icmp_type: field('number', 'ICMP type of the first packet', BYTE),
  icmp_code: field('number', 'ICMP code of the first packet', BYTE),
  status: field('number', 'Status of an HTTP response'),
  rcode: field('number', 'DNS response code', { choices: numbered(RESPONSE_CODES) }),
  logins: field('number', 'Cleartext logins that succeeded'),
  failed_logins: field('number', 'Cleartext logins that failed'),
  src_flags: field('number', 'All TCP flags that the caller sent', BYTE),
  dst_flags: field('number', 'All TCP flags sent in reply', BYTE),
  tunnel: field('choice', 'The tunnel that carried it', { choices: numbered(TUNNEL_NAMES) }),
  outer_src: field('address', 'The tunnel’s source'),
  outer_dst: field('address', 'The tunnel’s destination'),
  file: field('text', 'Name of the file that it came from'),
  record: field('number', 'First frame or row number in that file'),
  flow: field('number', 'Its number in this case, from 0'),
  label: field('text', 'The input’s own label'),
};

/** What follows from the traffic as a whole, and from its home networks. */
export const SCENE_FIELDS = {
  party: field('text', 'Whom the caller meant to reach, by name; empty if only the address is known'),
  way: field('choice', 'How it reached its party', { choices: numbered(WAY_NAMES) }),
  failed: field('flag', 'Refused or never answered; not multicast or broadcast'),
  inbound: field('flag', 'From outside to a home network'),
  outbound: field('flag', 'From a home network to outside'),
  internal: field('flag', 'Within the home networks, their multicast and broadcast included'),
  external: field('flag', 'With neither end in a home network'),
};

export type FlowFieldName = keyof typeof FLOW_FIELDS;
export type SceneFieldName = keyof typeof SCENE_FIELDS;
