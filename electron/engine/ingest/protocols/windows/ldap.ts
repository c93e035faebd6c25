import { Ber, INTEGER, SEQUENCE } from '../binary/ber';
import { Framer, NEED_MORE, NO_MESSAGE, type Framing } from '../binary/framer';
import type { Connection, Sender, StreamProtocol } from '../kit/decoder';
import { SecurityTokens } from './security-tokens';

// RFC 4511, section 4.
const OPERATION = { bind: 0x60, bound: 0x61, search: 0x63, extended: 0x77 };
const [SIMPLE, SASL] = [0x80, 0xa3];
const [SUCCESS, IN_PROGRESS] = [0, 14];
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
const MAX_BIND_BYTES = 1 << 16;

function operationOf(bytes: Buffer): Ber | undefined {
  const [id, operation] = bytes[0] === SEQUENCE ? (Ber.at(bytes)?.children ?? []) : [];
  return id?.tag === INTEGER && id.size <= 6 ? operation : undefined;
}

function recognise(bytes: Buffer): Sender | undefined {
  const operation = operationOf(bytes);
  const first = operation?.inner;
  if (!operation || !first) return undefined;
  if (operation.tag === OPERATION.bind && first.tag === INTEGER) return 'client';
  if (operation.tag === OPERATION.search && first.tag === 0x04) return 'client';
  if (operation.tag === OPERATION.extended && first.tag === 0x80) return 'client';
  return operation.tag === OPERATION.bound && first.tag === 0x0a ? 'server' : undefined;
}

/** A name is distinguished, or `DOMAIN\account`, or `account@domain`. */
function accountIn(name: string): { account: string; domain?: string } {
  const [, common] = /^\w+=((?:[^,\\]|\\.)*)/.exec(name) ?? [];
  if (common !== undefined)
    return {
      account: common,
      domain: [...name.matchAll(/,\s*dc=([^,]*)/gi)].map(([, part]) => part).join('.'),
    };
  const [before, after] = name.split(/[\\@]/);
  return name.includes('\\') ? { account: after, domain: before } : { account: before, domain: after };
}

class Ldap implements Framing {
  private readonly tokens: SecurityTokens;

  constructor(private readonly connection: Connection) {
    this.tokens = new SecurityTokens(connection);
  }

  lengthOf(bytes: Buffer): number {
    if (bytes[0] === SEQUENCE) return Ber.at(bytes)?.size ?? (bytes.length < 6 ? NEED_MORE : NO_MESSAGE);
    // TLS has started, or SASL seals the rest.
    this.connection.handOver();
    return NEED_MORE;
  }

  headOf(): number {
    return MAX_BIND_BYTES;
  }

  message(head: Buffer): void {
    const operation = operationOf(head);
    if (operation?.tag === OPERATION.bind) this.bind(operation);
    if (operation?.tag !== OPERATION.bound) return;
    const code = operation.inner?.integer;
    this.tokens.read(operation.content);
    if (code !== undefined && code !== IN_PROGRESS)
      this.tokens.settle(code === SUCCESS, ERRORS[code] ?? `error ${code}`);
  }

  end(): void {
    this.tokens.end();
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
}

export const ldap: StreamProtocol = {
  name: 'ldap',
  recognise,
  open: (connection) => new Framer(new Ldap(connection)),
};
