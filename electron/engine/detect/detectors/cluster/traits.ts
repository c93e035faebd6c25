import { sharedColumn } from '@shared/base/memory';
import type { CategoricalColumn, Dataset } from '../../../mining/dataset';
import type { Outline } from '../../../traffic/behaviours/scene';
import { DIRECTIONS, directionReader } from '../../../traffic/directions';
import { FEATURE } from '../../../traffic/features';
import { hasFailed } from '../../../traffic/flow-table';
import { SIDE } from '../../../traffic/sides';

export const DIRECTION = 'Direction';
export const OUTCOME = 'Outcome';
/** The last of each is for what is sent to a group, which lies on neither side and never answers. */
const HEADINGS = [...DIRECTIONS, 'to a group'];
const OUTCOMES = ['answered', 'failed', 'no answer due'];

/** What flows are clustered by. */
export interface Traits {
  data: Dataset;
  weights: Record<string, number>;
  /** Points this far apart are never neighbours, however little lies between them. */
  reach: number;
}

/** The eight window features tell one story, and together weigh less than duration and the sizes. */
const WINDOW_WEIGHT = 0.25;
const FLOW_REACH = 1.5;
const TABLE_REACH_PER_COLUMN = 0.25;

function labelledColumn(
  name: string,
  labels: string[],
  rows: number,
  codeOf: (flow: number) => number,
): CategoricalColumn {
  const codes = sharedColumn(Uint32Array, rows);
  for (let flow = 0; flow < rows; flow++) codes[flow] = codeOf(flow);
  return { name, codes, levels: labels.length, labels };
}

/**
 * A cluster is a kind of traffic, whoever sends it. So direction and outcome take the place of the addresses,
 * except where there are no ports, and a destination is all that tells one service from another.
 */
export function traitsOf({ traffic: { table, flows, provides }, features, sides }: Outline): Traits {
  if (table) {
    const columns = table.numeric.length + table.categorical.length;
    return { data: table, weights: {}, reach: Math.max(1, TABLE_REACH_PER_COLUMN * columns) };
  }
  const { rows, numeric } = features;
  const directionOf = directionReader(flows, sides);
  const isToGroup = (flow: number): boolean => sides[flows.dst[flow]] === SIDE.group;
  const categorical = [
    ...features.categorical.filter(
      ({ name }) => name !== FEATURE.src && (name !== FEATURE.dst || !provides.ports),
    ),
    labelledColumn(DIRECTION, HEADINGS, rows, (flow) =>
      isToGroup(flow) ? HEADINGS.length - 1 : directionOf(flow),
    ),
    labelledColumn(OUTCOME, OUTCOMES, rows, (flow) =>
      isToGroup(flow) ? OUTCOMES.length - 1 : +hasFailed(flows, flow),
    ),
  ];
  const weights = Object.fromEntries([
    ...categorical.map(({ name }) => [name, FLOW_REACH]),
    ...numeric.map(({ name, unit }) => [name, unit === 'count' ? WINDOW_WEIGHT : 1]),
  ]);
  return { data: { rows, numeric, categorical }, weights, reach: FLOW_REACH };
}
