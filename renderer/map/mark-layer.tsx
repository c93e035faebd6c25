import type { ZoomTransform } from 'd3';
import type { ReactElement } from 'react';
import type { Frame } from '@shared/charts/ip-space';
import { GRAVITY, severityOf } from '@shared/findings/gravity';
import type { PlacedPin } from './host-labels';
import { MOST_RADIUS, type Mark } from './marks';
import { SHADE_STEPS, useShades, type Shades } from './shades';

/** Marks need room: few of them in view, or cells of at least this many pixels. */
const FEW_MARKS = 150;
const ROOMY_CELL = 12;
const LEAST_RADIUS = 4;
/** A lone mark in the palest shades would be lost. */
const PALEST_MARK = 2;

export function marksInView(marks: Mark[], { k, x, y }: ZoomTransform, { width, height }: Frame): Mark[] {
  return marks.filter((mark) => {
    const [across, down, reach] = [x + k * mark.x, y + k * mark.y, Math.max(MOST_RADIUS, k * mark.side)];
    return across > -reach && across < width + reach && down > -reach && down < height + reach;
  });
}

export const showsDensity = (inView: Mark[], k: number): boolean =>
  inView.length > FEW_MARKS && k * inView[0].side < ROOMY_CELL;

function colourOf({ outcome, step, gravity }: Mark, shades: Shades, isDense: boolean): string {
  if (outcome === 'unlit') return isDense ? shades.unlit : 'var(--line-strong)';
  if (gravity > GRAVITY.low) return `var(--${severityOf(gravity)})`;
  return shades[outcome === 'failed' ? 'failed' : 'succeeded'][isDense ? step : Math.max(PALEST_MARK, step)];
}

const fixed = (value: number): number => Math.round(10 * value) / 10;
const square = (x: number, y: number, side: number): string =>
  `M${fixed(x - side / 2)},${fixed(y - side / 2)}h${fixed(side)}v${fixed(side)}h${fixed(-side)}z`;
const circle = (x: number, y: number, radius: number): string =>
  `M${fixed(x)},${fixed(y - radius)}a${fixed(radius)},${fixed(radius)} 0 1 0 .01,0z`;
const cross = (x: number, y: number, arm: number): string =>
  `M${fixed(x - arm)},${fixed(y - arm)}l${fixed(2 * arm)},${fixed(2 * arm)}m0,${fixed(-2 * arm)}l${fixed(-2 * arm)},${fixed(2 * arm)}`;

/** One path per colour, so that thousands of cells stay quick and export as vectors. */
export function MarkLayer({
  marks,
  pins,
  transform,
}: {
  marks: Mark[];
  pins: PlacedPin[];
  transform: ZoomTransform;
}): ReactElement {
  const shades = useShades();
  const isDense = showsDensity(marks, transform.k);
  const paths = new Map<string, { colour: string; outcome: Mark['outcome']; d: string }>();
  for (const mark of marks) {
    const [x, y, side] = [transform.applyX(mark.x), transform.applyY(mark.y), transform.k * mark.side];
    const { outcome, step, block } = mark;
    if (!isDense && block.prefix === 32 && pins.some(({ address }) => address === block.base)) continue;
    const colour = colourOf(mark, shades, isDense);
    const path = paths.get(outcome + colour) ?? { colour, outcome, d: '' };
    paths.set(outcome + colour, path);
    const radius =
      Math.min(MOST_RADIUS, Math.max(LEAST_RADIUS, side / 2.4)) * (0.8 + (0.3 * step) / SHADE_STEPS);
    if (isDense) path.d += square(x, y, side);
    else if (outcome === 'failed') path.d += cross(x, y, 0.75 * radius);
    else if (outcome === 'both') path.d += circle(x, y, radius) + cross(x, y, 0.45 * radius);
    else path.d += circle(x, y, outcome === 'unlit' ? 0.6 * radius : 0.9 * radius);
  }
  return (
    <g
      data-drawn={isDense ? 'density' : 'marks'}
      shapeRendering={isDense ? 'crispEdges' : undefined}
      strokeWidth={1.5}
    >
      {[...paths].map(([key, { colour, outcome, d }]) => {
        const isLine = !isDense && (outcome === 'failed' || outcome === 'both');
        return (
          <path
            key={key}
            data-outcome={outcome}
            d={d}
            fill={isLine ? 'none' : colour}
            stroke={isLine ? colour : undefined}
          />
        );
      })}
    </g>
  );
}
