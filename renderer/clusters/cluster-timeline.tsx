import type { PointerEvent, ReactElement } from 'react';
import { formatTime, type TimeRange } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import { TIMELINE_MARGIN, TimelineChart } from '@shared/charts/timeline-chart';
import { api } from '../engine/connection';
import { useTimeZone } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Sized } from '../widgets/sized';

const SLICES = 72;
const HEIGHT = 66;

/** When the flows of `filter` began, in a cluster's colour, with the flagged ones on top. */
export function ClusterTimeline({
  filter,
  span,
  colour,
}: {
  filter: string;
  span: TimeRange;
  colour: string;
}): ReactElement {
  const zone = useTimeZone();
  const { data, error } = useEngine(() => api.timeline(filter, span, SLICES), [filter, span]);
  function onPointerMove(event: PointerEvent): void {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const part =
      (event.clientX - left - TIMELINE_MARGIN.left) / (width - TIMELINE_MARGIN.left - TIMELINE_MARGIN.right);
    const slice = Math.floor(part * SLICES);
    if (!data || slice < 0 || slice >= SLICES) return hideTip();
    const start = formatTime(span.start + ((span.end - span.start) * slice) / SLICES, zone);
    showTip(
      event,
      `From ${start}: ${plural(data.flows.all[slice], 'flow')}, ${formatCount(data.flows.flagged[slice])} flagged`,
    );
  }
  if (error) return <p role="alert">{error}</p>;
  return (
    <div
      style={{ ['--traffic' as string]: colour }}
      aria-busy={!data}
      onPointerMove={onPointerMove}
      onPointerLeave={hideTip}
    >
      <Sized height={HEIGHT}>
        {(size) =>
          data && (
            <TimelineChart series={data.flows} measure="flows" range={data.range} zone={zone} {...size} />
          )
        }
      </Sized>
    </div>
  );
}
