import type { ContextSummary, Novelty, Page, RankedValue } from '@shared/api/simplicity';
import { FIELDS, MEASURES } from '@shared/methods/simplicity';
import { membersOf } from '../../base/columns/groups';
import {
  DESTINATION,
  eventsIn,
  KEY_SIZE,
  SOURCE,
  MEASURE_COUNT,
} from '../../detect/detectors/simplicity/channels';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import { contextLabel, valueLabel, varies } from '../../detect/detectors/simplicity/labels';
import { isNewContext } from '../../detect/detectors/simplicity/prototypes';

type Matcher = (field: number, entry: number) => boolean;

/** A value recurs in many contexts, but is put into words only once. */
function matcher(detail: SimplicityDetail, search: string): Matcher {
  const wanted = search.trim().toLowerCase();
  if (wanted === '') return () => true;
  const [UNKNOWN, MATCHES, DIFFERS] = [0, 1, 2];
  const size = Math.max(detail.learned.addresses.count, detail.events.protocols.length, 2 ** 16 + 1);
  const verdicts = FIELDS.map(() => new Uint8Array(size));
  verdicts[DESTINATION] = verdicts[SOURCE];
  return (field, entry) => {
    const value = detail.prototypes.values[entry];
    if (verdicts[field][value] === UNKNOWN) {
      verdicts[field][value] = valueLabel(detail, field, value).includes(wanted) ? MATCHES : DIFFERS;
    }
    return verdicts[field][value] === MATCHES;
  };
}

function countMatches(
  { prototypes: { offsets } }: SimplicityDetail,
  context: number,
  field: number,
  matches: Matcher,
): number {
  const slot = KEY_SIZE * context + field;
  let count = 0;
  for (let entry = offsets[slot]; entry < offsets[slot + 1]; entry++) if (matches(field, entry)) count++;
  return count;
}

function eventsOfContext({ events, prototypes }: SimplicityDetail, context: number): number {
  return membersOf(prototypes.contexts.judged, context).reduce(
    (sum, channel) => sum + eventsIn(events.channels, channel),
    0,
  );
}

/** The places of the `limit` highest positive scores, highest first, and how many are positive. */
function topPlaces(scores: Float64Array, limit: number): Page<number> {
  const positive = scores.filter((score) => score > 0).sort();
  const bar = positive[Math.max(0, positive.length - limit)];
  let ties = positive.slice(-limit).filter((score) => score === bar).length;
  const items: number[] = [];
  scores.forEach((score, place) => (score > bar || (score === bar && ties-- > 0)) && items.push(place));
  return { items: items.sort((a, b) => scores[b] - scores[a]), total: positive.length };
}

export function summariseContext(
  detail: SimplicityDetail,
  context: number,
  matches?: Matcher,
): ContextSummary {
  const { offsets, means, deviations } = detail.prototypes;
  const fields = FIELDS.map((dimension, field) => {
    const values = offsets[KEY_SIZE * context + field + 1] - offsets[KEY_SIZE * context + field];
    return {
      type: 'field' as const,
      dimension,
      values,
      matches: matches ? countMatches(detail, context, field, matches) : values,
    };
  });
  const measures = MEASURES.map((dimension, measure) => {
    const slot = MEASURE_COUNT * context + measure;
    return { type: 'measure' as const, dimension, mean: means[slot], deviation: deviations[slot] };
  });
  const isNew = isNewContext(detail.prototypes, context);
  return {
    context,
    label: contextLabel(detail, context),
    events: eventsOfContext(detail, context),
    isNew,
    dimensions: isNew ? [] : [...fields, ...measures].filter(({ dimension }) => varies(detail, dimension)),
  };
}

export function listContexts(detail: SimplicityDetail, search: string, limit: number): Page<ContextSummary> {
  const matches = matcher(detail, search);
  const sizes = new Float64Array(detail.prototypes.contexts.judged.count).map((_, context) =>
    FIELDS.some((_, field) => countMatches(detail, context, field, matches) > 0)
      ? eventsOfContext(detail, context)
      : 0,
  );
  const { items, total } = topPlaces(sizes, limit);
  return { items: items.map((context) => summariseContext(detail, context, matches)), total };
}

export function rankedValue(
  detail: SimplicityDetail,
  context: number,
  field: number,
  rank: number,
): RankedValue {
  const { offsets, values, weights, costs } = detail.prototypes;
  const entry = offsets[KEY_SIZE * context + field] + rank - 1;
  return {
    rank,
    label: valueLabel(detail, field, values[entry]),
    weight: weights[entry],
    cost: costs[entry],
  };
}

export function listValues(
  detail: SimplicityDetail,
  context: number,
  field: number,
  search: string,
  limit: number,
): Page<RankedValue> {
  const matches = matcher(detail, search);
  const [start, end] = detail.prototypes.offsets.subarray(KEY_SIZE * context + field);
  const page: Page<RankedValue> = { items: [], total: 0 };
  for (let entry = start; entry < end; entry++) {
    if (matches(field, entry) && page.total++ < limit)
      page.items.push(rankedValue(detail, context, field, entry - start + 1));
  }
  return page;
}

/** Surprise cannot see what occurs for the first time, so that is listed apart: new contexts, then the busiest new values. */
export function listNovelties(detail: SimplicityDetail, limit: number): Page<Novelty> {
  if (detail.baseline !== 'used') return { items: [], total: 0 };
  const { prototypes, events } = detail;
  const { offsets, entries, weights, contexts } = prototypes;
  const ofContexts = new Float64Array(contexts.judged.count);
  const ofEntries = new Float64Array(offsets[offsets.length - 1]);
  for (let channel = 0; channel < events.channels.count; channel++) {
    const [context, count] = [contexts.judged.of[channel], eventsIn(events.channels, channel)];
    if (isNewContext(prototypes, context)) ofContexts[context] += count;
    else {
      for (let at = KEY_SIZE * channel; at < KEY_SIZE * (channel + 1); at++) {
        if (weights[entries[at]] === 0) ofEntries[entries[at]] += count;
      }
    }
  }
  const [newContexts, newValues] = [topPlaces(ofContexts, limit), topPlaces(ofEntries, limit)];
  const inContext = (context: number, count: number): Novelty => ({
    context,
    contextLabel: contextLabel(detail, context),
    events: count,
  });
  const newValue = (entry: number): Novelty => {
    const slot = offsets.findIndex((offset) => offset > entry) - 1;
    const [context, field] = [Math.floor(slot / KEY_SIZE), slot % KEY_SIZE];
    const { rank, label, cost } = rankedValue(detail, context, field, entry - offsets[slot] + 1);
    return {
      ...inContext(context, ofEntries[entry]),
      dimension: FIELDS[field],
      rank,
      value: label,
      bits: cost,
    };
  };
  return {
    items: [
      ...newContexts.items.map((context) => inContext(context, ofContexts[context])),
      ...newValues.items.map(newValue),
    ],
    total: newContexts.total + newValues.total,
  };
}
