import { RotateCcw } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatCount, formatShare, plural } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import { barsPath, logHeights } from '@shared/charts/bars';
import { VOTE_BINS, type ServiceReport, type VoteReport } from '@shared/methods/payloads';
import { IconButton } from '../widgets/button';
import { Slider } from '../widgets/fields';
import { Legend, Panel } from '../widgets/panel';
import { outPerBar } from './out-per-bar';
import { changePayloads, usePayloadParameters } from './parameters';
import { logCountTicks } from './ticks';
import styles from './payloads.module.css';
import { Plot } from './plot';

const BARS = VOTE_BINS + 2;
/** Where a share of votes lies: "none" and "all" have a bar each, outside the others. */
const placeOf = (share: number): number => (1 + share * VOTE_BINS) / BARS;

function barWords(bar: number): string {
  if (bar === 0) return 'no micro-model';
  if (bar === BARS - 1) return 'every micro-model';
  return `${formatShare((bar - 1) / VOTE_BINS)} to ${formatShare(bar / VOTE_BINS)} of the micro-models`;
}

export function VoteChart({ service, votes }: { service: ServiceReport; votes: VoteReport }): ReactElement {
  const { votingThresholds } = usePayloadParameters();
  // The slider follows the hand at once; the engine follows when it can.
  const [chosen, setChosen] = useState<number | undefined>(votingThresholds[service.key]);
  const threshold = votes.fixed ? votes.threshold : (chosen ?? votes.automatic);
  const { histogram } = votes;
  const thrownOut = votes.thrownOut.reduce((total, count) => total + count, 0);
  const out = outPerBar(histogram, threshold, thrownOut);

  function choose(value?: number): void {
    setChosen(value);
    const others = Object.entries(votingThresholds).filter(([key]) => key !== service.key);
    changePayloads({
      votingThresholds: Object.fromEntries(value === undefined ? others : [...others, [service.key, value]]),
    });
  }

  return (
    <Panel
      title="Sanitization"
      note={`${formatCount(thrownOut)} of ${formatCount(service.training.messages)} thrown out`}
      figure
    >
      <Plot
        label="Messages by the share of micro-models that voted against them"
        bottom={34}
        tip={(along) => {
          const bar = Math.floor(along * BARS);
          return `${plural(histogram[bar], 'message')} found abnormal by ${barWords(bar)}. V = ${votes.separating.toFixed(2)} separates best; the automatic V is ${votes.automatic.toFixed(2)}.`;
        }}
      >
        {(plot) => {
          const bars = (counts: number[]): string =>
            barsPath(counts, plot.width, plot.height, logHeights(histogram, plot.height));
          const mark = (share: number): string => `M${placeOf(share) * plot.width - 0.5},0V${plot.height}`;
          return (
            <>
              <LeftAxis {...plot} title="messages" ticks={logCountTicks(histogram, plot.height)} />
              <path
                d={bars(histogram.map((count, bar) => (count > out[bar] ? count : 0)))}
                fill="var(--traffic)"
              />
              <path d={bars(out)} fill="var(--flagged)" />
              <path d={mark(votes.automatic)} stroke="var(--text-faint)" strokeDasharray="3 3" />
              <path d={mark(threshold)} stroke="var(--accent)" strokeWidth={2} />
              <BottomAxis
                {...plot}
                title="Votes against"
                ticks={[0, 0.25, 0.5, 0.75, 1].map((share) => ({
                  at: placeOf(share) * plot.width,
                  label: formatShare(share),
                }))}
              />
            </>
          );
        }}
      </Plot>
      <div className={styles.below}>
        <Legend items={{ Kept: 'var(--traffic)', Out: 'var(--flagged)' }} />
        <span className="grow" />
        {votes.fixed ? (
          <span className="faint" title="Learn this baseline again from its traffic to move V.">
            V = {threshold.toFixed(2)}, fixed in this baseline
          </span>
        ) : (
          <>
            <Slider
              label="V"
              min={0}
              max={1}
              step={1 / VOTE_BINS}
              value={threshold}
              format={(value) => value.toFixed(2)}
              onChange={choose}
            />
            <IconButton
              icon={RotateCcw}
              label="Use the automatic V"
              disabled={chosen === undefined}
              onClick={() => choose()}
            />
          </>
        )}
      </div>
    </Panel>
  );
}
