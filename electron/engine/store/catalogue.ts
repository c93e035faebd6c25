import type { Condition } from '@shared/filter/conditions';
import type { Vocabulary } from '@shared/filter/fields';
import type { Interval } from '@shared/filter/values';
import type { Field, Fields } from '../traffic/fields/field';
import type { Traffic } from '../traffic/traffic';

/** One way for a flow to meet a condition. */
export type Meaning =
  | { name: string; field: Field; intervals: Interval[] }
  | { flows: Uint32Array }
  /** No flow can, and this sentence says why. */
  | { doubt: string };

/** Says what a condition means that compares no field, such as `rule = x`. A flow must meet any of the meanings. */
export type Lookup = (condition: Condition) => Meaning[] | Promise<Meaning[]>;

/** All that a filter can ask of a case. The layers above hand in what they add: scores, findings, rules. */
export interface Catalogue {
  traffic: Traffic;
  vocabulary: Vocabulary;
  fields: Fields;
  /** Those of a table without addresses, which hide fields of the same name. */
  columns: Fields;
  lookups: Readonly<Record<string, Lookup>>;
  /** Per flow, above 0 if it is flagged. */
  ranks: Uint16Array;
}

/** Names come from the user, so "constructor" must be none. */
export function named<Entry>(entries: Readonly<Record<string, Entry>>, name: string): Entry | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export const keysOf = (condition: Condition): string[] => (condition.kind === 'keys' ? condition.keys : []);

export const points = (values: number[]): Interval[] => values.map((value) => ({ low: value, high: value }));
