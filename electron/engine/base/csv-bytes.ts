const [MINUS, POINT, ZERO] = Buffer.from('-.0');
const MILLION = 1e6;
/** Below this, a number's millionths are exact, and its whole part fits 31 bits. */
const PLAIN_BELOW = 1e9;
const LONGEST_PLAIN = '-1000000000.000000'.length;

/** Collects cells as UTF-8. A string for each of many millions would cost several times as much. */
export class CsvBytes {
  length = 0;
  private bytes = Buffer.allocUnsafe(1 << 17);

  addByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  addText(text: string): void {
    this.reserve(3 * text.length);
    const { bytes, length } = this;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit > 0x7f) return void (this.length += bytes.write(text, length));
      bytes[length + at] = unit;
    }
    this.length += text.length;
  }

  /** To a millionth. NaN is an empty cell. */
  addNumber(value: number): void {
    if (Number.isNaN(value)) return;
    if (value === 0) return this.addByte(ZERO);
    if (Math.abs(value) >= PLAIN_BELOW)
      return this.addText(String(Number.isInteger(value) ? value : Math.round(value * MILLION) / MILLION));
    this.reserve(LONGEST_PLAIN);
    const millionths = Math.round(value * MILLION);
    if (millionths < 0) this.bytes[this.length++] = MINUS;
    const whole = (Math.abs(millionths) / MILLION) | 0;
    const fraction = (Math.abs(millionths) - whole * MILLION) | 0;
    let digits = 1;
    for (let rest = whole; rest >= 10; rest = (rest / 10) | 0) digits++;
    this.addDigits(whole, digits);
    if (fraction === 0) return;
    this.bytes[this.length++] = POINT;
    this.addDigits(fraction, 6);
    while (this.bytes[this.length - 1] === ZERO) this.length--;
  }

  /** A copy of all so far, which is then forgotten. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  private addDigits(value: number, digits: number): void {
    const { bytes, length } = this;
    for (let at = length + digits - 1; at >= length; at--, value = (value / 10) | 0)
      bytes[at] = ZERO + (value % 10);
    this.length += digits;
  }

  private reserve(room: number): void {
    if (this.length + room > this.bytes.length)
      this.bytes = Buffer.concat([this.bytes], 2 * (this.length + room));
  }
}
