import { isKerberosPrompt, kerberosCipher, kerberosError } from '../../../network/windows-codes';
import type { EventFacts } from '../../../traffic/events/event-tables';
import { Ber, SEQUENCE } from '../binary/ber';

// RFC 4120, sections 5.3 to 5.9.
export const TAG = { asReq: 0x6a, asRep: 0x6b, tgsReq: 0x6c, tgsRep: 0x6d, apReq: 0x6e, error: 0x7e };
const VERSION = 5;
/** An encrypted timestamp, a certificate (RFC 4556) or an armoured exchange (RFC 6113). */
const PROOFS = [2, 14, 15, 16, 136, 138];
const NETBIOS_ADDRESS = 20;

type Facts = EventFacts<'login'>;

/** The tag of the Kerberos message that starts here, or 0. */
export function kerberosTag(bytes: Buffer): number {
  const tag = bytes[0];
  if (!(tag >= TAG.asReq && tag <= TAG.apReq) && tag !== TAG.error) return 0;
  const body = Ber.at(bytes)?.inner;
  return body?.tag === SEQUENCE && body.inner?.inner?.integer === VERSION ? tag : 0;
}

const principal = (name?: Ber): string | undefined =>
  name
    ?.field(1)
    ?.children.map(({ text }) => text)
    .join('/');

const cipherOf = (code?: Ber): string | undefined => code && kerberosCipher(code.integer);

function ticketFacts(ticket?: Ber): Facts {
  return {
    service: principal(ticket?.inner?.field(2)),
    cipher: cipherOf(ticket?.inner?.field(3)?.field(0)),
  };
}

function requestFacts(message: Ber, isFirstTicket: boolean): Facts {
  const body = message.field(4);
  const hasProof = message.field(3)?.children.some((data) => PROOFS.includes(data.field(1)?.integer ?? 0));
  const machine = body?.field(9)?.children.find((address) => address.field(0)?.integer === NETBIOS_ADDRESS);
  return {
    request: isFirstTicket ? 'AS' : 'TGS',
    account: principal(body?.field(1)),
    domain: body?.field(2)?.text,
    service: principal(body?.field(3)),
    workstation: machine?.field(1)?.text.trim(),
    asked_cipher: cipherOf(body?.field(8)?.inner),
    unproved: isFirstTicket && body !== undefined && !hasProof,
  };
}

function errorFacts(message: Ber): Facts {
  const code = message.field(6)?.integer;
  const error = code === undefined ? undefined : kerberosError(code);
  return {
    account: principal(message.field(8)),
    domain: message.field(9)?.text,
    service: principal(message.field(10)),
    error,
    result: error && isKerberosPrompt(error) ? undefined : 'failure',
  };
}

/** For a message that `kerberosTag` knows. */
export function kerberosFacts(bytes: Buffer): Facts {
  const tag = bytes[0];
  const message = Ber.at(bytes)?.inner;
  if (!message) return {};
  if (tag === TAG.asReq || tag === TAG.tgsReq) return requestFacts(message, tag === TAG.asReq);
  if (tag === TAG.error) return errorFacts(message);
  if (tag === TAG.apReq)
    return {
      request: 'AP',
      domain: message.field(3)?.inner?.field(1)?.text,
      ...ticketFacts(message.field(3)),
    };
  return {
    request: tag === TAG.asRep ? 'AS' : 'TGS',
    account: principal(message.field(4)),
    domain: message.field(3)?.text,
    result: 'success',
    ...ticketFacts(message.field(5)),
  };
}
