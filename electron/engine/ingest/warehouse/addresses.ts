import { prefixMask, type AddressWords, type Network } from '@shared/network/addresses';
import type { ColumnKind } from './columns';
import { anyOf } from './sql';

const sixteen = (value: string): string => `toFixedString(${value}, 16)`;
const hexOf = (words: readonly number[]): string =>
  words.map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
const IPV4_HEAD = `unhex('${hexOf([0, 0, 0xffff])}')`;
const NO_TAIL = `unhex('${hexOf([0, 0, 0])}')`;

export const addressLiteral = (words: AddressWords | number[]): string => sixteen(`unhex('${hexOf(words)}')`);

/** How a table holds its addresses. Flows are grouped by them as they are, and only the sums are converted. */
export class AddressForm {
  constructor(
    private readonly kind: ColumnKind,
    /** The function that gives zeros for a text that is no address. Its name changed in ClickHouse 22. */
    private readonly parser: string,
  ) {}

  /** Sixteen bytes, with IPv4 as ::ffff:a.b.c.d. */
  bytes(value: string): string {
    switch (this.kind) {
      case 'text':
        return `${this.parser}(if(position(${value}, ':') > 0, ${value}, concat('::ffff:', ${value})))`;
      case 'ipv6':
        return `reinterpretAsFixedString(${value})`;
      case 'bytes': {
        // goflow2 leaves the four bytes of IPv4 at the front.
        const isShort = `substring(${value}, 5, 12) = ${NO_TAIL}`;
        const widened = `concat(${IPV4_HEAD}, substring(${value}, 1, 4))`;
        return sixteen(`if(${isShort}, ${widened}, substring(${value}, 1, 16))`);
      }
      default:
        return `reinterpretAsFixedString(IPv4ToIPv6(toUInt32(${value})))`;
    }
  }

  text(value: string): string {
    if (this.kind === 'text') return value;
    if (this.kind === 'ipv6' || this.kind === 'bytes') return `IPv6NumToString(${this.bytes(value)})`;
    return `IPv4NumToString(toUInt32(${value}))`;
  }

  /** Logs of link-layer traffic leave a blank or a hardware address. The shortest dotted one has 7 signs. */
  isUnreadable(value: string, bytes = this.bytes(value)): string {
    return this.kind === 'text'
      ? `(length(${value}) < 7 AND position(${value}, '::') = 0 OR ${bytes} = ${addressLiteral([0, 0, 0, 0])} AND ${value} != '::')`
      : '0';
  }
}

export function isWithin(bytes: string, blocks: readonly Network[]): string {
  return anyOf(
    blocks.map(({ words, prefix }) => {
      const last = words.map((word, at) => word | ~prefixMask(prefix, at));
      return `(${bytes} >= ${addressLiteral(words)} AND ${bytes} <= ${addressLiteral(last)})`;
    }),
  );
}

export const endsIn255 = (bytes: string): string =>
  `(substring(${bytes}, 1, 12) = ${IPV4_HEAD} AND substring(${bytes}, 16, 1) = unhex('ff'))`;
