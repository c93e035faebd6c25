import { sumOf } from '@shared/base/statistics';
import { KeyIndex } from '../../../../base/columns/key-index';
import type { Attribute } from './http-attributes';
import { CHARACTER_BINS } from './value-models';

/** What training showed in one slot. */
export interface Slot {
  seen: number;
  /** How often a token occurred that no other stretch of the training data has: the rate of novelty to expect. */
  lone: number;
  /** Occurrences by token. */
  tokens: Map<number, number>;
}

export interface HttpModel {
  slots: Map<number, Slot>;
  /** Per attribute: the number of values, the sums of their lengths and squared lengths, the longest, and the sum of each bin's share. */
  measures: Map<number, number[]>;
}

export const [LONGEST, FIRST_BIN] = [3, 4];
/** A model is trained in this many consecutive stretches, to tell tokens that recur from those of one visit. */
const STRETCHES = 4;
/** With more novelty than this a slot is no enumeration, and an unseen token could never raise a vote. */
const OPEN_ENDED = 0.25;

/** In tokens, of which a slot itself costs a few. */
const [LARGEST_MODEL, SLOT_COST] = [40_000, 8];

function slotOf({ slots }: HttpModel, key: number): Slot {
  let slot = slots.get(key);
  if (!slot) slots.set(key, (slot = { seen: 0, lone: 0, tokens: new Map() }));
  return slot;
}

function sumsOf({ measures }: HttpModel, key: number): number[] {
  let sums = measures.get(key);
  if (!sums) measures.set(key, (sums = new Array<number>(FIRST_BIN + CHARACTER_BINS).fill(0)));
  return sums;
}

/** Where there are more slots than a model can hold, those seen once are never built. They could raise no alert. */
function slotFilter(requests: Attribute[][]): (slot: number) => boolean {
  const [seen, recurring] = [new KeyIndex(), new KeyIndex()];
  for (const request of requests)
    for (const { traits } of request)
      for (const { slot } of traits) if (seen.size > seen.add(slot)) recurring.add(slot);
  return (slot) => seen.size * SLOT_COST <= LARGEST_MODEL || recurring.find(slot) >= 0;
}

function tally(requests: Attribute[][], isKept: (slot: number) => boolean): HttpModel {
  const uses = new Map<Attribute, number>();
  for (const request of requests)
    for (const attribute of request) uses.set(attribute, (uses.get(attribute) ?? 0) + 1);
  const model: HttpModel = { slots: new Map(), measures: new Map() };
  for (const [{ traits, measure }, times] of uses) {
    for (const trait of traits) {
      if (!isKept(trait.slot)) continue;
      const slot = slotOf(model, trait.slot);
      slot.seen += times;
      for (const token of trait.tokens) slot.tokens.set(token, (slot.tokens.get(token) ?? 0) + times);
    }
    if (!measure || !isKept(traits[0].slot)) continue;
    const sums = sumsOf(model, measure.slot);
    sums[0] += times;
    sums[1] += times * measure.length;
    sums[2] += times * measure.length ** 2;
    sums[LONGEST] = Math.max(sums[LONGEST], measure.length);
    measure.bins?.forEach((count, bin) => (sums[FIRST_BIN + bin] += (times * count) / (measure.length || 1)));
  }
  return model;
}

export function mergeHttpModels(models: HttpModel[]): HttpModel {
  const merged: HttpModel = { slots: new Map(), measures: new Map() };
  for (const { slots, measures } of models) {
    for (const [key, { seen, lone, tokens }] of slots) {
      const slot = slotOf(merged, key);
      slot.seen += seen;
      if (tokens.size === 0) slot.lone += lone;
      // Until the end, a negative count marks a token that only one model has.
      for (const [token, count] of tokens) {
        const before = slot.tokens.get(token);
        slot.tokens.set(token, before === undefined ? -count : Math.abs(before) + count);
      }
    }
    for (const [key, sums] of measures) {
      const total = sumsOf(merged, key);
      sums.forEach((sum, at) => (total[at] = at === LONGEST ? Math.max(total[at], sum) : total[at] + sum));
    }
  }
  for (const slot of merged.slots.values()) {
    for (const [token, count] of slot.tokens) {
      if (count > 0) continue;
      slot.lone -= count;
      slot.tokens.set(token, -count);
    }
  }
  return merged;
}

/** Keeps the slots that were seen most. */
function capped(model: HttpModel): HttpModel {
  const mostSeen = <Value>(
    all: Map<number, Value>,
    seen: (value: Value) => number,
    cost: (value: Value) => number,
  ): Map<number, Value> => {
    let room = LARGEST_MODEL;
    if (sumOf([...all.values()], cost) <= room) return all;
    return new Map(
      [...all]
        .sort(([, a], [, b]) => seen(b) - seen(a))
        .filter(([, value]) => cost(value) <= room && (room -= cost(value)) >= 0),
    );
  };
  return {
    slots: mostSeen(
      model.slots,
      ({ seen }) => seen,
      ({ tokens }) => SLOT_COST + tokens.size,
    ),
    measures: mostSeen(
      model.measures,
      ([count]) => count,
      () => 2 * SLOT_COST,
    ),
  };
}

export function trainHttpModel(requests: Attribute[][]): HttpModel {
  const edge = (stretch: number): number => Math.round((stretch * requests.length) / STRETCHES);
  const isKept = slotFilter(requests);
  return capped(
    mergeHttpModels(
      Array.from({ length: STRETCHES }, (_, at) => tally(requests.slice(edge(at), edge(at + 1)), isKept)),
    ),
  );
}

/**
 * How surprising a token is that the slot has never held: Good and Turing's estimate, with half an occurrence
 * added for each of `expected` tokens that training may have missed.
 */
export function noveltyBits({ seen, lone }: Slot, expected: number): number {
  return Math.max(0, Math.log2((seen + 1) / (lone + expected / 2)));
}

export function redactHttpModel({ slots, measures }: HttpModel, whole: HttpModel): HttpModel {
  const redacted = [...slots].map(([key, slot]): [number, Slot] => {
    const { seen, lone } = whole.slots.get(key) ?? slot;
    return [key, lone > OPEN_ENDED * seen ? { seen: slot.seen, lone: slot.seen, tokens: new Map() } : slot];
  });
  return { slots: new Map(redacted), measures };
}
