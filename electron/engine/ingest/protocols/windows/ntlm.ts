import type { EventFacts } from '../../../traffic/events/event-tables';
import { nameIn, slice, u16le, u32le, u8 } from '../binary/fields';

// MS-NLMP, section 2.2.
export const NTLM_SIGNATURE = Buffer.from('NTLMSSP\0', 'latin1');
export const NTLM_TYPE = { challenge: 2, authenticate: 3 };
const FLAG = { unicode: 1, version: 0x02000000 };
const PAIR = { end: 0, netbiosComputer: 1, dnsComputer: 3 };

export const ntlmType = (message: Buffer): number => u32le(message, 8);

/** What the length and offset at `at` point to. */
const payload = (message: Buffer, at: number): Buffer =>
  slice(message, u32le(message, at + 4), u16le(message, at));

function systemOf(message: Buffer, flags: number, at: number): string | undefined {
  const build = u16le(message, at + 2);
  // Samba and others send a version with no build.
  if (!(flags & FLAG.version) || build === 0) return undefined;
  return `Windows ${u8(message, at)}.${u8(message, at + 1)} build ${build}`;
}

export function challengeFacts(message: Buffer): EventFacts<'login'> {
  const pairs = payload(message, 40);
  let name: string | undefined;
  for (let at = 0; u16le(pairs, at) !== PAIR.end; at += 4 + u16le(pairs, at + 2)) {
    const id = u16le(pairs, at);
    if (id === PAIR.dnsComputer || (id === PAIR.netbiosComputer && !name))
      name = nameIn(slice(pairs, at + 4, u16le(pairs, at + 2)), 'utf16le') || name;
  }
  return { server_name: name, server_software: systemOf(message, u32le(message, 20), 48) };
}

export function authenticateFacts(message: Buffer): EventFacts<'login'> {
  // The oldest clients start their payload where the flags would be.
  const hasFlags = [16, 32, 40].every((at) => u32le(message, at) >= 64 || u16le(message, at - 4) === 0);
  const flags = hasFlags ? u32le(message, 60) : 0;
  const text = (at: number): string =>
    nameIn(payload(message, at), flags & FLAG.unicode ? 'utf16le' : 'latin1');
  const proofBytes = u16le(message, 20);
  return {
    request: proofBytes === 0 ? 'anonymous' : proofBytes === 24 ? 'NTLMv1' : 'NTLMv2',
    domain: text(28),
    account: text(36),
    workstation: text(44),
    client_software: systemOf(message, flags, 64),
  };
}
