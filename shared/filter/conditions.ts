import type { Network } from '../network/addresses';
import { EVENT_KIND_NAMES, kindOfField } from '../traffic/event-kinds';
import type { Field } from './fields';
import type { Interval } from './values';

/** `any` is a text that is not empty, and `outside` one that is neither empty nor under the domains. */
export type TextMatch = '=' | 'contains' | 'matches' | 'under' | 'outside' | 'any';

/** What one stored field is tested for. Any of the values may match; a missing value matches none. */
export type Test =
  | { kind: 'flag' }
  | { kind: 'numbers'; intervals: Interval[] }
  | { kind: 'networks'; networks: Network[] }
  | { kind: 'text'; match: TextMatch; texts: string[] }
  | { kind: 'keys'; keys: string[] };

export type Condition = Test & {
  field: string;
  isColumn?: boolean;
  /** A further place to look, which an input need not have. */
  isExtra?: boolean;
};

/** A filter with all spellings and shorthands resolved. An `and` of nothing matches every flow. */
export type Filter =
  | Condition
  | { kind: 'and'; parts: Filter[] }
  /** With `isOneField`, the parts are the places where one field is found. */
  | { kind: 'or'; parts: Filter[]; isOneField?: boolean }
  | { kind: 'not'; part: Filter };

export const joined = (kind: 'and' | 'or', parts: Filter[]): Filter =>
  parts.length === 1 ? parts[0] : { kind, parts };

export function conditionsOf(filter: Filter): Condition[] {
  if (filter.kind === 'not') return conditionsOf(filter.part);
  return 'parts' in filter ? filter.parts.flatMap(conditionsOf) : [filter];
}

/** The flows that have an event in any of the tables of these fields. */
function hasEvent(fields: string[]): Filter {
  const places = fields.map((field) => EVENT_KIND_NAMES.findIndex((kind) => kind === kindOfField(field)));
  return { kind: 'numbers', field: 'event', intervals: places.map((place) => ({ low: place, high: place })) };
}

/** `name = ""` asks for flows without a name, not for those in which one request had none. */
const withoutEmpty = (test: Test): Test =>
  test.kind === 'text' && test.match === '=' ? { ...test, texts: test.texts.filter(Boolean) } : test;

function anywhere(
  { name, either = [name], events = [], isColumn }: Field,
  test: Test,
  within?: Filter,
): Filter {
  const stored = joined(
    'or',
    either.map((field) => ({ ...test, field, isColumn })),
  );
  const own: Filter = within ? { kind: 'and', parts: [within, stored] } : stored;
  if (events.length === 0) return own;
  const inEvents = events.map((field, at): Filter =>
    either.length + at > 0 ? { ...withoutEmpty(test), field, isExtra: true } : { ...test, field },
  );
  return { kind: 'or', parts: either.length > 0 ? [own, ...inEvents] : inEvents, isOneField: true };
}

/** Tests a field wherever it is found. `within` is its own filter of that name, parsed. */
export function testing(field: Field, test: Test, within: Filter | undefined, negated: boolean): Filter {
  const { either, events = [], isEvery } = field;
  let filter = anywhere(field, test, within);
  if (isEvery && test.kind === 'text')
    filter = joined('and', [filter, { kind: 'not', part: anywhere(field, { ...test, match: 'outside' }) }]);
  if (!negated) return filter;
  // As in Wireshark, `tcp.port != 22` speaks only of TCP, and `http.method != GET` only of HTTP.
  const isOfFlows = !within && either?.length !== 0;
  const applies = [...(within ? [within] : []), ...(events.length > 0 ? [hasEvent(events)] : [])];
  return joined('and', [...(isOfFlows ? [] : [joined('or', applies)]), { kind: 'not', part: filter }]);
}
