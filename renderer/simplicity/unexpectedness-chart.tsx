import { max, scaleLinear } from 'd3';
import {
  useCallback,
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactElement,
} from 'react';
import type { UnexpectednessGrid } from '@shared/api/simplicity';
import { formatTime } from '@shared/base/time';
import { formatBits, formatCount, plural } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import { numberTicks, timeTicks } from '@shared/charts/ticks';
import { useTimeZone } from '../stores/case';
import type { Palette } from '../stores/theme';
import { Canvas } from '../widgets/canvas';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import styles from './simplicity.module.css';

const MARGIN = { left: 52, right: 64, top: 6, bottom: 21 };
const HANDLE = { width: 52, height: 18 };
/** How far from a cell the pointer may be. */
const REACH = 14;

interface ChartProps extends Size {
  grid: UnexpectednessGrid;
  noun: string;
  threshold: number;
  automatic: number;
  selected?: { time: number; bits: number };
  onThreshold: (bits: number) => void;
  onPick: (event: number) => void;
  onStep: (direction: 1 | -1) => void;
}

/** U is a small whole number, so events are counted in cells of time by bits. */
export function UnexpectednessChart(props: ChartProps): ReactElement {
  const { grid, noun, threshold, automatic, selected, onThreshold, onPick, onStep } = props;
  const { slices, counts, examples, start, end } = grid;
  const zone = useTimeZone();
  const plot = {
    width: props.width - MARGIN.left - MARGIN.right,
    height: props.height - MARGIN.top - MARGIN.bottom,
  };
  const top = Math.max(grid.flowsByBits.length, automatic + 1);
  const y = scaleLinear([-0.5, top + 0.5], [plot.height, 0]);
  const [cellWidth, cellHeight] = [plot.width / slices, plot.height / (top + 1)];
  const barY = (bits: number): number => y(Math.min(top, bits) - 0.5);

  const draw = useCallback(
    (context: CanvasRenderingContext2D, palette: Palette) => {
      const densest = Math.log(1 + (max(counts) ?? 0));
      counts.forEach((count, cell) => {
        if (count === 0) return;
        const bits = Math.floor(cell / slices);
        const least = bits >= threshold ? 0.75 : 0.25;
        context.fillStyle = palette.color(bits >= threshold ? 'flagged' : 'low');
        context.globalAlpha = least + ((1 - least) * Math.log(count)) / densest;
        context.fillRect(
          (cell % slices) * cellWidth,
          (top - bits) * cellHeight,
          cellWidth - 0.6,
          Math.max(1, cellHeight - 0.6),
        );
      });
    },
    [counts, slices, threshold, top, cellWidth, cellHeight],
  );

  function cellNear({ currentTarget, clientX, clientY }: MouseEvent): number | undefined {
    const box = currentTarget.getBoundingClientRect();
    let [nearest, least] = [undefined as number | undefined, REACH];
    counts.forEach((count, cell) => {
      if (count === 0) return;
      const distance = Math.hypot(
        box.left + ((cell % slices) + 0.5) * cellWidth - clientX,
        box.top + y(Math.floor(cell / slices)) - clientY,
      );
      if (distance < least) [nearest, least] = [cell, distance];
    });
    return nearest;
  }

  function hover(event: MouseEvent): void {
    const cell = cellNear(event);
    if (cell === undefined) return hideTip();
    const from = formatTime(start + ((cell % slices) * (end - start)) / slices, zone);
    showTip(
      event,
      `${plural(counts[cell], noun)} with ${formatBits(Math.floor(cell / slices))}, from ${from}`,
    );
  }

  function pick(event: MouseEvent): void {
    const cell = cellNear(event);
    if (cell !== undefined) onPick(examples[cell]);
  }

  const moveThreshold = (bits: number): void => {
    const next = Math.max(1, Math.min(top, bits));
    if (next !== threshold) onThreshold(next);
  };

  function drag({ currentTarget, pointerId, clientY }: PointerEvent<SVGGElement>): void {
    const svg = currentTarget.ownerSVGElement;
    if (!svg || !currentTarget.hasPointerCapture(pointerId)) return;
    moveThreshold(Math.round(y.invert(clientY - svg.getBoundingClientRect().top - MARGIN.top) + 0.5));
  }

  const onArrows =
    (less: string, more: string, act: (direction: 1 | -1) => void) => (event: KeyboardEvent) => {
      if (event.key !== less && event.key !== more) return;
      event.preventDefault();
      act(event.key === more ? 1 : -1);
    };

  const selectedX = selected && (plot.width * (selected.time - start)) / (end - start);
  return (
    <div className={styles.chart}>
      <Canvas
        {...plot}
        label="Unexpectedness over time"
        draw={draw}
        style={{ position: 'absolute', left: MARGIN.left, top: MARGIN.top }}
      />
      <svg width={props.width} height={props.height} onKeyDown={onArrows('ArrowLeft', 'ArrowRight', onStep)}>
        <g transform={`translate(${MARGIN.left},${MARGIN.top})`}>
          <LeftAxis {...plot} width={0} title="bits" ticks={numberTicks(y, formatCount, 24)} />
          <BottomAxis {...plot} ticks={timeTicks(grid, plot.width, zone)} />
          <rect
            {...plot}
            fill="transparent"
            cursor="pointer"
            tabIndex={0}
            role="application"
            aria-label="Events. The left and right arrows step through those at or above the threshold."
            onPointerMove={hover}
            onPointerLeave={hideTip}
            onClick={pick}
          />
          <g pointerEvents="none" fill="none">
            <path d={`M0,${barY(automatic)}H${plot.width}`} stroke="var(--text-soft)" strokeDasharray="2 3" />
            {selectedX !== undefined && selectedX >= -1 && selectedX <= plot.width + 1 && (
              <circle cx={selectedX} cy={y(selected?.bits ?? 0)} r={5} stroke="var(--text)" strokeWidth={2} />
            )}
          </g>
          <g
            className={styles.threshold}
            transform={`translate(0,${barY(threshold)})`}
            tabIndex={0}
            role="slider"
            aria-label="Simplicity threshold"
            aria-orientation="vertical"
            aria-valuemin={1}
            aria-valuemax={top}
            aria-valuenow={threshold}
            aria-valuetext={formatBits(threshold)}
            onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
            onPointerMove={drag}
            onKeyDown={onArrows('ArrowDown', 'ArrowUp', (direction) => moveThreshold(threshold + direction))}
          >
            <path d={`M0,0H${plot.width}`} stroke="transparent" strokeWidth={6} />
            <path d={`M0,0H${plot.width + 6}`} stroke="var(--accent)" strokeWidth={1.5} />
            <rect
              x={plot.width + 5}
              y={-HANDLE.height / 2}
              {...HANDLE}
              rx={HANDLE.height / 2}
              fill="var(--accent)"
            />
            <text
              x={plot.width + 5 + HANDLE.width / 2}
              dy="0.35em"
              textAnchor="middle"
              fontSize={10.5}
              fontWeight={600}
              fill="var(--on-accent)"
            >
              {formatBits(threshold)}
            </text>
          </g>
        </g>
      </svg>
    </div>
  );
}
