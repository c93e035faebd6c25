import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { accountFacts } from '../kit/accounts';
import type { Connection } from '../kit/decoder';
import { SecurityTokens } from '../windows/security-tokens';
import { parameterOf, type Headers } from './headers';

export interface HttpLogin {
  place: Place;
  facts: EventFacts<'login'>;
  /** As sent, to know it again. It never leaves the decoder. */
  credentials: string;
  refusal: number;
}

const [UNAUTHORIZED, FORBIDDEN, PROXY_UNAUTHORIZED] = [401, 403, 407];
const SERVER_ERROR = 500;
const TOKEN_SCHEMES = ['ntlm', 'negotiate', 'kerberos'];

function schemeOf(header: string): [scheme: string, rest: string] {
  const space = header.indexOf(' ');
  return space < 0 ? ['', ''] : [header.slice(0, space).toLowerCase(), header.slice(space)];
}

/** The logins of one connection. Clients repeat theirs with every request, and that is no new attempt. */
export class HttpLogins {
  private accepted = '';
  private tokens?: SecurityTokens;

  constructor(private readonly connection: Connection) {}

  request(headers: Headers): HttpLogin | undefined {
    const credentials = headers['proxy-authorization'] || headers.authorization;
    if (credentials === '') return undefined;
    const [scheme, rest] = schemeOf(credentials);
    if (TOKEN_SCHEMES.includes(scheme)) this.readToken(rest);
    if (scheme !== 'basic' && scheme !== 'digest') return undefined;
    // Without a colon, all of it may be a secret.
    const name =
      scheme === 'basic'
        ? (/^([^:]*):/.exec(Buffer.from(rest, 'base64').toString())?.[1] ?? '')
        : parameterOf(rest, 'username');
    return {
      place: this.connection.here(),
      facts: { protocol: 'http', request: scheme === 'basic' ? 'Basic' : 'Digest', ...accountFacts(name) },
      credentials: scheme === 'basic' ? credentials : name,
      refusal: headers['proxy-authorization'] ? PROXY_UNAUTHORIZED : UNAUTHORIZED,
    };
  }

  /** Windows' schemes log in the connection, in several steps. */
  response(status: number, headers: Headers): void {
    this.tokens?.settle(status !== UNAUTHORIZED && status !== PROXY_UNAUTHORIZED);
    const [scheme, rest] = schemeOf(headers['proxy-authenticate'] || headers['www-authenticate']);
    if (TOKEN_SCHEMES.includes(scheme)) this.readToken(rest);
  }

  end(): void {
    this.tokens?.end();
  }

  /** `status` is NaN if no response was seen. */
  settle({ place, facts, credentials, refusal }: HttpLogin, status: number): void {
    const isRefused = status === refusal;
    if (!isRefused && credentials === this.accepted) return;
    const isAccepted = !isRefused && status < SERVER_ERROR && status !== FORBIDDEN;
    this.accepted = isAccepted ? credentials : '';
    const result = isRefused ? 'failure' : isAccepted ? 'success' : '';
    this.connection.emit('login', place, { ...facts, result });
  }

  private readToken(base64: string): void {
    (this.tokens ??= new SecurityTokens(this.connection)).read(Buffer.from(base64, 'base64'));
  }
}
