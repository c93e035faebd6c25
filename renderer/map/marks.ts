import type { ZoomTransform } from 'd3';
import type { MapCells } from '@shared/api/map';
import { blockAt, blockCovers, frameOf, type Block, type Square } from '@shared/charts/ip-space';
import { outcomeOf, type Outcome } from './legend';
import { shadeScale, type ShadeScale } from './shades';

/** A cell with traffic, at its centre when the map is not zoomed. */
export interface Mark {
  x: number;
  y: number;
  side: number;
  /** The cell, or its only address. */
  block: Block;
  outcome: Outcome | 'unlit';
  step: number;
  gravity: number;
}

/** In pixels. The pointer finds any mark from this far. */
export const MOST_RADIUS = 9;

/** In the order of drawing: the strongest last. */
export function placeMarks(
  cells: MapCells | undefined,
  squares: Square[],
): { marks: Mark[]; scale: ShadeScale } {
  if (!cells) return { marks: [], scale: shadeScale([]) };
  const { prefix, first, last, flows, failures, value, gravity } = cells;
  const scale = shadeScale([...value].filter((_, at) => flows[at] > 0));
  const marks: Mark[] = [];
  first.forEach((address, at) => {
    const cell = blockAt(address, prefix[at]);
    const square = squares.find((candidate) => blockCovers(candidate, cell));
    if (!square) return;
    const { x, y, width: side } = frameOf(square, cell);
    marks.push({
      x: x + side / 2,
      y: y + side / 2,
      side,
      block: address === last[at] ? blockAt(address, 32) : cell,
      outcome: flows[at] > 0 ? outcomeOf(flows[at], failures[at]) : 'unlit',
      step: flows[at] > 0 ? scale.stepOf(value[at]) : -1,
      gravity: gravity[at],
    });
  });
  return { marks: marks.sort((a, b) => a.gravity - b.gravity || a.step - b.step), scale };
}

export function markAt(marks: Mark[], transform: ZoomTransform, point: [number, number]): Mark | undefined {
  const [x, y] = transform.invert(point);
  let [nearest, least] = [undefined as Mark | undefined, Infinity];
  for (const mark of marks) {
    const distance = Math.max(Math.abs(mark.x - x), Math.abs(mark.y - y));
    if (distance < least && distance <= Math.max(mark.side / 2, MOST_RADIUS / transform.k))
      [nearest, least] = [mark, distance];
  }
  return nearest;
}
