import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { parseNetwork } from '@shared/network/addresses';
import { ICMP, ICMP6, TCP, UDP } from '@shared/network/protocols';
import type { Choice, End, Scope } from './signature';
import { DEFAULT_VARIABLES, HOME } from './variables';

type Subject = 'address' | 'port';

/** What Snort would do on a match makes no difference here. */
export const MATCHING_ACTIONS = [
  'alert',
  'log',
  'drop',
  'sdrop',
  'block',
  'reject',
  'react',
  'rewrite',
  'rejectsrc',
  'rejectdst',
  'rejectboth',
];
const PROTOCOLS = new Map([
  ['ip', []],
  ['tcp', [TCP]],
  ['tcp-pkt', [TCP]],
  ['tcp-stream', [TCP]],
  ['udp', [UDP]],
  ['icmpv6', [ICMP6]],
  ['file', []],
  ['icmp', [ICMP, ICMP6]],
]);
export const SERVICES = [
  ...'dce-rpc dhcp dnp3 dns ftp http ike imap irc kerberos ldap modbus mqtt mysql nbns netbios ntp pop3'.split(
    ' ',
  ),
  ...'postgresql quic rdp rtsp sip smb smtp snmp ssdp ssh syslog telnet tftp tls vnc'.split(' '),
];
const SERVICE_SPELLINGS = new Map([
  ['ssl', 'tls'],
  ['http1', 'http'],
  ['dcerpc', 'dce-rpc'],
  ['netbios-ns', 'nbns'],
  ['netbios-dgm', 'netbios'],
  ['pgsql', 'postgresql'],
  ['rfb', 'vnc'],
  ['krb5', 'kerberos'],
  ['netbios-ssn', 'smb'],
]);
const LAST_PORT = 65_535;
const DEEPEST = 32;
const ANYWHERE: End = { addresses: { kind: 'any' }, ports: { kind: 'any' } };

export const serviceName = (word: string): string => SERVICE_SPELLINGS.get(word) ?? word;

function readPorts(word: string): Choice | null {
  const [, first, colon, last] = /^(\d*)(:?)(\d*)$/.exec(word) ?? [];
  if (!first && !last) return null;
  const [low, high] = [Number(first), colon ? Number(last || LAST_PORT) : Number(first)];
  return low <= high && high <= LAST_PORT ? { kind: 'ports', low, high } : null;
}

const usualChoices = new Map<string, Choice>();

/** Thousands of rules name the same long lists. */
function usualChoice(text: string, subject: Subject): Choice {
  const choice = usualChoices.get(subject + text) ?? new Words(text).choice(subject);
  usualChoices.set(subject + text, choice);
  return choice;
}

function readWord(word: string, subject: Subject): Choice {
  if (word === 'any') return { kind: 'any' };
  if (word === `$${HOME}` && subject === 'address') return { kind: 'home' };
  const usual = word.startsWith('$') ? DEFAULT_VARIABLES.get(word.slice(1)) : undefined;
  if (usual) return usualChoice(usual, subject);
  if (word.startsWith('$') && word !== `$${HOME}`)
    throw new UserError(`The variable ${shown(word)} is not defined.`);
  const network = subject === 'address' && parseNetwork(word);
  const choice = network ? ({ kind: 'network', network } as const) : subject === 'port' && readPorts(word);
  if (!choice) throw new UserError(`${shown(word)} is no ${subject}.`);
  return choice;
}

class Words {
  private readonly words: string[];

  constructor(text: string) {
    this.words = (text.match(/[![\],]|[^\s![\],]+/g) ?? []).reverse();
  }

  get isEmpty(): boolean {
    return this.words.length === 0;
  }

  next(): string {
    const word = this.words.pop();
    if (word === undefined) throw new UserError('Its header is incomplete.');
    return word;
  }

  choice(subject: Subject, depth = 0): Choice {
    if (depth > DEEPEST) throw new UserError('Its lists are nested too deeply.');
    const word = this.next();
    if (word === '!') {
      const part = this.choice(subject, depth + 1);
      if (part.kind === 'any') throw new UserError('“!any” matches nothing.');
      return { kind: 'not', part };
    }
    if (word !== '[') return readWord(word, subject);
    const parts: Choice[] = [];
    do {
      parts.push(this.choice(subject, depth + 1));
      if (this.words.at(-1) === ',') this.next();
    } while (this.words.at(-1) !== ']');
    this.next();
    return { kind: 'list', parts };
  }

  end(): End {
    return { addresses: this.choice('address'), ports: this.choice('port') };
  }
}

/** What stands before the options, as the scope of a rule that has none. */
export function parseHeader(text: string): Scope {
  const words = new Words(text);
  const action = words.next();
  if (action === 'pass')
    throw new UserError('A pass rule exempts traffic from the other rules. Here they match it all the same.');
  if (!MATCHING_ACTIONS.includes(action)) throw new UserError(`${shown(action)} is no action of a rule.`);
  if (words.isEmpty) throw new UserError('It stands for a check that is built into Snort.');
  const protocol = words.next();
  const protocols = PROTOCOLS.get(protocol);
  if (!protocols && !SERVICES.includes(serviceName(protocol)))
    throw new UserError(`The protocol ${shown(protocol)} is not supported.`);
  const scope: Scope = {
    protocols: protocols ?? [],
    service: protocols ? undefined : serviceName(protocol),
    servicesOverPorts: [],
    from: ANYWHERE,
    to: ANYWHERE,
    bothWays: false,
    established: false,
  };
  // Snort 3 lets a rule name only its protocol or service.
  if (words.isEmpty) return scope;
  const [from, arrow] = [words.end(), words.next()];
  if (arrow !== '->' && arrow !== '<>') throw new UserError(`Expected -> or <>, not ${shown(arrow)}.`);
  const to = words.end();
  if (!words.isEmpty) throw new UserError(`Expected its options in brackets, not ${shown(words.next())}.`);
  return { ...scope, from, to, bothWays: arrow === '<>' };
}
