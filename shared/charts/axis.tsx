import type { ReactElement } from 'react';
import type { Tick } from './ticks';

interface AxisProps {
  ticks: Tick[];
  /** The size of the plot, whose top left corner is the origin. */
  width: number;
  height: number;
  /** The measure and its unit. It needs a margin of 34 px below, or 50 px to the left. */
  title?: string;
}

const LETTER_WIDTH = 6.8;
const LABEL_GAP = 4;
/** How far a label may reach into the margin. */
const OVERHANG = 8;
/** Keeps the lowest label of the left axis clear of the first one below. */
const FOOT_CLEARANCE = 3;
const LABELS = { fontSize: 10.5, fill: 'var(--text-faint)' };

/** Labels at the ends are moved inwards, and one that would run into the one before is left out. */
function placeLabels(ticks: Tick[], width: number): Tick[] {
  const placed: Tick[] = [];
  let taken = -Infinity;
  for (const { at, label } of ticks) {
    const half = (LETTER_WIDTH * label.length) / 2;
    const centre = Math.max(half - OVERHANG, Math.min(width + OVERHANG - half, at));
    if (centre - half < taken + LABEL_GAP) continue;
    placed.push({ at: centre, label });
    taken = centre + half;
  }
  return placed;
}

export function BottomAxis({ ticks, width, height, title }: AxisProps): ReactElement {
  return (
    <g transform={`translate(0,${height})`} {...LABELS}>
      <path
        d={`M0,0.5H${width}${ticks.map(({ at }) => `M${at.toFixed(1)},0v4`).join('')}`}
        stroke="var(--line-strong)"
      />
      {placeLabels(ticks, width).map((tick) => (
        <text key={tick.at} x={tick.at} y={15} textAnchor="middle">
          {tick.label}
        </text>
      ))}
      {title && (
        <text x={width / 2} y={30} textAnchor="middle" fill="var(--text-soft)">
          {title}
        </text>
      )}
    </g>
  );
}

/** With grid lines. */
export function LeftAxis({ ticks, width, height, title }: AxisProps): ReactElement {
  return (
    <g {...LABELS}>
      <path d={ticks.map(({ at }) => `M0,${Math.round(at) + 0.5}H${width}`).join('')} stroke="var(--line)" />
      {ticks.map(({ at, label }) => (
        <text key={at} x={-6} y={Math.min(at, height - FOOT_CLEARANCE)} dy="0.35em" textAnchor="end">
          {label}
        </text>
      ))}
      {title && (
        <text
          transform={`translate(-40,${height / 2}) rotate(-90)`}
          textAnchor="middle"
          fill="var(--text-soft)"
        >
          {title}
        </text>
      )}
    </g>
  );
}
