import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import type { Witness } from '../kit/decoder';
import { kerberosFacts, kerberosTag, TAG } from './kerberos-messages';
import { authenticateFacts, challengeFacts, NTLM_SIGNATURE, NTLM_TYPE, ntlmType } from './ntlm';

/** The wrappers of SPNEGO and GSS-API are no longer than this. */
const MAX_WRAPPER_BYTES = 160;

function kerberosIn(token: Buffer, tag: number): Buffer | undefined {
  for (let at = token.indexOf(tag); at >= 0 && at < MAX_WRAPPER_BYTES; at = token.indexOf(tag, at + 1))
    if (kerberosTag(token.subarray(at))) return token.subarray(at);
  return undefined;
}

/** Follows NTLM or Kerberos inside another protocol, which passes on the tokens and tells the outcome. */
export class SecurityTokens {
  /** Of the latest attempt. Kerberos hides it. */
  account = '';
  private server: EventFacts<'login'> = {};
  private attempt?: { place: Place; facts: EventFacts<'login'> };

  constructor(private readonly witness: Witness) {}

  /** Takes a token of either side, bare or wrapped. True if it is an attempt to log in. */
  read(token: Buffer): boolean {
    const at = token.indexOf(NTLM_SIGNATURE);
    if (at >= 0) {
      const message = token.subarray(at);
      if (ntlmType(message) === NTLM_TYPE.challenge) this.server = challengeFacts(message);
      if (ntlmType(message) !== NTLM_TYPE.authenticate) return false;
      this.begin({ protocol: 'ntlm', ...this.server, ...authenticateFacts(message) });
      return true;
    }
    const request = kerberosIn(token, TAG.apReq);
    if (request) this.begin({ protocol: 'kerberos', ...kerberosFacts(request) });
    const refusal = request ? undefined : kerberosIn(token, TAG.error);
    if (refusal) this.settle(false, kerberosFacts(refusal).error);
    return request !== undefined;
  }

  /** For an attempt that the carrying protocol spells out itself. */
  begin(facts: EventFacts<'login'>): void {
    this.end();
    this.account = facts.account ?? '';
    this.attempt = { place: this.witness.here(), facts };
  }

  /** The server's verdict on the attempt, if there is one. */
  settle(isAccepted: boolean, error?: string): void {
    if (this.attempt)
      Object.assign(this.attempt.facts, isAccepted ? { result: 'success' } : { result: 'failure', error });
    this.end();
  }

  /** Reports an attempt whose outcome was not seen. */
  end(): void {
    if (this.attempt) this.witness.emit('login', this.attempt.place, this.attempt.facts);
    this.attempt = undefined;
  }
}
