import { RE2JS } from 're2js';
import { UserError } from '@shared/base/errors';
import {
  foldCase,
  valueOf,
  type Chain,
  type Content,
  type Pattern,
  type Place,
  type Step,
} from '../language/signature';
import type { Piece } from './piece';

/** A pattern, or a content at an extracted distance, is tried from this many places at most. Each try may read all. */
const MOST_TRIES = 64;

const compiled = new WeakMap<Pattern, RE2JS>();

/** Few of a set's patterns are ever reached, so each is compiled when it is. */
function programOf(pattern: Pattern): RE2JS {
  try {
    const program = compiled.get(pattern) ?? RE2JS.compile(pattern.source);
    compiled.set(pattern, program);
    return program;
  } catch {
    throw new UserError('Its pcre cannot be compiled.');
  }
}

/** Up to `most` places of the content that begin at `from` or later and end by `to`. */
function occurrences(text: string, content: Content, from: number, to: number, most: number): number[] {
  const pattern = content.text;
  if (content.endsBuffer) {
    const start = text.length - pattern.length;
    return start >= from && text.length <= to && text.endsWith(pattern) ? [start] : [];
  }
  const [places, searched] = [[] as number[], to < text.length ? text.slice(0, Math.max(0, to)) : text];
  for (let at = searched.indexOf(pattern, from); at >= 0; at = searched.indexOf(pattern, at + 1))
    if (places.push(at) === most) break;
  return places;
}

/** Every way to go on from `places`, which ascend. Keeping all of them spares the backtracking, which can explode. */
function afterContent(places: Place[], content: Content, text: string, wantsAll: boolean): Place[] {
  const { length } = content.text;
  const [skip, reach] = [valueOf(content.skip, places[0]), valueOf(content.reach, places[0])];
  const from = (place: Place): number => (content.relative ? place.end : 0) + skip;
  const most = wantsAll || places.length > 1 ? Infinity : 1;
  const found = occurrences(text, content, from(places[0]), from(places[places.length - 1]) + reach, most);
  const fits = (start: number, place: Place): boolean => start + length <= from(place) + reach;
  let at = 0;
  if (content.negated) {
    return places.filter((place) => {
      while (found[at] < from(place)) at++;
      return !(at < found.length && fits(found[at], place));
    });
  }
  const next: Place[] = [];
  for (const start of found) {
    while (at + 1 < places.length && from(places[at + 1]) <= start) at++;
    const previous = places[at];
    if (fits(start, previous)) next.push({ start, end: start + length, previous, values: previous.values });
  }
  return next;
}

function afterPattern(places: Place[], pattern: Pattern, text: string, wantsAll: boolean): Place[] {
  const program = programOf(pattern);
  const occursIn = (part: string): boolean =>
    pattern.isAnchored ? program.matcher(part).lookingAt() : program.test(part);
  if (pattern.negated && !pattern.relative) return occursIn(text) ? [] : places;
  const next: Place[] = [];
  for (const previous of places.slice(0, pattern.relative ? MOST_TRIES : 1)) {
    // For a relative pattern, the text begins at the cursor.
    const from = pattern.relative ? previous.end : 0;
    const rest = text.slice(from);
    if (occursIn(rest) === pattern.negated) continue;
    if (pattern.negated || !wantsAll) next.push(previous);
    else {
      const most = pattern.isAnchored ? next.length + 1 : MOST_TRIES;
      for (const matcher = program.matcher(rest); next.length < most && matcher.find();)
        next.push({
          start: from + matcher.start(),
          end: from + matcher.end(),
          previous,
          values: previous.values,
        });
    }
    if (!wantsAll) break;
  }
  return next;
}

function advance(places: Place[], step: Step, text: string, wantsAll: boolean): Place[] {
  if (step.kind === 'content' && typeof step.skip === 'number' && typeof step.reach === 'number')
    return afterContent(places, step, text, wantsAll);
  let next: Place[] = [];
  if (step.kind === 'probe') {
    for (const place of places) {
      const after = step.next(text, place);
      if (after) next.push(after);
    }
  } else if (step.kind === 'pattern') next = afterPattern(places, step, text, wantsAll);
  else {
    const each = (place: Place): Place[] => afterContent([place], step, text, wantsAll).slice(0, MOST_TRIES);
    next = places.slice(0, MOST_TRIES).flatMap(each);
  }
  return next.length > 1 ? next.sort((a, b) => a.end - b.end) : next;
}

/** Whether each buffer holds its contents at all, those near its start first. That costs less than the steps between. */
function holdsContents(chains: Chain[], piece: Piece, nearStart: boolean): boolean {
  for (const { buffer, steps } of chains) {
    for (const step of steps) {
      if (step.kind !== 'content' || step.negated) continue;
      const { skip, reach, relative, nocase } = step;
      const isPlaced =
        typeof skip === 'number' && typeof reach === 'number' && (!relative || step === steps[0]);
      const end = isPlaced ? skip + reach : Infinity;
      if (end < Infinity !== nearStart) continue;
      const text = piece.textOf(buffer, nocase && !nearStart);
      const searched = nearStart && text ? text.slice(0, Math.max(0, end)) : text;
      if (!(nearStart && nocase ? foldCase(searched ?? '') : searched)?.includes(step.text)) return false;
    }
  }
  return true;
}

/** Where each chain ends in the piece, or null if one does not match. With `marks`, patterns tell their places too. */
export function followChains(chains: Chain[], piece: Piece, marks = false): Place[] | null {
  if (!holdsContents(chains, piece, true) || !holdsContents(chains, piece, false)) return null;
  const ends: Place[] = [];
  for (const { buffer, steps } of chains) {
    let places: Place[] = [{ start: 0, end: 0, values: ends.at(-1)?.values }];
    const lastRelative = steps.findLastIndex(({ relative }) => relative);
    for (const [at, step] of steps.entries()) {
      const text = piece.textOf(buffer, step.kind === 'content' && step.nocase);
      if (text === undefined) return null;
      places = advance(places, step, text, marks || at < lastRelative);
      if (places.length === 0) return null;
    }
    ends.push(places[0]);
  }
  return ends;
}
