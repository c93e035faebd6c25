/** Below this, the built-in sort is as fast. */
const MANY = 2048;
const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Sorts in place. Rows and codes are whole numbers and often in order already, and then it takes linear time. */
export function sortNumbers<Values extends Uint32Array | Float64Array>(values: Values): Values {
  if (values.length < MANY) return values.sort() as Values;
  let [isAscending, usedBits] = [true, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value !== value >>> 0) return values.sort() as Values;
    isAscending &&= at === 0 || value >= values[at - 1];
    usedBits |= value;
  }
  if (!isAscending) values.set(radixSorted(new Uint32Array(values), 32 - Math.clz32(usedBits)));
  return values;
}

function radixSorted(values: Uint32Array, bits: number): Uint32Array {
  let [from, to]: Uint32Array[] = [values, new Uint32Array(values.length)];
  for (let shift = 0; shift < bits; shift += DIGIT_BITS) {
    const next = new Uint32Array(DIGIT_MASK + 2);
    for (let at = 0; at < from.length; at++) next[((from[at] >>> shift) & DIGIT_MASK) + 1]++;
    for (let digit = 1; digit <= DIGIT_MASK; digit++) next[digit] += next[digit - 1];
    for (let at = 0; at < from.length; at++) to[next[(from[at] >>> shift) & DIGIT_MASK]++] = from[at];
    [from, to] = [to, from];
  }
  return from;
}
