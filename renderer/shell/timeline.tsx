import { brushX, scaleLinear, select, type D3BrushEvent } from 'd3';
import { Maximize2, StickyNote, ZoomIn } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactElement } from 'react';
import type { Timeline as Counts } from '@shared/api/timeline';
import { describeRange, type TimeRange } from '@shared/base/time';
import { formatBytes, plural } from '@shared/base/units';
import { rangeKey, type Target } from '@shared/case/casework';
import { TIMELINE_MARGIN, TimelineChart } from '@shared/charts/timeline-chart';
import { api } from '../engine/connection';
import { useCase, useTimeZone } from '../stores/case';
import { useFilter } from '../stores/selection';
import { brushTime, rangeFilter, TIME_ORIGIN, useBrushedTime } from '../stores/time-brush';
import { useEngine } from '../stores/use-engine';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { Button, IconButton } from '../widgets/button';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Dialog } from '../widgets/dialog';
import { Segmented } from '../widgets/fields';
import { Legend } from '../widgets/panel';
import { Sized, type Size } from '../widgets/sized';
import styles from './shell.module.css';

const SLICE_PIXELS = 4;
/** The width of the brush that the keyboard starts with, as a share of the range. */
const KEYBOARD_BRUSH = 1 / 12;

type Measure = 'flows' | 'bytes';

function SliceTip({
  counts,
  position,
  zone,
}: {
  counts: Counts;
  position: number;
  zone: string;
}): ReactElement {
  const { range, flows, bytes } = counts;
  const slice = Math.max(0, Math.min(flows.all.length - 1, Math.floor(position * flows.all.length)));
  const timeAt = scaleLinear([0, flows.all.length], [range.start, range.end]);
  return (
    <>
      <strong>{describeRange({ start: timeAt(slice), end: timeAt(slice + 1) }, zone)}</strong>
      <p>
        {plural(flows.all[slice], 'flow')} began, with {formatBytes(bytes.all[slice])}
      </p>
      {flows.flagged[slice] > 0 && (
        <p style={{ color: 'var(--flagged)' }}>{plural(flows.flagged[slice], 'flow')} flagged</p>
      )}
      <p className="faint">Drag to filter by time</p>
    </>
  );
}

function Plot({
  range,
  measure,
  width,
  height,
}: Size & { range: TimeRange; measure: Measure }): ReactElement {
  const zone = useTimeZone();
  const filter = useFilter(TIME_ORIGIN);
  const annotations = useCase(({ work }) => work.annotations);
  const { start, end } = range;
  const { start: from, end: to } = useBrushedTime() ?? {};
  const plotWidth = width - TIMELINE_MARGIN.left - TIMELINE_MARGIN.right;
  const plotHeight = height - TIMELINE_MARGIN.top - TIMELINE_MARGIN.bottom;
  const slices = Math.floor(plotWidth / SLICE_PIXELS);
  const { data } = useEngine(
    () => api.timeline(filter, { start, end }, slices),
    [filter, start, end, slices],
  );
  const layer = useRef<SVGGElement>(null);

  useEffect(() => {
    const x = scaleLinear([start, end], [0, plotWidth]).clamp(true);
    const brush = brushX()
      .extent([
        [0, 0],
        [plotWidth, plotHeight],
      ])
      .on('end', ({ sourceEvent, selection }: D3BrushEvent<unknown>) => {
        const pixels = selection as [number, number] | null;
        if (sourceEvent) brushTime(pixels && { start: x.invert(pixels[0]), end: x.invert(pixels[1]) });
      });
    select(layer.current as SVGGElement)
      .call(brush)
      .call(brush.move, from === undefined || to === undefined ? null : [x(from), x(to)]);
  }, [start, end, from, to, plotWidth, plotHeight]);

  function onKeyDown(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === 'Escape') brushTime(null);
    if (!direction || event.altKey) return;
    const step = (end - start) * KEYBOARD_BRUSH;
    if (from === undefined || to === undefined) return brushTime({ start, end: start + step });
    const shift = (direction * step) / 2;
    if (event.shiftKey) brushTime({ start: from, end: Math.min(end, Math.max(from + step / 2, to + shift)) });
    else if (to + shift > start && from + shift < end) brushTime({ start: from + shift, end: to + shift });
  }

  function onPointerMove(event: PointerEvent<HTMLDivElement>): void {
    const position =
      (event.clientX - event.currentTarget.getBoundingClientRect().left - TIMELINE_MARGIN.left) / plotWidth;
    if (data && event.buttons === 0 && position >= 0)
      showTip(event, <SliceTip {...{ counts: data, position, zone }} />);
  }

  const x = scaleLinear([start, end], [0, plotWidth]).clamp(true);
  const noted = annotations
    .filter(({ kind }) => kind === 'range')
    .map(({ key }) => key.split('/').map(Number).map(x));
  return (
    <div
      role="group"
      aria-label="Timeline. Arrow keys move the time filter, Shift and arrows resize it, Escape clears it."
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerMove={onPointerMove}
      onPointerLeave={hideTip}
    >
      <TimelineChart
        series={data?.[measure] ?? { all: [], flagged: [] }}
        {...{ measure, range, zone, width, height }}
      >
        <path
          d={noted.map(([left, right]) => `M${left},-4H${right}`).join('')}
          stroke="var(--accent)"
          strokeWidth={3}
          strokeLinecap="round"
        />
        <g ref={layer} />
      </TimelineChart>
    </div>
  );
}

export function Timeline({ span }: { span: TimeRange }): ReactElement {
  const [measure, setMeasure] = useState<Measure>('flows');
  const [zoomed, setZoomed] = useState<TimeRange | null>(null);
  const [noting, setNoting] = useState<Target | null>(null);
  const brushed = useBrushedTime();
  const zone = useTimeZone();
  const note = (range: TimeRange): void =>
    setNoting({
      kind: 'range',
      key: rangeKey(range),
      title: `${describeRange(range, zone)} ${zone}`,
      filter: rangeFilter(range),
    });
  return (
    <div className={styles.timeline}>
      <Sized>{(size) => <Plot range={zoomed ?? span} measure={measure} {...size} />}</Sized>
      <div className={styles.timelineKey}>
        <div className="row" style={{ gap: 2 }}>
          <IconButton
            icon={StickyNote}
            label="Note on the selected time"
            disabled={!brushed}
            onClick={() => brushed && note(brushed)}
          />
          {zoomed && !(brushed && (brushed.start > zoomed.start || brushed.end < zoomed.end)) ? (
            <IconButton icon={Maximize2} label="Show the whole time" onClick={() => setZoomed(null)} />
          ) : (
            <IconButton
              icon={ZoomIn}
              label="Zoom to the selected time"
              disabled={!brushed}
              onClick={() => setZoomed(brushed)}
            />
          )}
          <Segmented
            label="Timeline measure"
            value={measure}
            options={{ flows: 'Flows', bytes: 'Bytes' }}
            onChange={setMeasure}
          />
        </div>
        <Legend items={{ 'All traffic': 'var(--traffic)', Flagged: 'var(--flagged)' }} />
      </div>
      {noting && (
        <Dialog
          title="Note on a time range"
          description={noting.title}
          onClose={() => setNoting(null)}
          footer={
            <Button look="primary" onClick={() => setNoting(null)}>
              Done
            </Button>
          }
        >
          <AnnotationEditor target={noting} startsInNote />
        </Dialog>
      )}
    </div>
  );
}
