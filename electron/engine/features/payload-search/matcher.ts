/** Once in this state, a text has been found. */
export const FOUND = 0xffff;

const isUpperCase = (byte: number): boolean => byte >= 0x41 && byte <= 0x5a;

/**
 * Aho and Corasick's automaton, as a table of the next state for each state and byte. All that a search remembers is
 * one number, so it can go on in a flow's next packet.
 */
export function buildMatcher(patterns: Uint8Array[], ignoresCase: boolean): Uint16Array {
  const folded = (byte: number): number => (ignoresCase && isUpperCase(byte) ? byte + 0x20 : byte);
  const next = new Uint16Array(256 * patterns.reduce((states, { length }) => states + length, 1));
  let states = 1;
  for (const pattern of patterns) {
    let state = 0;
    for (let at = 0; at < pattern.length && state !== FOUND; at++) {
      const slot = 256 * state + folded(pattern[at]);
      if (at === pattern.length - 1) next[slot] = FOUND;
      state = next[slot] ||= states++;
    }
  }
  // Breadth first, each state with the one that its longest proper suffix leads to.
  const queue: [state: number, fallback: number][] = [[0, 0]];
  for (const [state, fallback] of queue) {
    for (let byte = 0; byte < 256; byte++) {
      const slot = 256 * state + byte;
      const instead = state === 0 ? 0 : next[256 * fallback + byte];
      if (next[slot] === 0 || instead === FOUND) next[slot] = instead;
      else if (next[slot] !== FOUND) queue.push([next[slot], instead]);
    }
    for (let byte = 0; byte < 256; byte++) next[256 * state + byte] = next[256 * state + folded(byte)];
  }
  return next;
}

export function advance(
  next: Uint16Array,
  from: number,
  bytes: Uint8Array,
  start: number,
  end: number,
): number {
  let state = from;
  for (let at = start; at < end && state !== FOUND; at++) state = next[(state << 8) | bytes[at]];
  return state;
}
