/**
 * - web: what browsers speak.
 * - housekeeping: naming, time, addressing, discovery and monitoring, which are periodic by design.
 * - everyday: ordinary hosts reach it across the Internet.
 * - local: usual within a network, and no more than that.
 * - inside only: it has little business crossing a border.
 * - remote login: a password opens a shell or a desktop.
 * - program login: programs log in all day.
 * - administration: it gives control over a host.
 * - desktop: those who use it are PCs or servers, not appliances.
 */
export type PortUse =
  | 'web'
  | 'housekeeping'
  | 'everyday'
  | 'local'
  | 'inside only'
  | 'remote login'
  | 'program login'
  | 'administration'
  | 'file sharing'
  | 'desktop';

export interface PortEntry {
  /** The first of each is the usual one. */
  tcp?: number[];
  udp?: number[];
  uses: PortUse[];
  /** For housekeeping, the most that its requests average at the IP layer. */
  requestBytes?: number;
}

export const portRange = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, step) => first + step);
const both = (...ports: number[]): Pick<PortEntry, 'tcp' | 'udp'> => ({ tcp: ports, udp: ports });

const SHELL: PortUse[] = ['remote login', 'administration'];

/** All that Oddflow knows of ports, after IANA's registry and each vendor's firewall guide. */
export const PORT_TABLE = {
  http: { tcp: [80], uses: ['web'] },
  tls: { tcp: [443], uses: ['web'] },
  quic: { udp: [443], uses: ['web'] },
  'other web': { tcp: [8080, 8443], uses: ['everyday'] },
  'test web': { tcp: [8000, 8008, 8888], uses: ['local'] },
  proxy: { tcp: [3128, 1080], uses: ['local'] },

  dns: { ...both(53), uses: ['housekeeping'], requestBytes: 160 },
  'dns over tls': { tcp: [853], uses: ['housekeeping'] },
  dhcp: { udp: [67, 68, 546, 547], uses: ['housekeeping'] },
  ntp: { udp: [123], uses: ['housekeeping'], requestBytes: 120 },
  time: { ...both(37, 13), uses: ['housekeeping'], requestBytes: 120 },
  netbios: { udp: [137, 138], uses: ['housekeeping', 'desktop'] },
  llmnr: { udp: [5355], uses: ['housekeeping', 'desktop'] },
  discovery: { udp: [1900, 3702, 5351, 5353], uses: ['housekeeping'] },
  snmp: { udp: [161, 162], uses: ['housekeeping'] },
  logging: { udp: [514, 2055, 6343], uses: ['housekeeping'] },
  teredo: { udp: [3544], uses: ['housekeeping'] },
  ident: { tcp: [113], uses: ['housekeeping'] },
  'update sharing': { tcp: [7680], uses: ['housekeeping', 'desktop'] },

  ssh: { tcp: [22], uses: [...SHELL, 'everyday', 'desktop'] },
  'other ssh': { tcp: [2222], uses: [...SHELL, 'local'] },
  netconf: { tcp: [830], uses: ['local'] },
  telnet: { tcp: [23, 2323], uses: [...SHELL, 'inside only'] },
  rlogin: { tcp: [512, 513, 514], uses: [...SHELL, 'inside only'] },
  rdp: { tcp: [3389], uses: [...SHELL, 'local', 'desktop'] },
  vnc: { tcp: [5900, 5901], uses: [...SHELL, 'local'] },
  winrm: { tcp: [5985, 5986], uses: ['administration', 'local', 'desktop'] },
  rpc: { tcp: [135], uses: ['administration', 'inside only', 'desktop'] },
  smb: { tcp: [445, 139], uses: ['administration', 'program login', 'inside only', 'desktop'] },
  kerberos: { ...both(88), uses: ['local', 'desktop'] },
  ldap: { tcp: [389, 636, 3268], udp: [389], uses: ['local', 'desktop'] },
  radius: { udp: [1812, 1813], uses: ['local'] },
  tftp: { udp: [69], uses: ['inside only'] },
  irc: { tcp: [6667, 194, ...portRange(6660, 6666), 6668, 6669, 6697], uses: ['inside only'] },

  ftp: { tcp: [21], uses: ['everyday', 'program login'] },
  smtp: { tcp: [25, 465, 587], uses: ['everyday'] },
  mailbox: { tcp: [110, 143, 993, 995], uses: ['everyday', 'program login'] },
  whois: { tcp: [43], uses: ['everyday'] },
  vpn: { tcp: [1194, 1723], udp: [500, 4500, 1194, 1701, 41641, 51820], uses: ['everyday'] },
  mqtt: { tcp: [1883, 8883], uses: ['everyday'] },
  push: { tcp: [5222, 5223, 5228], uses: ['everyday'] },
  media: { tcp: [1935, 4070], uses: ['everyday'] },
  sip: { tcp: [5060, 5061], udp: [5060], uses: ['everyday'] },
  calls: {
    tcp: [3478],
    udp: [...portRange(3478, 3481), 8801, ...portRange(19302, 19309)],
    uses: ['everyday'],
  },
  'remote support': { tcp: [5938], uses: ['everyday'] },

  database: { tcp: [1433, 1521, 3306, 5432, 6379], uses: ['local', 'program login'] },
  'data store': { tcp: [5672, 9200, 11211, 27017], udp: [11211], uses: ['local'] },
  storage: { tcp: [111, 548, 2049], udp: [111, 2049], uses: ['local'] },
  printing: { tcp: [515, 631, 5357, 9100], uses: ['local'] },
  casting: { tcp: [8009], uses: ['local'] },
  monitoring: { tcp: [10050, 10051], uses: ['local'] },
  industrial: { tcp: [102, 502, 2404, 4840, 20000, 44818], udp: [47808], uses: ['local'] },

  'file sharing': {
    ...both(...portRange(6881, 6889), 6969, 4662, 4672, 6346, 51413),
    uses: ['file sharing'],
  },
} satisfies Record<string, PortEntry>;

export type PortName = keyof typeof PORT_TABLE;
