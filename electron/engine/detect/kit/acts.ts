import { formatCount, formatDuration, plural } from '@shared/base/units';
import { allOf, oneOf } from '@shared/filter/write';
import { tallyValues, uniqueRows, type Rows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import type { EventTable } from '../../traffic/events/event-tables';
import { address, listed } from './words';

const MOST_NAMED = 4;
const MOST_LISTED = 24;
const SLICES = 8;

type Placed = Pick<EventTable, 'flow' | 'time'>;

/** "a, b, c and 12 more" */
export function someOf(items: readonly string[], count = items.length): string {
  if (count <= MOST_NAMED) return listed(items);
  return listed([...items.slice(0, MOST_NAMED - 1), `${formatCount(count - MOST_NAMED + 1)} more`]);
}

export const flowsOfEvents = (table: Placed, rows: Rows): Rows =>
  uniqueRows(rows.map((row) => table.flow[row]));

export const timesOfEvents = (table: Placed, rows: Rows): number[] =>
  Array.from(rows, (row) => table.time[row]);

/** The most of these ascending times that fall within so many seconds. */
export function mostWithin(times: readonly number[], seconds: number): number {
  let most = 0;
  for (let first = 0, last = 0; last < times.length; last++) {
    while (times[last] - times[first] > seconds) first++;
    most = Math.max(most, last - first + 1);
  }
  return most;
}

/** How many runs these ascending times make, when a pause of so many seconds ends one. */
export const boutsOf = (times: readonly number[], pause: number): number =>
  times.filter((time, at) => at === 0 || time - times[at - 1] > pause).length;

/** Whether they fall in nearly every part of an input that lasts at least so many seconds. */
export function isThroughout(
  { traffic: { span } }: Scene,
  times: readonly number[],
  seconds: number,
): boolean {
  if (!span || span.end - span.start < seconds) return false;
  const slices = new Set(
    times.map((time) => Math.floor((SLICES * (time - span.start)) / (span.end - span.start))),
  );
  return slices.size >= 0.75 * SLICES;
}

/** " within 3 s", or nothing for one moment. */
export function within(times: readonly number[]): string {
  const seconds = times[times.length - 1] - times[0];
  return seconds >= 0.001 ? ` within ${formatDuration(seconds)}` : '';
}

/** The ends of some flows that one host began. */
export interface Cast {
  actor: string;
  /** The one there is, or "12 hosts". */
  targets: string;
  examples: string;
  filter: string;
}

export function castOf(scene: Scene, flows: Rows): Cast {
  const { src, dst, dport } = scene.traffic.flows;
  const actor = address(scene, src[flows[0]]);
  const { distinct, commonest } = tallyValues(flows, dst, MOST_LISTED);
  const names = commonest.map((code) => address(scene, code));
  const ports = tallyValues(flows, dport, MOST_LISTED).commonest;
  // RPC moves to another high port with each start of the server.
  const arePortsFixed = ports.every((port) => port > 0 && port < 2 ** 15);
  return {
    actor,
    targets: distinct === 1 ? names[0] : plural(distinct, 'host'),
    examples: someOf(names, distinct),
    filter: allOf(
      oneOf('src', [actor]),
      distinct <= MOST_LISTED && oneOf('dst', names),
      arePortsFixed && oneOf('dport', ports),
    ),
  };
}
