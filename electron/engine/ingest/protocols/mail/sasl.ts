import { accountFacts } from '../kit/accounts';
import type { Witness } from '../kit/decoder';
import { SecurityTokens } from '../windows/security-tokens';

/** Where the account stands in a client's first response. Of other mechanisms, nothing is kept. */
const ACCOUNT_IN: Partial<Record<string, RegExp>> = {
  PLAIN: /^[^\0]*\0([^\0]*)\0/,
  LOGIN: /^(.*)$/,
  'CRAM-MD5': /^(.*) [\da-f]{32}$/,
  XOAUTH2: /^user=(\P{Cc}*)/u,
  OAUTHBEARER: /^n,a=([^,]*)/,
  'SCRAM-SHA-1': /,n=([^,]*)/,
  'SCRAM-SHA-256': /,n=([^,]*)/,
};
const WITH_TOKENS = ['NTLM', 'GSSAPI', 'GSS-SPNEGO'];

/** The logins of a mail protocol, by its own commands or by SASL (RFC 4422). */
export class MailLogins {
  private readonly attempts: SecurityTokens;
  private mechanism = '';
  private wantsAccount = false;

  constructor(
    witness: Witness,
    private readonly protocol: string,
  ) {
    this.attempts = new SecurityTokens(witness);
  }

  attempt(request: string, name: string): void {
    this.attempts.begin({ protocol: this.protocol, request, ...accountFacts(name) });
  }

  /** Takes what follows AUTH: the mechanism, and perhaps the first response. */
  begin(words: string): void {
    const [mechanism, first] = words.split(' ');
    this.end();
    this.mechanism = mechanism.toUpperCase();
    this.wantsAccount = true;
    if (first) this.respond(first);
  }

  /** Takes a line of the client's, if it belongs to an exchange that is under way. */
  respond(line: string): boolean {
    const { mechanism } = this;
    if (mechanism === '' || /[^\w+/=]/.test(line)) return false;
    const response = Buffer.from(line, 'base64');
    if (WITH_TOKENS.includes(mechanism)) this.attempts.read(response);
    else if (this.wantsAccount)
      this.attempt(mechanism, ACCOUNT_IN[mechanism]?.exec(response.toString())?.[1] ?? '');
    this.wantsAccount = false;
    return true;
  }

  challenge(base64: string): void {
    if (WITH_TOKENS.includes(this.mechanism)) this.attempts.read(Buffer.from(base64, 'base64'));
  }

  /** A line of the client's was lost. */
  miss(): void {
    if (this.wantsAccount) this.attempt(this.mechanism, '');
    this.wantsAccount = false;
  }

  settle(isAccepted: boolean, error?: string): void {
    this.attempts.settle(isAccepted, error);
    this.end();
  }

  end(): void {
    this.attempts.end();
    this.mechanism = '';
    this.wantsAccount = false;
  }
}
