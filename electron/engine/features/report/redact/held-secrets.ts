import { TCP } from '@shared/network/protocols';
import { parseRequest, requestEnds } from '../../../network/http-request';
import { openPackets } from '../../../ingest/capture/packet-store';
import { looksLikeToken, MASK, percentDecoded, soundsSecret } from '../../../network/masking';
import { findText } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';
import { isCommonWord } from './common-words';

/** The credentials that a capture holds in the clear. Each maps to true if it is an everyday word too. */
export type HeldSecrets = Map<string, boolean>;

const READ_BYTES = 16_384;
const [SHORTEST, LONGEST] = [4, 2000];
/** Tokens leave room for passwords, of which there are far fewer. */
const [MOST_TOKENS, MOST_SECRETS] = [300_000, 400_000];
/** A client that tries more passwords than this on one server is going through a dictionary. */
const MOST_HONEST_TRIES = 10;
const TERMINAL_PORTS = [23, 513];
const PASSWORD_NAME = /pass|pwd|^pw|^pin$|secret|contrase|clave|senha/i;
const PUBLIC_HEADER = /^(?:host|user-agent|referer|origin|accept|content-|if-|sec-ch)/;
/** Of FTP, POP3, IMAP and Redis. */
const PASSWORD_COMMAND =
  /^(?:PASS |\w{1,16} LOGIN \S+ |AUTH\r\n\$\d+\r\n|AUTH (?!PLAIN|LOGIN|TLS|SSL))"?([^\r\n"]+)/gim;
/** RFC 4616's one message, or the second of LOGIN's two. */
const SASL = /AUTH(?:ENTICATE)? (?:PLAIN\s+|LOGIN\s+\S+\r\n)([\w+/=]+)/gi;
const USER = /^(?:USER|\w{1,16} LOGIN) "?([^\s"]+)/im;

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString();

interface Found {
  passwords: string[];
  tokens: string[];
}

function inRequests(stream: Buffer): Found {
  const found: Found = { passwords: [], tokens: [] };
  requestEnds(stream, false).forEach((end, at, ends) => {
    const { headers, parameters } = parseRequest(stream.toString('latin1', ends[at - 1], end));
    for (const { name, raw } of [...headers.filter(({ name }) => !PUBLIC_HEADER.test(name)), ...parameters]) {
      const value = Buffer.from(percentDecoded(raw), 'latin1').toString();
      const basic = /^Basic (\S+)/i.exec(raw)?.[1];
      if (basic) found.passwords.push(decoded(basic).replace(/^[^:]*:/, ''));
      if (PASSWORD_NAME.test(name)) found.passwords.push(raw, value);
      for (const [, nested] of value.matchAll(/(?:pass|pwd)\w{0,8}=([^&\s]+)/gi))
        found.passwords.push(nested);
      const isSecret = (word: string): boolean =>
        word.split('.').some(looksLikeToken) || (soundsSecret(name) && word.length >= 6 && /\d/.test(word));
      found.tokens.push(...`${raw} ${value}`.split(/[\s;,&"]+|=(?=[^=\s])/).filter(isSecret));
    }
  });
  return found;
}

function inDialogue(text: string, isTerminal: boolean): Found {
  const tokens = Array.from(text.matchAll(SASL), ([, message]) => message);
  // A terminal's second line answers the prompt for a password.
  const typed = isTerminal
    ? text.replace(/\xff\xfa[^]*?\xff\xf0|\xff[\xfb-\xfe][^]/g, '').split(/[\r\n\0]+/, 2)
    : [];
  return {
    passwords: [
      ...Array.from(text.matchAll(PASSWORD_COMMAND), ([, password]) => password),
      ...tokens.map((message) => decoded(message).split('\0').at(-1) ?? ''),
      ...typed.slice(1),
    ],
    tokens,
  };
}

export function findSecrets(traffic: Traffic): HeldSecrets {
  const { flows, texts } = traffic;
  const secrets: HeldSecrets = new Map();
  const add = (secret: string, isWord: boolean, room: number): void => {
    // A slice would keep the whole request that it was cut from.
    if (secret.length >= SHORTEST && secret.length <= LONGEST && secrets.size < room)
      secrets.set(Buffer.from(secret).toString(), isWord && secrets.get(secret) !== false);
  };
  const [http, ...encrypted] = ['http', 'tls', 'ssh'].map((name) => findText(texts, name));
  const tries = new Map<string, Set<string>>();
  const packets = openPackets(traffic);
  try {
    for (let flow = 0; flow < flows.count; flow++) {
      if (flows.proto[flow] !== TCP || encrypted.includes(flows.service[flow])) continue;
      const stream = Buffer.from(packets.stream(flow, false, Math.min(READ_BYTES, flows.srcBytes[flow])));
      if (stream.length === 0) continue;
      const text = flows.service[flow] === http ? '' : stream.toString('latin1');
      const { passwords, tokens } = text
        ? inDialogue(text, TERMINAL_PORTS.includes(flows.dport[flow]))
        : inRequests(stream);
      for (const token of tokens) add(token, false, MOST_TOKENS);
      for (const password of passwords) {
        const pair = `${flows.src[flow]} ${flows.dst[flow]}`;
        const tried = tries.get(pair) ?? new Set();
        if (tried.size <= MOST_HONEST_TRIES) tries.set(pair, tried.add(password));
        const isGuess =
          flows.logins[flow] === 0 && (flows.failedLogins[flow] > 0 || tried.size > MOST_HONEST_TRIES);
        const isWord =
          password === USER.exec(text)?.[1] ||
          (/^(?:\p{L}+|\d{4})$/u.test(password) && (isGuess || isCommonWord(password.toLowerCase())));
        add(password, isWord, MOST_SECRETS);
      }
    }
  } finally {
    packets.close();
  }
  return secrets;
}

const WORD_START = /(?<![\p{L}\p{N}])\S|(?<=%[\da-f]{2})\w|[^\s\p{L}\p{N}]/giu;
const CALLED_A_PASSWORD = /(?:pass\w*|pwd|pin)(?: (?:is|was|of))?\W{1,4}$/i;

/** Gives a function that masks the secrets in a text. An everyday word goes only where the text calls it a password. */
export function secretMasker(secrets: HeldSecrets): (text: string) => string {
  const lengths = new Map<string, Set<number>>();
  for (const secret of secrets.keys()) {
    const start = secret.slice(0, SHORTEST);
    lengths.set(start, (lengths.get(start) ?? new Set<number>()).add(secret.length));
  }
  return (text) => {
    let [masked, from] = ['', 0];
    for (const { index } of secrets.size > 0 ? text.matchAll(WORD_START) : []) {
      const fitting = [...(lengths.get(text.slice(index, index + SHORTEST)) ?? [])].filter((length) => {
        const isWord = secrets.get(text.slice(index, index + length));
        if (
          isWord === undefined ||
          /^[\p{L}\p{N}]{2}$/u.test(text.slice(index + length - 1, index + length + 1))
        )
          return false;
        return !isWord || CALLED_A_PASSWORD.test(text.slice(Math.max(0, index - 24), index));
      });
      if (index < from || fitting.length === 0) continue;
      masked += text.slice(from, index) + MASK;
      from = index + Math.max(...fitting);
    }
    return masked + text.slice(from);
  };
}
