import { isDeepStrictEqual } from 'node:util';
import type { EpisodeRule, MiningSettings } from '@shared/methods/patterns';
import { STATE_NAMES } from '@shared/network/protocols';
import {
  WINDOW_ATTRIBUTES,
  WINDOW_QUANTITIES,
  type WindowMeasure,
  type WindowSpec,
} from '@shared/traffic/window-features';
import type { Item } from '../../../mining/patterns/items';
import { KDD_WINDOWS } from './windows';

/** A state is what an attack is made of, so it is named. The service is merely the one that it hit this time. */
function measureOf({ field, low }: Item): [name: string, measure: WindowMeasure] | undefined {
  const quantity = WINDOW_QUANTITIES.find((name) => name === field.name);
  if (quantity) return [`mean_${quantity}`, { kind: 'mean', of: quantity }];
  const of = WINDOW_ATTRIBUTES.find((name) => name === field.name);
  if (of === 'state')
    return [`${STATE_NAMES[low].toLowerCase()}_rate`, { kind: 'share', of, values: [STATE_NAMES[low]] }];
  return of && [`same_${of}_rate`, { kind: 'share', of }];
}

/**
 * MADAM ID's construction. Among the recent flows that share the reference: their count, and a share or a mean
 * for each attribute that stays the same throughout the episode. One that KDD has already keeps KDD's name.
 */
export function constructFeatures(
  [first, ...later]: Item[][],
  { reference, seconds }: Pick<MiningSettings, 'reference' | 'seconds'>,
): WindowSpec[] {
  const constant = first.filter(
    ({ field, low }) =>
      field.name !== reference &&
      later.every((items) => items.some((item) => item.field === field && item.low === low)),
  );
  const measures: ReturnType<typeof measureOf>[] = [['count', { kind: 'count' }], ...constant.map(measureOf)];
  return measures
    .filter((named) => named !== undefined)
    .map(([name, measure]) => {
      const spec = { name: `${reference}_${seconds}s_${name}`, reference, window: { seconds }, measure };
      return KDD_WINDOWS.find((known) => isDeepStrictEqual(known, { ...spec, name: known.name })) ?? spec;
    });
}

export function distinctFeatures(episodes: EpisodeRule[]): WindowSpec[] {
  const byName = new Map(episodes.flatMap(({ features }) => features.map((spec) => [spec.name, spec])));
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
