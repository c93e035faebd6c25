import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { Awaiting } from '../binary/awaiting';
import { Ber, INTEGER, SEQUENCE } from '../binary/ber';
import { u16be, u32be } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE, type Framing } from '../binary/framer';
import { accountFacts } from '../kit/accounts';
import type { Connection, Sender, StreamProtocol } from '../kit/decoder';
import { filterText } from './ldap-filter';
import { SecurityTokens } from './security-tokens';

// RFC 4511, section 4.
const OPERATION = { bind: 0x60, bound: 0x61, search: 0x63, entry: 0x64, searched: 0x65, extended: 0x77 };
const [SIMPLE, SASL] = [0x80, 0xa3];
const [SUCCESS, IN_PROGRESS] = [0, 14];
const SCOPES = ['base', 'one level', 'subtree'];
const ERRORS: Partial<Record<number, string>> = {
  7: 'authMethodNotSupported',
  8: 'strongerAuthRequired',
  13: 'confidentialityRequired',
  32: 'noSuchObject',
  34: 'invalidDNSyntax',
  48: 'inappropriateAuthentication',
  49: 'invalidCredentials',
  53: 'unwillingToPerform',
};
const MAX_HEAD_BYTES = 1 << 18;
const MAX_SEARCHES = 256;
const SASL_LENGTH_BYTES = 4;

function partsOf(bytes: Buffer): { id: number; operation: Ber } | undefined {
  const [id, operation] = bytes[0] === SEQUENCE ? (Ber.at(bytes)?.children ?? []) : [];
  return operation && id.tag === INTEGER && id.size <= 6 ? { id: id.integer, operation } : undefined;
}

function recognise(bytes: Buffer): Sender | undefined {
  const operation = partsOf(bytes)?.operation;
  const first = operation?.inner;
  if (!operation || !first) return undefined;
  if (operation.tag === OPERATION.bind && first.tag === INTEGER) return 'client';
  if (operation.tag === OPERATION.search && first.tag === 0x04) return 'client';
  if (operation.tag === OPERATION.extended && first.tag === 0x80) return 'client';
  return operation.tag === OPERATION.bound && first.tag === 0x0a ? 'server' : undefined;
}

/** A name is distinguished, or `DOMAIN\account`, or `account@domain`. */
function accountIn(name: string): { account: string; domain: string } {
  const [, account] = /^\w+=((?:[^,\\]|\\.)*)/.exec(name) ?? [];
  if (account === undefined) return accountFacts(name);
  return { account, domain: [...name.matchAll(/,\s*dc=([^,]*)/gi)].map(([, part]) => part).join('.') };
}

/** Where the messages start in a SASL buffer that is signed and not sealed. In a sealed one, nothing parses there. */
function signatureBytes(token: Buffer): number {
  // RFC 4121, 4.2.6.2: Windows rotates the checksum to the front.
  if (u16be(token, 0) === 0x0504) return 16 + u16be(token, 6);
  // RFC 4757, 7.3: the framing of GSS-API with its mechanism, and a token of 32 bytes. Otherwise it is NTLM's.
  const wrapper = token[0] === 0x60 ? Ber.at(token) : undefined;
  return wrapper ? wrapper.content.byteOffset - token.byteOffset + (wrapper.inner?.size ?? 0) + 32 : 16;
}

class Ldap implements Framing {
  private readonly tokens: SecurityTokens;
  private readonly searches = new Awaiting<number, { place: Place; facts: EventFacts<'ldap'> }>(
    MAX_SEARCHES,
    ({ place, facts }) => this.connection.emit('ldap', place, facts),
  );

  constructor(private readonly connection: Connection) {
    this.tokens = new SecurityTokens(connection);
  }

  lengthOf(bytes: Buffer): number {
    if (bytes[0] === SEQUENCE) return Ber.at(bytes)?.size ?? (bytes.length < 6 ? NEED_MORE : NO_MESSAGE);
    if (bytes[0] === 0)
      return bytes.length < SASL_LENGTH_BYTES ? NEED_MORE : SASL_LENGTH_BYTES + u32be(bytes, 0);
    // TLS has started.
    this.connection.handOver();
    return NEED_MORE;
  }

  headOf(): number {
    return MAX_HEAD_BYTES;
  }

  message(head: Buffer): void {
    const token = head.subarray(SASL_LENGTH_BYTES, MAX_HEAD_BYTES);
    let rest = head[0] === 0 ? token.subarray(signatureBytes(token)) : head;
    for (let parts; (parts = partsOf(rest)); rest = rest.subarray(Ber.at(rest)?.size ?? rest.length))
      this.operation(parts.id, parts.operation);
  }

  end(): void {
    this.tokens.end();
    this.searches.end();
  }

  private operation(id: number, operation: Ber): void {
    if (operation.tag === OPERATION.bind) return this.bind(operation);
    if (operation.tag === OPERATION.bound) return this.bound(operation);
    if (operation.tag === OPERATION.search) {
      const [base, scope, , , , , filter] = operation.children;
      if (!filter) return;
      const facts = { base: base.text, scope: SCOPES[scope.integer], filter: filterText(filter) };
      return void this.searches.add(id, { place: this.connection.here(), facts });
    }
    const search = this.searches.get(id);
    if (!search) return;
    search.facts.results = (search.facts.results ?? 0) + Number(operation.tag === OPERATION.entry);
    if (operation.tag !== OPERATION.searched) return;
    this.searches.take(id);
    this.connection.emit('ldap', search.place, search.facts);
  }

  private bind({ children: [, name, proof] }: Ber): void {
    if (!proof) return;
    if (proof.tag === SIMPLE) {
      const request = proof.content.length > 0 ? 'simple' : 'anonymous';
      return this.tokens.begin({ protocol: 'ldap', request, ...accountIn(name.text) });
    }
    const mechanism = proof.tag === SASL ? proof.inner?.text : undefined;
    if (!mechanism || /^(GSS|NTLM)/.test(mechanism)) this.tokens.read(proof.content);
    else this.tokens.begin({ protocol: 'ldap', request: mechanism });
  }

  private bound(response: Ber): void {
    const code = response.inner?.integer;
    this.tokens.read(response.content);
    if (code !== undefined && code !== IN_PROGRESS)
      this.tokens.settle(code === SUCCESS, ERRORS[code] ?? `error ${code}`);
  }
}

export const ldap: StreamProtocol = {
  name: 'ldap',
  recognise,
  open: (connection) => new Framer(new Ldap(connection)),
};
