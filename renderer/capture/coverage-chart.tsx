import { scaleLinear, scaleSqrt } from 'd3';
import type { PointerEvent, ReactElement } from 'react';
import type { Coverage } from '@shared/api/packets';
import { largest } from '@shared/base/statistics';
import { formatTime, type TimeRange } from '@shared/base/time';
import { formatCompact, formatCount, formatDuration } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import { barsPath } from '@shared/charts/bars';
import { timeTicks } from '@shared/charts/ticks';
import { useTimeZone } from '../stores/case';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';

const MARGIN = { left: 58, right: 14, top: 10, bottom: 24 };

/** Activity over the whole span, with its gaps shaded. */
export function CoverageChart({
  coverage: { activity, unit, gaps },
  span,
  size,
}: {
  coverage: Coverage;
  span: TimeRange;
  size: Size;
}): ReactElement {
  const zone = useTimeZone();
  const plot = {
    width: size.width - MARGIN.left - MARGIN.right,
    height: size.height - MARGIN.top - MARGIN.bottom,
  };
  const across = scaleLinear([span.start, span.end], [0, plot.width]);
  const peak = Math.max(1, largest(activity));
  const heightOf = scaleSqrt([0, peak], [0, plot.height]);
  const sliceSeconds = (span.end - span.start) / activity.length;

  function hover(event: PointerEvent<SVGRectElement>): void {
    const time = across.invert(event.clientX - event.currentTarget.getBoundingClientRect().left);
    const gap = gaps.find(({ start, end }) => time > start && time < end);
    const slice = Math.max(
      0,
      Math.min(activity.length - 1, Math.floor((time - span.start) / sliceSeconds) || 0),
    );
    const [what, start, seconds] = gap
      ? ['Nothing', gap.start, gap.end - gap.start]
      : [`${formatCount(activity[slice])} ${unit}`, span.start + slice * sliceSeconds, sliceSeconds];
    showTip(event, `${what} in ${formatDuration(seconds)} from ${formatTime(start, zone)}`);
  }

  const marks = peak >= 8 ? [Math.round(peak / 4), peak] : [peak];
  return (
    <svg {...size} role="img" aria-label={`${unit} over time`}>
      <g transform={`translate(${MARGIN.left},${MARGIN.top})`}>
        <LeftAxis
          {...plot}
          title={unit}
          ticks={marks.map((value) => ({ at: plot.height - heightOf(value), label: formatCompact(value) }))}
        />

        {gaps.map(({ start, end }) => (
          <rect
            key={start}
            x={across(start)}
            width={Math.max(2, across(end) - across(start))}
            height={plot.height}
            fill="var(--flagged-wash)"
          />
        ))}
        <path d={barsPath(activity, plot.width, plot.height, heightOf)} fill="var(--traffic)" />
        <BottomAxis {...plot} ticks={timeTicks(span, plot.width, zone)} />
        <rect {...plot} fill="transparent" onPointerMove={hover} onPointerLeave={hideTip} />
      </g>
    </svg>
  );
}
