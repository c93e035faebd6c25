import type { TimeRange } from '../base/time';
import type { Dimension, EventKind, Field, Measure, SimplicityParameters, Term } from '../methods/simplicity';

/** A value, or with no `dimension` a whole context, that the baseline lacks. */
export interface Novelty {
  context: number;
  contextLabel: string;
  dimension?: Field;
  rank?: number;
  value?: string;
  /** Cw; a new context has none. */
  bits?: number;
  events: number;
}

export interface SimplicityOverview {
  kind: EventKind;
  /** Those that the scores were made with. */
  parameters: SimplicityParameters;
  baseline: 'used' | 'none' | 'unsuitable';
  events: number;
  /** Packets that joined no flow. */
  leftOut: number;
  automatic: number;
  /** New contexts first, then the dearest of the new values. */
  novelties: Novelty[];
  noveltyCount: number;
}

/** Events by time and U. The cell of a slice and a number of bits is `bits * slices + slice`. */
export interface UnexpectednessGrid extends TimeRange {
  slices: number;
  counts: Uint32Array;
  /** The first event of each cell that has any. */
  examples: Uint32Array;
  /** Flows by their highest U. */
  flowsByBits: number[];
}

type DimensionSummary =
  | { type: 'field'; dimension: Field; values: number; matches: number }
  | { type: 'measure'; dimension: Measure; mean: number; deviation: number };

export interface ContextSummary {
  context: number;
  label: string;
  events: number;
  isNew: boolean;
  dimensions: DimensionSummary[];
}

export interface RankedValue {
  rank: number;
  label: string;
  /** Zero for a new value. */
  weight: number;
  cost: number;
}

export interface Remembered {
  /** Its place in the stack, from 1. */
  back: number;
  event: number;
  time: number;
  /** For each term of the event that looks back: the value here, and the cost of pointing to it if that is of use. */
  values: { value: string | number; cost: number | null }[];
}

export interface WorkedEvent {
  event: number;
  flow: number;
  /** Its frame number or data row, and the file where the case has several. */
  record: number;
  file: string | null;
  time: number;
  source: string;
  destination: string;
  info: string;
  template: string;
  context: ContextSummary;
  bits: number;
  /** Empty in a new context, where nothing is known to judge by. */
  terms: Term[];
  /** For each field, the values of the nodes that its folded code tree shows. */
  nearby: Partial<Record<Field, RankedValue[]>>;
  /** The top of the stack, and every place that a term points to. */
  memory: Remembered[];
  memoryLength: number;
}

/** All of a context or, within it, one node of a dimension's code tree. */
export interface Branch {
  context: number;
  dimension?: Dimension;
  node?: number;
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export interface SimplicityApi {
  simplicityOverview(): SimplicityOverview;
  simplicityGrid(filter: string, slices: number): UnexpectednessGrid | null;
  /** The busiest contexts that hold a value which contains `search`. */
  simplicityContexts(search: string, limit: number): Page<ContextSummary>;
  simplicityValues(context: number, field: Field, search: string, limit: number): Page<RankedValue>;
  simplicityEvent(event: number): WorkedEvent;
  /** The most unexpected event that matches; of equals, the first. */
  simplicityStrongest(filter: string, branch?: Branch): number | null;
  /** The nearest matching event after (1) or before (-1) another that has at least so many bits. */
  simplicityStep(filter: string, from: number, direction: 1 | -1, bits: number): number | null;
}
