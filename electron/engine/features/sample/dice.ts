import { seededRandom, type Random } from '@shared/base/random';

/** The draws that the sample is made of. */
export class Dice {
  readonly next: Random;
  private readonly pool: Buffer;

  constructor(seed: number) {
    this.next = seededRandom(seed);
    this.pool = Buffer.from(Uint32Array.from({ length: 1 << 16 }, () => this.next() * 2 ** 32).buffer);
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  /** Both ends included. */
  whole(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  /** Mostly near `median`, now and then several times more or less. */
  around(median: number, spread = 1): number {
    return Math.ceil(median * Math.exp(2 * spread * (this.next() + this.next() + this.next() - 1.5)));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.whole(0, items.length - 1)];
  }

  /** Favours the first items, as people favour a few sites and products. */
  popular<T>(items: readonly T[]): T {
    return items[Math.floor((items.length + 1) ** this.next()) - 1];
  }

  text(alphabet: string, length: number): string {
    return Array.from({ length }, () => alphabet[this.whole(0, alphabet.length - 1)]).join('');
  }

  /** Up to 64 kB that look encrypted. */
  noise(length: number): Buffer {
    const start = this.whole(0, this.pool.length - length);
    return this.pool.subarray(start, start + length);
  }
}
