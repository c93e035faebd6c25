import { mix32 } from '@shared/base/random';

/** Per row of a table: a key that it shares with the rows that belong to it, or 0, and its role among them. */
export interface Ties {
  keys: Float64Array;
  roles: Uint8Array;
}

export const HIGH_WORD = 2 ** 32;

/** A hash of 53 bits, so that an identifier costs no string. */
export function keyOf(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let [low, high] = [0x811c9dc5, end - start];
  for (let at = start; at < end; at++) {
    low = Math.imul(low ^ bytes[at], 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ bytes[at], 0x9e3779b1);
  }
  return (mix32(high) >>> 11) * HIGH_WORD + (mix32(low) >>> 0);
}

export class TiesBuilder {
  private readonly keys: number[] = [];
  private readonly roles: number[] = [];

  add(key: number, role: number): void {
    this.keys.push(key);
    this.roles.push(role);
  }

  finish(): Ties {
    return { keys: new Float64Array(this.keys), roles: new Uint8Array(this.roles) };
  }
}

/** The ties of tables that were put end to end. A part without ties has only zeros. */
export function concatTies(parts: readonly { rows: number; ties?: Ties }[]): Ties {
  const count = parts.reduce((sum, { rows }) => sum + rows, 0);
  const whole = { keys: new Float64Array(count), roles: new Uint8Array(count) };
  let first = 0;
  for (const { rows, ties } of parts) {
    if (ties) whole.keys.set(ties.keys, first);
    if (ties) whole.roles.set(ties.roles, first);
    first += rows;
  }
  return whole;
}
