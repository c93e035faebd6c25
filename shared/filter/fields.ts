import { EVENT_KIND_NAMES, fieldsOfKind } from '../traffic/event-kinds';
import {
  FLOW_FIELDS,
  numbered,
  SCENE_FIELDS,
  TCP_FLAGS,
  type FieldDescription,
  type FieldType,
} from '../traffic/flow-fields';
import { OTHER_SPELLINGS } from './spellings';

export interface Field extends FieldDescription {
  name: string;
  /** The stored fields that it stands for, of which any may match. Without them it is stored itself. */
  either?: string[];
  /** Fields of events. It is enough if any of a flow's events matches in one of them. */
  events?: string[];
  /** Every value that the flow has must match, not just one. */
  isEvery?: boolean;
  /** Fewer than its type has. */
  operators?: Operator[];
  /** A filter that the flow must match as well, for the stored fields to count. A flag with one means only that. */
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

/** Where an outside end lies, by the location data in use. */
export const REGION_FIELDS = (['country', 'asn'] as const).flatMap((kind) =>
  (['host', 'src', 'dst'] as const).map((end) => ({
    kind,
    end,
    name: end === 'host' ? kind : `${end}_${kind}`,
    about: `${kind === 'asn' ? 'AS number' : 'Country'} of ${{ host: 'an outside end', src: 'an outside caller', dst: 'an outside destination' }[end]}`,
  })),
);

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

/** A flow keeps the first of each, and its events have them all. */
const IN_EVENTS: Readonly<Record<string, string[]>> = {
  name: ['dns.query', 'http.host', 'tls.server_name'],
  url: ['http.uri'],
  status: ['http.status'],
  rcode: ['dns.rcode_number'],
};

export const YES_OR_NO = { false: 0, true: 1 };

const EVENT_FIELDS = EVENT_KIND_NAMES.flatMap((kind) =>
  fieldsOfKind(kind).map(([own, { type, about }]): Field => {
    const name = `${kind}.${own}`;
    const described = type === 'flag' ? { type: 'choice' as const, choices: YES_OR_NO, max: 1 } : { type };
    return { name, about, ...described, either: [], events: [name] };
  }),
);

const EVENT_SHORTHANDS = {
  ...Object.fromEntries(['kerberos', 'ntlm', 'ldap'].map((name) => [name, `login.protocol = ${name}`])),
  ...Object.fromEntries(['modbus', 'dnp3', 's7'].map((name) => [name, `industrial.protocol = ${name}`])),
  rpc: 'event = rpc',
};

const FIELDS: readonly Field[] = [
  field('host', 'address', 'Either address', { either: ['src', 'dst'] }),
  field('port', 'number', 'Either port', { max: FLOW_FIELDS.dport.max, either: ['sport', 'dport'] }),
  ...Object.entries({ ...FLOW_FIELDS, ...SCENE_FIELDS }).map(([name, described]) => ({
    name,
    ...described,
    events: IN_EVENTS[name],
  })),
  field('first_name', 'text', 'The flow’s first name, whatever later ones it has', { either: ['name'] }),
  field('all_names', 'text', 'It has names, and all lie under a domain', {
    either: ['name'],
    events: IN_EVENTS.name,
    isEvery: true,
    operators: ['under'],
  }),
  field('account', 'text', 'An account that logged in, or tried to', {
    either: [],
    events: ['login.account', 'smb.account'],
  }),
  field('event', 'choice', 'It has an event in this table', { choices: numbered(EVENT_KIND_NAMES) }),
  field('payload', 'text', 'What its packets carry: text, or bytes such as 4d:5a:90', {
    operators: ['contains'],
  }),
  field('score', 'number', 'Combined score, in bits'),
  field('detector', 'key', 'Flagged by this detector'),
  ...REGION_FIELDS.map(({ name, about }) => field(name, 'key', about)),
  ...CASE_FIELDS,
  ...(['tcp', 'udp', 'icmp', 'icmp6', 'sctp'] as const).map((name) =>
    shorthand(name, `${name.toUpperCase()} flows`, `proto = ${name}`),
  ),
  shorthand('ipv4', 'IPv4 flows', 'src in 0.0.0.0/0'),
  shorthand('ipv6', 'IPv6 flows', 'src in ::/0 and not ipv4'),
  ...Object.entries(SERVICE_PORTS).map(([name, usual]) =>
    shorthand(name, `${name.toUpperCase()} flows`, `service = ${name} or (service = "" and ${usual})`),
  ),
  ...Object.entries(EVENT_SHORTHANDS).map(([name, within]) =>
    shorthand(name, `Flows with ${name.toUpperCase()} events`, within),
  ),
];

const FLAG_SPELLINGS: Readonly<Record<string, string>> = { rst: 'reset', psh: 'push' };

const SPELLINGS = Object.entries(OTHER_SPELLINGS).map(([name, [meant, within, events]]): Field => {
  const base = [...FIELDS, ...EVENT_FIELDS].find((known) => known.name === meant) as Field;
  return {
    ...base,
    name,
    either: base.either ?? [meant],
    within: within ?? base.within,
    events: events ?? base.events,
  };
});
const isOwnName = ({ name }: Field): boolean => EVENT_FIELDS.some((known) => known.name === name);

/** Where a spelling is also the name of an event's field, it stands in for that, and so works on logs without events too. */
const OWN_EVENT_FIELDS = EVENT_FIELDS.map((own) => ({
  ...(SPELLINGS.find(({ name }) => name === own.name) ?? own),
  about: own.about,
}));

export const ALIASES: readonly Field[] = [
  ...SPELLINGS.filter((spelling) => !isOwnName(spelling)),
  ...TCP_FLAGS.map((flag) =>
    field(
      `tcp.flags.${FLAG_SPELLINGS[flag] ?? flag}`,
      'number',
      `1 if either side sent ${flag.toUpperCase()}`,
      {
        either: [flag],
        within: 'tcp',
        choices: YES_OR_NO,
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
    ...OWN_EVENT_FIELDS,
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

const OPERATORS: Readonly<Record<FieldType, Operator[]>> = {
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

export const operatorsOf = ({ type, operators }: Field): Operator[] => operators ?? OPERATORS[type];
