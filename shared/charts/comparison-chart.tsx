import { scaleLinear, scaleLog, scaleSymlog } from 'd3';
import type { ReactElement } from 'react';
import { largest } from '../base/statistics';
import { FORMAT, formatCompact, formatCount } from '../base/units';
import type { Comparison } from '../findings/finding';
import { BottomAxis, LeftAxis } from './axis';
import { logHeights } from './bars';
import { numberTicks, type Tick } from './ticks';

const MARGIN = { left: 50, right: 12, top: 20, bottom: 35 };

function powersOfTen(least: number, most: number, count: number): number[] {
  const [first, last] = [Math.ceil(Math.log10(least)), Math.floor(Math.log10(most))];
  const step = Math.max(1, Math.ceil((last - first + 1) / count));
  return Array.from(
    { length: Math.max(0, Math.floor((last - first) / step) + 1) },
    (_, at) => 10 ** (first + at * step),
  );
}

/** Where a finding stands among comparable traffic. */
export function ComparisonChart({
  comparison,
  width,
  height = 140,
}: {
  comparison: Comparison;
  width: number;
  height?: number;
}): ReactElement {
  const { edges, counts, value, unit, measure, population } = comparison;
  const plot = { width: width - MARGIN.left - MARGIN.right, height: height - MARGIN.top - MARGIN.bottom };
  const domain = [Math.min(edges[0], value), Math.max(edges[edges.length - 1], value)];
  const fromZero = comparison.scale === 'log' && domain[0] <= 0;
  const x = (comparison.scale === 'linear' ? scaleLinear() : fromZero ? scaleSymlog() : scaleLog())
    .domain(domain)
    .range([0, plot.width]);
  const format = unit === 'count' ? formatCompact : FORMAT[unit];
  const xTicks: Tick[] = fromZero
    ? [0, ...powersOfTen(1, Math.max(1, domain[1]), plot.width / 64)].map((tick) => ({
        at: x(tick),
        label: format(tick),
      }))
    : numberTicks(x, format);
  const heightOf = logHeights(counts, plot.height);
  const yTicks = powersOfTen(1, Math.max(1, largest(counts)), 3).map((count) => ({
    at: plot.height - heightOf(count),
    label: formatCompact(count),
  }));
  const mark = x(value);
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      width={width}
      height={height}
      role="img"
      aria-label={`${measure}: ${FORMAT[unit](value)}, against other ${population}`}
    >
      <g transform={`translate(${MARGIN.left},${MARGIN.top})`}>
        <LeftAxis {...plot} ticks={yTicks} title={population.length <= 18 ? population : 'count'} />
        {counts.map(
          (count, bin) =>
            count > 0 && (
              <rect
                key={bin}
                x={x(edges[bin])}
                width={Math.max(1, x(edges[bin + 1]) - x(edges[bin]) - 1)}
                y={plot.height - heightOf(count)}
                height={heightOf(count)}
                fill="var(--traffic)"
              >
                <title>{`${formatCount(count)} ${population} from ${FORMAT[unit](edges[bin])} to ${FORMAT[unit](edges[bin + 1])}`}</title>
              </rect>
            ),
        )}
        <BottomAxis {...plot} ticks={xTicks} title={measure} />
        <path d={`M${mark},-5V${plot.height}`} stroke="var(--flagged)" strokeWidth={2} />
        <text
          x={mark}
          y={-9}
          textAnchor={mark > 0.75 * plot.width ? 'end' : mark < 0.15 * plot.width ? 'start' : 'middle'}
          fontSize={11}
          fontWeight={600}
          fill="var(--flagged)"
        >
          {`This: ${FORMAT[unit](value)}`}
        </text>
      </g>
    </svg>
  );
}
