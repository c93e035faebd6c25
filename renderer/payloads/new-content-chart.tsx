import { line, scaleLinear, scaleSqrt } from 'd3';
import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import { formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import type { Training, VoteReport } from '@shared/methods/payloads';
import { useTimeZone } from '../stores/case';
import { Legend, Panel } from '../widgets/panel';
import styles from './payloads.module.css';
import { Plot } from './plot';
import { closeTimeTicks } from './ticks';

const LEGEND = {
  'New content': 'var(--accent)',
  'Next micro-model': 'var(--line-strong)',
  Polluted: 'var(--flagged)',
};

/** The rate of new content, which starts afresh with each micro-model and ends it by levelling off. */
export function NewContentChart({
  training,
  votes,
}: {
  training: Training;
  votes: VoteReport;
}): ReactElement {
  const zone = useTimeZone();
  const { curve, slices } = training.calibration;
  const span = { start: slices[0].start, end: slices[slices.length - 1].end };
  const usual = formatDuration((span.end - span.start) / slices.length);

  function tip(along: number): string {
    const time = span.start + along * (span.end - span.start);
    const at = slices.findLastIndex(({ start }) => start <= time);
    const { start, end, count, stable } = slices[at];
    return [
      `Micro-model ${at + 1}: ${plural(count, 'message')} in ${formatDuration(end - start)} from ${formatTime(start, zone)}.`,
      stable ? 'It ended when new content levelled off.' : 'It ended before new content had levelled off.',
      `${formatCount(votes.thrownOut[at])} thrown out${votes.polluted[at] ? ', so many that it lost its vote' : ''}.`,
    ].join(' ');
  }

  return (
    <Panel title="Self-calibration" note={`${plural(slices.length, 'micro-model')} of ${usual}`} figure>
      <Plot label={`Rate of new content over ${plural(slices.length, 'micro-model')}`} tip={tip}>
        {(plot) => {
          const x = scaleLinear([span.start, span.end], [0, plot.width]);
          const y = scaleSqrt([0, 1], [plot.height, 0]);
          const trace = line<(typeof curve)[number]>(
            ({ time }) => x(time),
            ({ rate }) => y(rate),
          );
          return (
            <>
              <LeftAxis
                {...plot}
                title="new content"
                ticks={[0, 0.1, 0.5, 1].map((rate) => ({ at: y(rate), label: formatShare(rate) }))}
              />
              {slices.map(({ start, end, first }, at) => (
                <g key={first}>
                  {votes.polluted[at] && (
                    <rect
                      x={x(start)}
                      width={Math.max(2, x(end) - x(start))}
                      height={plot.height}
                      fill="var(--flagged)"
                      opacity={0.3}
                    />
                  )}
                  <path d={`M${x(start)},0V${plot.height}`} stroke="var(--line-strong)" />
                  <path
                    d={trace(curve.filter(({ time }) => time >= start && time <= end)) ?? ''}
                    fill="none"
                    stroke="var(--accent)"
                    strokeWidth={1.2}
                    strokeLinejoin="round"
                  />
                </g>
              ))}
              <BottomAxis {...plot} ticks={closeTimeTicks(span, plot.width, zone)} />
            </>
          );
        }}
      </Plot>
      <div className={styles.below}>
        <Legend items={LEGEND} />
      </div>
    </Panel>
  );
}
