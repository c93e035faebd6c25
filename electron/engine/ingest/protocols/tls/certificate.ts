import { hash, X509Certificate } from 'node:crypto';
import type { EventFacts } from '../../../traffic/events/event-tables';
import { Memo } from '../kit/memo';

type Facts = EventFacts<'tls'>;

const certificates = new Memo<Facts>();

/** Most particular part first, as in RFC 4514. An empty name is undefined, whatever Node's types say. */
const oneLine = (name = ''): string => name.split('\n').reverse().join();

function describe(der: Buffer): Facts {
  try {
    const certificate = new X509Certificate(der);
    const { subject, issuer, subjectAltName = '', validFrom, validTo } = certificate;
    const names = subjectAltName.split(', ').filter((name) => /^(DNS|IP Address):/.test(name));
    return {
      subject: oneLine(subject),
      issuer: oneLine(issuer),
      names: names.map((name) => name.slice(name.indexOf(':') + 1).toLowerCase()).join(' '),
      not_before: Date.parse(validFrom) / 1000,
      not_after: Date.parse(validTo) / 1000,
      self_signed: subject === issuer && certificate.verify(certificate.publicKey),
      sha1: hash('sha1', der),
    };
  } catch {
    // What is no certificate tells nothing.
    return {};
  }
}

export function certificateFacts(der: Buffer): Facts {
  return certificates.get(hash('sha256', der), () => describe(der));
}
