import { scaleLinear } from 'd3';
import type { ReactElement } from 'react';
import type { TimeRange } from '../base/time';
import { STAGE_TITLES, type StoryStep } from '../findings/stories';
import { BottomAxis } from './axis';
import { timeTicks } from './ticks';

const [LABEL_WIDTH, LANE, AXIS] = [76, 15, 20];

export const storyHeight = (steps: StoryStep[]): number => steps.length * LANE + AXIS + 2;

interface StoryChartProps {
  steps: StoryStep[];
  range: TimeRange;
  zone: string;
  width: number;
  selected?: string;
  onSelect?: (key: string) => void;
}

/** One lane per finding of a host, on one time axis. */
export function StoryChart({ steps, range, zone, width, selected, onSelect }: StoryChartProps): ReactElement {
  const [plotWidth, height] = [width - LABEL_WIDTH - 6, storyHeight(steps)];
  const x = scaleLinear([range.start, range.end], [0, plotWidth]).clamp(true);
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      width={width}
      height={height}
      role="group"
      aria-label="Stages over time"
    >
      <g transform={`translate(${LABEL_WIDTH},0)`}>
        {steps.map(({ stage, finding: { key, span, title } }, lane) => (
          <g
            key={key}
            transform={`translate(0,${(lane + 0.5) * LANE})`}
            {...(onSelect && {
              role: 'button',
              tabIndex: 0,
              onClick: () => onSelect(key),
              onFocus: () => onSelect(key),
            })}
          >
            <title>{title}</title>
            <text
              x={-LABEL_WIDTH}
              dy="0.35em"
              fontSize={11}
              fill={key === selected ? 'var(--accent)' : 'var(--text-soft)'}
            >
              {STAGE_TITLES[stage]}
            </text>
            <path d={`M0,0H${plotWidth}`} stroke="var(--line)" />
            <rect
              x={x(span.start)}
              y={-4}
              width={Math.max(6, x(span.end) - x(span.start))}
              height={8}
              rx={3}
              fill={key === selected ? 'var(--accent)' : 'var(--flagged)'}
            />
          </g>
        ))}
        <BottomAxis width={plotWidth} height={height - AXIS} ticks={timeTicks(range, plotWidth, zone)} />
      </g>
    </svg>
  );
}
