import { isKerberosPrompt } from '../../../network/windows-codes';
import type { EventFacts } from '../../../traffic/events/event-tables';

const NAME_SERVICES: Partial<Record<number, string>> = { 137: 'nbns', 5353: 'mdns', 5355: 'llmnr' };

export const nameService = (port: number): string => NAME_SERVICES[port] ?? 'dns';

/** In lower case, without its port or the brackets of an IPv6 address. */
export function hostName(text: string): string {
  return text.toLowerCase().replace(/^\[(.*)\](:\d*)?$|^([^:]*):\d*$/, '$1$3');
}

/** Of "TLSv12", "TLS 1.2", "TLSv1" or "SSLv3". */
export function tlsVersion(text: string): string {
  const [, family, major, minor = '0'] = /^(TLS|SSL) ?v?(\d)\.?(\d)?/.exec(text) ?? [];
  if (!family) return text.startsWith('DTLS') ? text : '';
  return family === 'SSL' ? `SSL ${major}` : `${major}.${minor}`;
}

export function certificate(subject: string, issuer: string): EventFacts<'tls'> {
  return { subject, issuer, self_signed: subject !== '' && subject === issuer };
}

export function lastSegment(uri: string): string {
  const path = uri.replace(/[?#].*/, '');
  return path.slice(path.lastIndexOf('/') + 1);
}

export const mailbox = (text: string): string => /<([^>]*)>/.exec(text)?.[1] ?? text;

/** Of "DOMAIN\user" or "user@domain". */
export function account(text: string): EventFacts<'login'> {
  const [, before, name, after] = /^(?:([^\\]*)\\)?(.*?)(?:@([^@]*))?$/s.exec(text.trim()) ?? [];
  return { account: name, domain: before ?? after };
}

export function kerberosOutcome(error: string, granted: boolean): EventFacts<'login'> {
  return { error, result: granted ? 'success' : error && !isKerberosPrompt(error) ? 'failure' : '' };
}

export const resultOf = (accepted: boolean): string => (accepted ? 'success' : 'failure');

/** The bare name of "\pipe\svcctl". Over TCP, logs give the port in its place. */
export function pipeName(text: string): string {
  return /^\d*$/.test(text) ? '' : text.slice(text.lastIndexOf('\\') + 1);
}
