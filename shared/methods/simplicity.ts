/** The categorical dimensions of an event, any of which can also be its context. */
export const FIELDS = ['source', 'destination', 'port', 'protocol'] as const;
export type Field = (typeof FIELDS)[number];

/** The numeric dimensions: bytes, and the edit distance from the Info text to its protocol's template. */
export const MEASURES = ['length', 'info'] as const;
export type Measure = (typeof MEASURES)[number];

export type Dimension = Field | Measure;

export interface SimplicityParameters {
  /** Events that agree in these fields are compared with each other. With none, all are. */
  context: Field[] | 'k-prototypes';
  /** The k of k-prototypes. */
  prototypes: number;
  /** The m of an interval mσ wide. */
  intervalWidth: number;
  /** How many earlier events of its context an event can point to. */
  memoryDepth: number;
  /** What makes a value common. Counted in events, an attack that repeats enough makes itself common. */
  rankBy: 'conversations' | 'events';
}

export const SIMPLICITY_DEFAULTS: SimplicityParameters = {
  context: ['protocol'],
  prototypes: 8,
  intervalWidth: 0.5,
  memoryDepth: 1024,
  rankBy: 'conversations',
};

/** Rows of a capture, of an exported packet list or of a flow log. */
export type EventKind = 'packet' | 'listed packet' | 'flow';

/** The cheapest way to name a value through an earlier event. */
export interface Pointer {
  /** Its place in the memory stack, from 1. */
  back: number;
  cost: number;
}

interface Costs {
  /** Cw */
  generation: number;
  /** Cd: the cheaper of `generation` and the pointer. */
  description: number;
  /** Null if memory holds nothing to point to. */
  pointer: Pointer | null;
}

export interface FieldTerm extends Costs {
  type: 'field';
  dimension: Field;
  value: string;
  rank: number;
  /** How many values the context has in this dimension. */
  ranks: number;
  /** Conversations or events that were learned with the value. Zero for a new one. */
  weight: number;
}

export interface MeasureTerm extends Costs {
  type: 'measure';
  dimension: Measure;
  value: number;
  mean: number;
  /** The width of an interval. */
  step: number;
  /** Whole steps from the mean, negative below it. */
  interval: number;
}

/** One dimension's share of an event's unexpectedness. */
export type Term = FieldTerm | MeasureTerm;

export function bitsOf({ generation, description }: Term): number {
  return generation - description;
}

/** The most unexpected; of equals, the rarest. */
export function strongestTerm(terms: Term[]): Term {
  return terms.toSorted((a, b) => bitsOf(b) - bitsOf(a) || b.generation - a.generation)[0];
}
