import type { Association, MiningSettings } from '@shared/methods/patterns';
import { thinned } from '../../../base/columns/sampling';
import { axisItemsets, frequentItems, ruleOf } from '../../../mining/patterns/itemsets';
import { conditionOf, filterOf, type FlowField, type FlowItem } from '../fields';
import { countSides, type Sides } from '../sides';
import {
  comparerOf,
  inOrderOf,
  ofNormal,
  strangestFirst,
  withoutRedundant,
  type Found,
  type Material,
} from './intrusion-only';

const MOST_ROWS = 4096;
const MOST_SHOWN = { attack: 4, normal: 40 };
/** Addresses and names are left out, so that a rule says how and not who. */
const FLOW_FIELDS = ['dport', 'proto', 'service', 'src_bytes', 'dst_bytes', 'duration'];
/** The itemsets of a wide table would be past counting. */
const MOST_TABLE_FIELDS = 7;

type FoundRule = Found & { given: FlowItem[]; follows: FlowItem[] };

/** The columns whose values are distributed most differently on the two sides. */
function tellingFields(fields: FlowField[], { anomalous, normal }: Sides): FlowField[] {
  const samples = [anomalous, normal].map((rows) => thinned(rows, MOST_ROWS));
  const distanceOf = (field: FlowField): number => {
    const [own, usual] = samples.map(
      (rows) =>
        new Map(frequentItems([field], rows, 2).map(({ low, support }) => [low, support / rows.length])),
    );
    return [...own].reduce((sum, [low, share]) => sum + Math.max(0, share - (usual.get(low) ?? 0)), 0);
  };
  return fields
    .map((field) => ({ field, distance: distanceOf(field) }))
    .sort((a, b) => b.distance - a.distance)
    .slice(0, MOST_TABLE_FIELDS)
    .map(({ field }) => field);
}

/** The association rules of each attack, judged against those of the normal flows; then those. */
export function mineAssociations(
  material: Material,
  axis: FlowField,
  settings: MiningSettings,
): Association[] {
  const { traffic, sides, attacks } = material;
  const named = (names: string[]): FlowField[] =>
    names.flatMap((name) => material.fields.filter((field) => field.name === name));
  const fields = [
    ...new Set(
      traffic.table
        ? [axis, ...tellingFields(material.fields, sides)]
        : [...named(['state']), axis, ...named(FLOW_FIELDS)],
    ),
  ];

  function rulesIn(rows: Uint32Array): FoundRule[] {
    const sample = thinned(rows, MOST_ROWS);
    return axisItemsets(fields, axis, sample, settings.support).flatMap((itemset) => {
      const rule = ruleOf(itemset, axis, settings.confidence);
      if (!rule) return [];
      const follows = inOrderOf(fields, rule.follows);
      return {
        ...rule,
        follows,
        steps: [[...rule.given, ...follows]],
        support: itemset.support / sample.length,
      };
    });
  }

  const normal = rulesIn(sides.normal);
  const shown = [
    ...attacks.flatMap(({ name, rows }) =>
      withoutRedundant(rulesIn(rows), MOST_SHOWN.attack).map((found) => ({ attack: name, found })),
    ),
    ...withoutRedundant(normal, MOST_SHOWN.normal).map((found) => ({ attack: null, found })),
  ];
  const counts = countSides(
    shown.map(({ found }) => found.steps[0]),
    sides,
  );
  const compare = comparerOf(fields, normal);
  return shown
    .map(({ attack, found }, at) => ({
      ...(attack === null
        ? ofNormal(found)
        : compare(attack, found, counts[at].normal / (sides.normal.length || 1))),
      ...counts[at],
      conditions: found.steps[0].map(conditionOf),
      filter: filterOf(found.steps[0]),
      given: found.given.map(conditionOf),
      follows: found.follows.map(conditionOf),
    }))
    .sort(strangestFirst);
}
