import { hash } from 'node:crypto';
import type { EventFacts } from '../../../traffic/events/event-tables';
import { uint16 } from '../kit/bytes';
import { Memo } from '../kit/memo';
import { TextBuffer } from '../kit/text-buffer';
import * as L from './layout';

type Facts = EventFacts<'tls'>;

const EXTENSION = { groups: 10, pointFormats: 11, signatures: 13, alpn: 16, versions: 43 };
const VERSIONS = ['SSL 3', '1.0', '1.1', '1.2', '1.3'];
const SSL_3 = 0x0300;
const TLS_1_3_DRAFT = 0x7f;

const text = new TextBuffer();
const fingerprints = new Memo<[ja3: string, ja4: string]>();

/** Values that clients strew in at random (RFC 8701). */
const isGrease = (value: number): boolean => (value & 0x0f0f) === 0x0a0a && value >> 8 === (value & 255);

function numbersIn(bytes: Buffer, start: number, end: number): number[] {
  const numbers = [];
  for (let at = start; at + 2 <= end; at += 2)
    if (!isGrease(uint16(bytes, at))) numbers.push(uint16(bytes, at));
  return numbers;
}

/** The whole extensions of a hello. */
class Extensions {
  readonly types: number[] = [];
  private readonly starts: number[] = [];

  constructor(private readonly hello: Buffer) {
    for (let at = L.firstExtensionAt(hello, 0); at + 4 + uint16(hello, at + 2) <= hello.length;) {
      if (!isGrease(uint16(hello, at))) {
        this.types.push(uint16(hello, at));
        this.starts.push(at + 4);
      }
      at += 4 + uint16(hello, at + 2);
    }
  }

  /** Its data after the first `skipped` bytes. */
  range(type: number, skipped: number): [start: number, end: number] {
    const start = this.starts[this.types.indexOf(type)];
    return start ? [start + skipped, start + uint16(this.hello, start - 2)] : [0, 0];
  }

  numbers(type: number, skipped: number): number[] {
    return numbersIn(this.hello, ...this.range(type, skipped));
  }

  get firstAlpn(): string {
    const [start, end] = this.range(EXTENSION.alpn, 3);
    return start < end
      ? this.hello.toString('latin1', start, Math.min(end, start + this.hello[start - 1]))
      : '';
  }
}

const asHex = (values: number[]): string => values.map((value) => value.toString(16).padStart(4, '0')).join();
const sorted = (values: number[]): number[] => values.toSorted((a, b) => a - b);
const twoDigits = (count: number): string => String(Math.min(99, count)).padStart(2, '0');
const shortHash = (list: string): string => (list ? hash('sha256', list).slice(0, 12) : '0'.repeat(12));

/** As in https://github.com/FoxIO-LLC/ja4/blob/main/technical_details/JA4.md, less the letter of the transport. */
function ja4Of(
  version: number,
  ciphers: number[],
  types: number[],
  signatures: number[],
  alpn: string,
): string {
  const ends = (word: string): string => word[0] + word[word.length - 1];
  const isPlain = alpn !== '' && /^[a-z\d]{2}$/i.test(ends(alpn));
  const others = asHex(sorted(types.filter((type) => type !== L.SERVER_NAME && type !== EXTENSION.alpn)));
  return [
    (['s3', '10', '11', '12', '13'][version - SSL_3] ?? '00') +
      (types.includes(L.SERVER_NAME) ? 'd' : 'i') +
      twoDigits(ciphers.length) +
      twoDigits(types.length) +
      ends(isPlain ? alpn : Buffer.from(alpn || '\0', 'latin1').toString('hex')),
    shortHash(asHex(sorted(ciphers))),
    shortHash(others && signatures.length > 0 ? `${others}_${asHex(signatures)}` : others),
  ].join('_');
}

/** Of a hello that is cut, only the name is taken: its fingerprints would be another client's. */
export function readClientHello(hello: Buffer, facts: Facts): void {
  if (L.findServerName(hello, 0, hello.length, text)) facts.server_name = text.toString();
  const at = L.ciphersAt(hello, 0);
  const ciphersEnd = at + 2 + uint16(hello, at);
  if (hello.length < L.messageEnd(hello, 0) || ciphersEnd > hello.length) return;
  const extensions = new Extensions(hello);
  const { types, firstAlpn } = extensions;
  const ciphers = numbersIn(hello, at + 2, ciphersEnd);
  const version = uint16(hello, L.HANDSHAKE_HEADER_BYTES);
  const groups = extensions.numbers(EXTENSION.groups, 2);
  const formats = hello.subarray(...extensions.range(EXTENSION.pointFormats, 1));
  const signatures = extensions.numbers(EXTENSION.signatures, 2);
  const highest = sorted(extensions.numbers(EXTENSION.versions, 1)).at(-1) ?? version;
  const ja3Text = `${version},${ciphers.join('-')},${types.join('-')},${groups.join('-')},${formats.join('-')}`;
  const [ja3, ja4] = fingerprints.get(`${ja3Text} ${highest} ${signatures.join()} ${firstAlpn}`, () => [
    hash('md5', ja3Text),
    ja4Of(highest, ciphers, types, signatures, firstAlpn),
  ]);
  facts.ja3 = ja3;
  facts.ja4 = (facts.protocol === 'quic' ? 'q' : 't') + ja4;
  facts.alpn ||= firstAlpn;
}

export function readServerHello(hello: Buffer, facts: Facts): void {
  const extensions = new Extensions(hello);
  const [chosen] = extensions.numbers(EXTENSION.versions, 0);
  const version = chosen ?? uint16(hello, L.HANDSHAKE_HEADER_BYTES);
  // TLS 1.3 calls itself 1.2 until its extensions.
  if (chosen !== undefined || hello.length === L.messageEnd(hello, 0) || version < SSL_3 + 3)
    facts.version = version >> 8 === TLS_1_3_DRAFT ? '1.3' : (VERSIONS[version - SSL_3] ?? '');
  facts.alpn = extensions.firstAlpn || facts.alpn;
}
