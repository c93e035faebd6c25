import { format } from 'd3';
import type { SimplicityOverview } from '@shared/api/simplicity';
import { formatBits, formatBytes, formatCount, plural } from '@shared/base/units';
import {
  bitsOf,
  type Dimension,
  type EventKind,
  type FieldTerm,
  type Measure,
  type MeasureTerm,
  type Term,
} from '@shared/methods/simplicity';
import { stackCost } from '@shared/methods/simplicity-codes';

export const DIMENSION_TITLES: Record<Dimension, string> = {
  source: 'Source',
  destination: 'Destination',
  port: 'Port',
  protocol: 'Protocol',
  length: 'Length',
  info: 'Info',
};

/** From here on a cost reads as "hard": the value is not among the seven commonest. */
const HARD_BITS = 3;

export const nounOf = (kind: EventKind): string => (kind === 'flow' ? 'flow' : 'packet');

/** Precise enough that neighbouring intervals differ. */
const figures = (value: number): string =>
  format(value < 10 ? '.1~f' : value < 10_000 ? ',.0f' : '.3~s')(value);

export function formatMeasure(measure: Measure, value: number): string {
  if (measure === 'length') return value < 100_000 ? `${formatCount(value)} B` : formatBytes(value);
  return `${figures(value)} ${value === 1 ? 'edit' : 'edits'}`;
}

export function formatValue({ type, dimension }: Term, value: string | number): string {
  return type === 'field' ? String(value) : formatMeasure(dimension, Number(value));
}

/** The values of an interval, or null if it lies wholly below zero. */
export function formatInterval({ mean, step }: MeasureTerm, interval: number): string | null {
  const [low, high] = [mean + (interval - 0.5) * step, mean + (interval + 0.5) * step];
  return high < 0 ? null : `${figures(Math.max(0, low))}–${figures(high)}`;
}

export function stepsFromMean(interval: number): string {
  return interval === 0
    ? 'at the mean'
    : `${plural(Math.abs(interval), 'interval')} ${interval < 0 ? 'below' : 'above'} the mean`;
}

export function usesOf(weight: number, { kind, parameters }: SimplicityOverview): string {
  if (weight === 0) return 'not in the baseline';
  return plural(weight, parameters.rankBy === 'events' ? nounOf(kind) : 'conversation');
}

/** "Hard to generate (9 bits), easy to describe (1 bit): 8 bits unexpected." */
export function verdictOf(term: Term): string {
  const [generation, description, bits] = [term.generation, term.description, bitsOf(term)].map((count) =>
    formatBits(count).replace(' ', '\u00a0'),
  );
  const isHard = term.generation >= HARD_BITS;
  const start = `${isHard ? 'Hard' : 'Easy'} to generate (${generation})`;
  if (bitsOf(term) === 0) return isHard ? `${start}, as hard to describe.` : `${start}: no surprise.`;
  return `${start}, ${isHard && term.description < HARD_BITS ? 'easy' : 'easier'} to describe (${description}): ${bits} unexpected.`;
}

function rankStory(
  { dimension, value: name, rank, ranks, weight }: FieldTerm,
  context: string,
  overview: SimplicityOverview,
): string {
  const value = `${dimension} ${name}`;
  if (weight === 0)
    return `In ${context}, ${value} is new to the baseline, so it takes the next free rank and costs as much as one chance in all that was learned.`;
  return `In ${context}, ${value} ranks ${formatCount(rank)} of ${formatCount(ranks)} (${usesOf(weight, overview)}). The rarer a value, the longer its code.`;
}

export function generationStory(term: Term, context: string, overview: SimplicityOverview): string {
  if (term.type === 'field') return rankStory(term, context, overview);
  const show = (value: number): string => formatMeasure(term.dimension, value);
  return `In ${context}, the mean is ${show(term.mean)} and an interval ${show(term.step)} wide. ${show(term.value)} lies ${stepsFromMean(term.interval)}.`;
}

export function descriptionStory(term: Term, remembered: number, kind: EventKind): string {
  const { pointer, generation } = term;
  const noun = nounOf(kind);
  if (remembered === 0) return `This is the first ${noun} of its context, so there is nothing to point to.`;
  if (!pointer)
    return `It is not among the last ${plural(remembered, noun)}, so it must be spelled out: ${formatBits(generation)}.`;
  const offset = pointer.cost - stackCost(pointer.back);
  const likeness =
    term.type === 'field' ? 'The same as' : offset === 0 ? 'Much the same as' : 'This far from';
  const saying = `“${likeness} ${plural(pointer.back, noun)} ago” takes ${formatBits(pointer.cost)}`;
  return pointer.cost < generation ? `${saying}, not ${generation}.` : `${saying}, which saves nothing.`;
}
