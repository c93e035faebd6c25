import {
  FLOW_FIELDS,
  SCENE_FIELDS,
  TCP_FLAGS,
  type FieldDescription,
  type FieldType,
} from '../traffic/flow-fields';

export interface Field extends FieldDescription {
  name: string;
  /** The stored fields that it stands for, of which any may match. Without them it is stored itself. */
  either?: string[];
  /** A filter that the flow must match as well. A flag with one means only that. */
  within?: string;
  /** A column of a table without addresses. */
  isColumn?: boolean;
}

/** What a filter can name in one case, beyond the fixed fields. */
export interface Vocabulary {
  timeZone: string;
  columns: { name: string; type: 'number' | 'text' }[];
  /** Ids. Without them, any id is accepted. */
  detectors?: string[];
  /** Further fields by which detectors put flows into groups. */
  groupings?: { name: string; about: string }[];
}

export const PLAIN_VOCABULARY: Vocabulary = { timeZone: 'UTC', columns: [] };
export const SCORE_PREFIX = 'score_';
export const SEVERITY_CODES = { low: 1, medium: 2, high: 3 };

const field = (name: string, type: FieldType, about: string, more?: Partial<Field>): Field => ({
  name,
  type,
  about,
  ...more,
});
const shorthand = (name: string, about: string, within: string): Field =>
  field(name, 'flag', about, { within });

/** Flow logs seldom name the service, so there its usual port stands in. */
const SERVICE_PORTS = {
  dns: 'dport = 53',
  dhcp: 'udp and dport in {67, 68}',
  ntp: 'udp and dport = 123',
  snmp: 'udp and dport in {161, 162}',
  quic: 'udp and dport = 443',
  ...Object.fromEntries(
    Object.entries({ http: 80, tls: 443, ssh: 22, ftp: 21, telnet: 23, smtp: 25, smb: 445, rdp: 3389 }).map(
      ([service, port]) => [service, `tcp and dport = ${port} and not failed`],
    ),
  ),
};

/** These speak of one case's results or of the work on it, and would mean something else in the next. */
export const CASE_FIELDS: readonly Field[] = [
  field('flagged', 'flag', 'Part of a listed finding'),
  field('marked', 'flag', 'Marked or annotated by you'),
  field('suppressed', 'flag', 'Matched by a suppression'),
  field('known', 'flag', 'Matched by a rule of the rule book'),
  field('rule', 'key', 'Matched by this rule, by name or id'),
  field('finding', 'key', 'Part of this finding, by key or rank'),
  field('severity', 'choice', 'Of the listed finding that holds it', { choices: SEVERITY_CODES }),
  field('cluster', 'key', 'Part of this cluster, by key or number'),
  field('set', 'key', 'Flows that a view has picked out, by the name it gave them'),
];

const FIELDS: readonly Field[] = [
  field('host', 'address', 'Either address', { either: ['src', 'dst'] }),
  field('port', 'number', 'Either port', { max: FLOW_FIELDS.dport.max, either: ['sport', 'dport'] }),
  ...Object.entries({ ...FLOW_FIELDS, ...SCENE_FIELDS }).map(([name, described]) => ({ name, ...described })),
  field('score', 'number', 'Combined score, in bits'),
  field('detector', 'key', 'Flagged by this detector'),
  ...CASE_FIELDS,
  ...(['tcp', 'udp', 'icmp', 'icmp6', 'sctp'] as const).map((name) =>
    shorthand(name, `${name.toUpperCase()} flows`, `proto = ${name}`),
  ),
  shorthand('ipv4', 'IPv4 flows', 'src in 0.0.0.0/0'),
  shorthand('ipv6', 'IPv6 flows', 'src in ::/0 and not ipv4'),
  ...Object.entries(SERVICE_PORTS).map(([name, usual]) =>
    shorthand(name, `${name.toUpperCase()} flows`, `service = ${name} or (service = "" and ${usual})`),
  ),
];

/** Wireshark's and Zeek's names: the field that each means, and what else the flow must match. */
const OTHER_SPELLINGS: Readonly<Record<string, [field: string, within?: string]>> = {
  ip: ['ipv4'],
  icmpv6: ['icmp6'],
  ssl: ['tls'],
  smb2: ['smb'],
  bootp: ['dhcp'],
  start: ['time'],
  'ip.addr': ['host'],
  'ip.host': ['host'],
  'ip.src': ['src'],
  'ip.dst': ['dst'],
  'ip.proto': ['proto'],
  'ipv6.addr': ['host'],
  'ipv6.src': ['src'],
  'ipv6.dst': ['dst'],
  'ipv6.nxt': ['proto', 'ipv6'],
  ...Object.fromEntries(
    ['tcp', 'udp', 'sctp'].flatMap((proto) => [
      [`${proto}.port`, ['port', proto]],
      [`${proto}.srcport`, ['sport', proto]],
      [`${proto}.dstport`, ['dport', proto]],
    ]),
  ),
  'icmp.type': ['icmp_type', 'icmp'],
  'icmp.code': ['icmp_code', 'icmp'],
  'icmpv6.type': ['icmp_type', 'icmp6'],
  'icmpv6.code': ['icmp_code', 'icmp6'],
  'dns.qry.name': ['name', 'dns or (udp and dport in {5353, 5355})'],
  'dns.flags.rcode': ['rcode'],
  'http.host': ['name', 'http'],
  'http.request': ['http'],
  'http.request.uri': ['url'],
  'http.response.code': ['status'],
  'tls.handshake.extensions_server_name': ['name', 'tls or quic'],
  'frame.time': ['time'],
  'frame.time_epoch': ['time'],
  'id.orig_h': ['src'],
  'id.resp_h': ['dst'],
  'id.orig_p': ['sport'],
  'id.resp_p': ['dport'],
  conn_state: ['state'],
};

const FLAG_SPELLINGS: Readonly<Record<string, string>> = { rst: 'reset', psh: 'push' };

export const ALIASES: readonly Field[] = [
  ...Object.entries(OTHER_SPELLINGS).map(([name, [meant, within]]): Field => {
    const base = FIELDS.find((known) => known.name === meant) as Field;
    return { ...base, name, either: base.either ?? [meant], within: within ?? base.within };
  }),
  ...TCP_FLAGS.map((flag) =>
    field(
      `tcp.flags.${FLAG_SPELLINGS[flag] ?? flag}`,
      'number',
      `1 if either side sent ${flag.toUpperCase()}`,
      {
        either: [flag],
        within: 'tcp',
        choices: { false: 0, true: 1 },
        max: 1,
      },
    ),
  ),
];

const scoreField = (id: string): Field =>
  field(SCORE_PREFIX + id, 'number', `The ${id} detector’s own score`);

/** A table's own columns come first, and so hide fixed fields of the same name. */
export function fieldsOf({ columns, detectors = [], groupings = [] }: Vocabulary): Field[] {
  return [
    ...columns.map(({ name, type }) => field(name, type, 'A column of this table', { isColumn: true })),
    ...FIELDS,
    ...groupings.map(({ name, about }) => field(name, 'key', about)),
    ...detectors.map(scoreField),
    ...ALIASES,
  ];
}

export function findField(name: string, vocabulary: Vocabulary): Field | undefined {
  const [fields, lower] = [fieldsOf(vocabulary), name.toLowerCase()];
  const anyScore = !vocabulary.detectors && lower.startsWith(SCORE_PREFIX);
  return (
    fields.find((known) => known.name === name) ??
    fields.find((known) => known.name.toLowerCase() === lower) ??
    (anyScore ? scoreField(lower.slice(SCORE_PREFIX.length)) : undefined)
  );
}

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'contains' | 'matches' | 'under';

const EQUALITY: Operator[] = ['=', '!=', 'in'];
const ORDER: Operator[] = ['=', '!=', '>', '>=', '<', '<=', 'in'];

export const OPERATORS: Readonly<Record<FieldType, Operator[]>> = {
  address: EQUALITY,
  choice: EQUALITY,
  key: EQUALITY,
  number: ORDER,
  bytes: ORDER,
  seconds: ORDER,
  time: ORDER,
  text: ['=', '!=', 'contains', 'under', 'matches', 'in'],
  flag: [],
};
