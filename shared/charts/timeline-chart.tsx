import { scaleSqrt } from 'd3';
import type { ReactElement, ReactNode } from 'react';
import { largest } from '../base/statistics';
import type { TimeRange, TimeSeries } from '../base/time';
import { formatBytes, formatCompact } from '../base/units';
import { BottomAxis, LeftAxis } from './axis';
import { barsPath } from './bars';
import { timeTicks } from './ticks';

export const TIMELINE_MARGIN = { left: 50, right: 8, top: 7, bottom: 19 };

interface TimelineChartProps {
  series: TimeSeries;
  measure: 'flows' | 'bytes';
  range: TimeRange;
  zone: string;
  width: number;
  height: number;
  /** Drawn over the plot, in its coordinates. */
  children?: ReactNode;
}

/** All traffic with the flagged part on top. Heights are square roots, so that one burst does not flatten the rest. */
export function TimelineChart({
  series,
  measure,
  range,
  zone,
  width,
  height,
  children,
}: TimelineChartProps): ReactElement {
  const { left, right, top, bottom } = TIMELINE_MARGIN;
  const plot = { width: Math.max(1, width - left - right), height: height - top - bottom };
  const heightOf = scaleSqrt([0, Math.max(1, largest(series.all))], [0, plot.height]).nice(5);
  const peak = heightOf.domain()[1];
  const format = measure === 'bytes' ? formatBytes : formatCompact;
  const marks = peak >= 8 ? [Number((peak / 4).toPrecision(1)), peak] : [peak];
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      width={width}
      height={height}
      role="img"
      aria-label={`Timeline of ${measure}`}
    >
      <g transform={`translate(${left},${top})`}>
        <LeftAxis
          {...plot}
          ticks={marks.map((value) => ({ at: plot.height - heightOf(value), label: format(value) }))}
        />
        <path d={barsPath(series.all, plot.width, plot.height, heightOf)} fill="var(--traffic)" />
        <path d={barsPath(series.flagged, plot.width, plot.height, heightOf)} fill="var(--flagged)" />
        <BottomAxis {...plot} ticks={timeTicks(range, plot.width, zone)} />
        {children}
      </g>
    </svg>
  );
}
