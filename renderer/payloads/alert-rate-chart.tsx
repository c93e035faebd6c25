import { scaleLinear } from 'd3';
import type { ReactElement } from 'react';
import { largest } from '@shared/base/statistics';
import { formatTime } from '@shared/base/time';
import { formatCount, formatDuration, formatNumber, formatShare, plural } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import { barsPath } from '@shared/charts/bars';
import { numberTicks } from '@shared/charts/ticks';
import type { ServiceReport } from '@shared/methods/payloads';
import { useCase, useTimeZone } from '../stores/case';
import { Legend, Panel } from '../widgets/panel';
import styles from './payloads.module.css';
import { Plot } from './plot';
import { closeTimeTicks } from './ticks';

const LEAST_TOP_RATE = 0.01;

export function AlertRateChart({ service }: { service: ServiceReport }): ReactElement {
  const zone = useTimeZone();
  const threshold = useCase(({ work }) => work.thresholds.detectors.payload as number | undefined);
  const { activity } = service;
  const { start, end, messages, alerts } = activity;
  const rates = alerts.map((count, bin) => count / (messages[bin] || 1));
  const step = (end - start) / rates.length;

  function tip(along: number): string {
    const bin = Math.floor(along * rates.length);
    return `${formatTime(start + bin * step, zone)}: ${plural(alerts[bin], 'alert')} in ${plural(messages[bin], 'message')}`;
  }

  return (
    <Panel
      title="Alert rate"
      note={`${formatShare(service.alerts / service.messages)} of ${formatCount(service.messages)} messages${threshold === undefined ? '' : `, at your threshold of ${formatNumber(threshold)}`}`}
      figure
    >
      <Plot label="Share of messages that raised an alert, over time" tip={tip}>
        {(plot) => {
          const y = scaleLinear([0, Math.max(LEAST_TOP_RATE, largest(rates))], [plot.height, 0]).nice(3);
          const busiest = largest(messages);
          return (
            <>
              <LeftAxis {...plot} title="alerts" ticks={numberTicks(y, formatShare, 36)} />
              <path
                d={barsPath(messages, plot.width, plot.height, (count) => (plot.height * count) / busiest)}
                fill="var(--traffic)"
                opacity={0.3}
              />
              <path
                d={barsPath(rates, plot.width, plot.height, (rate) => plot.height - y(rate))}
                fill="var(--flagged)"
              />
              <BottomAxis {...plot} ticks={closeTimeTicks(activity, plot.width, zone)} />
            </>
          );
        }}
      </Plot>
      <div className={styles.below}>
        <Legend
          items={{
            [`Alerts per ${formatDuration(step)}`]: 'var(--flagged)',
            [`Messages, up to ${formatCount(largest(messages))}`]: 'var(--traffic)',
          }}
        />
      </div>
    </Panel>
  );
}
