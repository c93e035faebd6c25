import type { Range } from './ranges';
import type { Content } from './signature';

/** Where a content was found, and the match of the content before it. */
interface Step extends Range {
  previous?: Step;
}

const START: Step = { start: 0, end: 0 };

/** The places of `pattern` that begin at `from` or later and end by `to`. */
function occurrences(text: string, pattern: string, from: number, to: number): number[] {
  const [places, searched] = [[] as number[], text.slice(0, Math.max(0, to))];
  for (let at = searched.indexOf(pattern, from); at >= 0; at = searched.indexOf(pattern, at + 1))
    places.push(at);
  return places;
}

/** Every way to go on from `steps`, which ascend. Keeping all of them spares the backtracking, which can explode. */
function advance(
  steps: Step[],
  { text: pattern, negated, relative, skip, reach }: Content,
  text: string,
): Step[] {
  const from = (step: Step): number => (relative ? step.end : 0) + skip;
  const found = occurrences(text, pattern, from(steps[0]), from(steps[steps.length - 1]) + reach);
  const fits = (place: number, step: Step): boolean => place + pattern.length <= from(step) + reach;
  let at = 0;
  if (negated) {
    return steps.filter((step) => {
      while (found[at] < from(step)) at++;
      // Where the payload has ended, nothing can be said to be absent.
      return from(step) < text.length && !(at < found.length && fits(found[at], step));
    });
  }
  return found.flatMap((start) => {
    while (at + 1 < steps.length && from(steps[at + 1]) <= start) at++;
    return fits(start, steps[at]) ? { start, end: start + pattern.length, previous: steps[at] } : [];
  });
}

/**
 * Where the contents lie in a payload, or null if they do not match.
 * `textOf` gives the payload with one character per byte, as it is or in lower case.
 */
export function findContents(contents: Content[], textOf: (nocase: boolean) => string): Range[] | null {
  let steps = [START];
  for (const content of contents) {
    steps = advance(steps, content, textOf(content.nocase));
    if (steps.length === 0) return null;
  }
  const marks: Range[] = [];
  for (let step = steps[0]; step.previous; step = step.previous)
    marks.unshift({ start: step.start, end: step.end });
  return marks;
}
