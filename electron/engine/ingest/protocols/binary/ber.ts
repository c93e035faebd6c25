import { nameIn, u8 } from './fields';

export const INTEGER = 0x02;
export const SEQUENCE = 0x30;
/** The tag of a constructed, context-specific field. */
export const field = (number: number): number => 0xa0 + number;

const MAX_CHILDREN = 64;

/** An ASN.1 value (X.690). Libraries refuse a value that a snap length has cut, and its start is what we need. */
export class Ber {
  private constructor(
    readonly tag: number,
    /** As much as was captured. */
    readonly content: Buffer,
    /** With its header, as declared. */
    readonly size: number,
  ) {}

  static at(bytes: Buffer, at = 0): Ber | undefined {
    const first = u8(bytes, at + 1);
    const lengthBytes = first < 0x80 ? 0 : first - 0x80;
    const start = at + 2 + lengthBytes;
    if (lengthBytes > 4 || start > bytes.length) return undefined;
    const length = lengthBytes > 0 ? bytes.readUIntBE(at + 2, lengthBytes) : first & 0x7f;
    return new Ber(bytes[at], bytes.subarray(start, start + length), start - at + length);
  }

  get children(): Ber[] {
    const children: Ber[] = [];
    for (
      let at = 0, child;
      children.length < MAX_CHILDREN && (child = Ber.at(this.content, at));
      at += child.size
    )
      children.push(child);
    return children;
  }

  /** The one value that an explicit tag wraps. */
  get inner(): Ber | undefined {
    return Ber.at(this.content);
  }

  /** The value of a sequence's explicitly tagged field. */
  field(number: number): Ber | undefined {
    return this.children.find(({ tag }) => tag === field(number))?.inner;
  }

  get integer(): number {
    const { length } = this.content;
    return length >= 1 && length <= 6 ? this.content.readIntBE(0, length) : NaN;
  }

  get text(): string {
    return nameIn(this.content, 'utf8');
  }
}
