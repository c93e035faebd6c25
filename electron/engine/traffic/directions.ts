import type { FlowTable } from './flow-table';
import { SIDE, type Sides } from './sides';

export const DIRECTIONS = ['external', 'inbound', 'outbound', 'internal'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/**
 * Gives a flow's place in DIRECTIONS. Traffic with a group crosses no border: it is internal unless its other end
 * is an outside host.
 */
export function directionReader({ src, dst }: FlowTable, sides: Sides): (flow: number) => number {
  const isHome = (own: number, other: number): number =>
    Number(own === SIDE.inside || (own === SIDE.group && other !== SIDE.outside));
  return (flow) => {
    const from = sides[src[flow]];
    const to = sides[dst[flow]];
    return 2 * isHome(from, to) + isHome(to, from);
  };
}
