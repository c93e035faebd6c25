/** IP protocol numbers. */
export const ICMP = 1;
export const TCP = 6;
export const UDP = 17;
export const ICMP6 = 58;
export const SCTP = 132;

/** In a protocol, port or ICMP column: the input does not say, or there is none. */
export const ABSENT = -1;

/** Lower ports are the system ports of RFC 6335. */
export const FIRST_USER_PORT = 1024;

const PROTOCOL_NAMES: Readonly<Record<number, string>> = {
  [ICMP]: 'icmp',
  [TCP]: 'tcp',
  [UDP]: 'udp',
  [ICMP6]: 'icmp6',
  [SCTP]: 'sctp',
};

export function protocolName(proto: number): string {
  return proto === ABSENT ? '' : (PROTOCOL_NAMES[proto] ?? String(proto));
}

export const FIN = 0x01;
export const SYN = 0x02;
export const RST = 0x04;
export const PSH = 0x08;
export const ACK = 0x10;
export const URG = 0x20;

/** Zeek's `conn_state` values, by code. Code 0 means that the input cannot tell. */
export const STATE_NAMES = [
  '',
  'S0',
  'S1',
  'SF',
  'REJ',
  'S2',
  'S3',
  'RSTO',
  'RSTR',
  'RSTOS0',
  'RSTRH',
  'SH',
  'SHR',
  'OTH',
] as const;
export type StateName = Exclude<(typeof STATE_NAMES)[number], ''>;
export const STATE = Object.fromEntries(STATE_NAMES.map((name, code) => [name, code])) as Record<
  StateName,
  number
>;

/** States in which the originator tried and got no service. */
export const FAILED_STATES: readonly StateName[] = ['S0', 'REJ', 'RSTOS0', 'SH'];

export const TUNNEL_NAMES = ['', 'ip-in-ip', 'gre', 'erspan', 'vxlan', 'geneve', 'gtp-u'] as const;
