import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import {
  formatBits,
  formatCompact,
  formatCount,
  formatDuration,
  formatNumber,
  formatShare,
  plural,
} from '@shared/base/units';
import {
  formatRate,
  orDash,
  trustInAlarm,
  type Cell,
  type Evaluation,
  type Figures,
  type Confusion,
} from '@shared/methods/evaluation';
import { BudgetSlider } from '../learn/budget-slider';
import { choose, useChoices } from '../learn/study';
import { useCase, useTimeZone } from '../stores/case';
import { setThreshold } from '../stores/casework';
import { Slider } from '../widgets/fields';
import { Facts, Panel } from '../widgets/panel';
import { DetectorSlider } from '../widgets/threshold-slider';
import styles from './evaluate.module.css';

export type ShowCell = (name: string, cell: Omit<Cell, 'scorer'>) => void;

interface OperatingPointProps {
  evaluation: Evaluation;
  scorer: Evaluation['scorers'][number];
  tally: Confusion;
  figures: Figures;
  onShow: ShowCell;
}

const MOST_BITS = 60;

function OverallSlider({ automatic }: { automatic: number }): ReactElement {
  const overall = useCase(({ work }) => work.thresholds.overall);
  return (
    <div className="row">
      <Slider
        label="Threshold"
        value={overall ?? automatic}
        min={0}
        max={MOST_BITS}
        step={0.5}
        format={formatBits}
        onChange={(value) => setThreshold(null, value)}
      />
      {overall !== undefined && (
        <button type="button" className="link" onClick={() => setThreshold(null, undefined)}>
          Reset
        </button>
      )}
    </div>
  );
}

function Threshold({
  scorer: { id, kind },
  tally,
}: Pick<OperatingPointProps, 'scorer' | 'tally'>): ReactElement {
  if (kind === 'detector') return <DetectorSlider id={id} height={40} count="" />;
  if (kind === 'combined') return <OverallSlider automatic={tally.threshold} />;
  if (kind === 'baseline') return <p className="soft">The trivial baseline flags the top 1% of flows.</p>;
  return id === 'tree' ? (
    <p className="soft">Flags a flow whose leaf held mostly attacks.</p>
  ) : (
    <BudgetSlider />
  );
}

function Confusion({
  figures: { hits, misses, falseAlarms, passed },
  onShow,
}: Pick<OperatingPointProps, 'figures' | 'onShow'>): ReactElement {
  const cell = (name: string, count: number, of: 'attacks' | 'normals', flagged: boolean): ReactElement => (
    <td>
      <button
        type="button"
        disabled={count === 0}
        data-error={flagged === (of === 'normals')}
        onClick={() => onShow(name, { of, flagged })}
      >
        <strong>{formatCount(count)}</strong> <span className="soft">{name}</span>
      </button>
    </td>
  );
  return (
    <table className={styles.confusion} aria-label="Confusion matrix">
      <thead>
        <tr>
          <td />
          <th scope="col">Flagged</th>
          <th scope="col">Not flagged</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Attack</th>
          {cell('caught', hits, 'attacks', true)}
          {cell('missed', misses, 'attacks', false)}
        </tr>
        <tr>
          <th scope="row">Normal</th>
          {cell('false alarms', falseAlarms, 'normals', true)}
          {cell('passed', passed, 'normals', false)}
        </tr>
      </tbody>
    </table>
  );
}

function BaseRate({ figures }: { figures: Figures }): ReactElement {
  const baseRate = useChoices((state) => state.baseRate);
  const trust = trustInAlarm(figures, baseRate);
  return (
    <section className={styles.baseRate} aria-label="Bayesian detection rate">
      <h3 className="eyebrow">Bayesian detection rate</h3>
      <Slider
        label="Attacks: 1 flow in"
        value={-Math.log10(baseRate)}
        min={0.5}
        max={7}
        step={0.5}
        format={(exponent) => formatCompact(10 ** exponent)}
        onChange={(exponent) => choose({ baseRate: 10 ** -exponent })}
      />
      {Number.isNaN(trust) ? (
        <p className="soft">It needs both attacks and normal flows.</p>
      ) : (
        <p className="soft">
          {figures.falseAlarms === 0 && trust > 0 && 'Likely at least '}
          <strong>{formatRate(trust)}</strong> of alarms would then be real.
        </p>
      )}
    </section>
  );
}

function Setting({
  evaluation: { attacks, normals, unlabelled, hours, split },
}: {
  evaluation: Evaluation;
}): ReactElement {
  const zone = useTimeZone();
  return (
    <p className={`faint ${styles.setting}`}>
      Tested on {plural(attacks + normals, 'flow')}
      {hours ? ` over ${formatDuration(hours * 3600)}` : ''}
      {unlabelled > 0 && `; ${formatCount(unlabelled)} unlabelled count neither way`}.
      {split &&
        (split.at === null
          ? ` There are no times, so the first ${plural(split.flows, 'row')} trained.`
          : ` The ${formatCount(split.flows)} before ${formatTime(split.at, zone)} trained.`)}
    </p>
  );
}

export function OperatingPoint({
  evaluation,
  scorer,
  tally,
  figures,
  onShow,
}: OperatingPointProps): ReactElement {
  const { recall, precision, falseAlarmRate, falseAlarmsPerHour, incidentsCaught } = figures;
  const { incidents, hours } = evaluation;
  const { findings } = tally;
  const hourly = (rate: number): string => (hours ? `, ${formatNumber(rate)} an hour` : '');
  return (
    <Panel title={scorer.title} note="at the dot on the curves" className={styles.side}>
      <div className={`grow scroll ${styles.point}`}>
        <Threshold scorer={scorer} tally={tally} />
        <Confusion figures={figures} onShow={onShow} />
        <Facts
          items={{
            Recall: orDash(recall, formatRate),
            Precision: orDash(precision, formatRate),
            'False alarms': `${orDash(falseAlarmRate, formatRate)}${hourly(falseAlarmsPerHour)}`,
            'False findings':
              findings &&
              `${formatCount(findings.wrong)} of ${formatCount(findings.listed)}${hourly(findings.wrong / (hours ?? 1))}`,
            'Incidents caught':
              incidents.length > 0 && `${formatCount(incidentsCaught)} of ${formatCount(incidents.length)}`,
            Scored: scorer.judged < 1 && `${formatShare(scorer.judged)} of the flows`,
          }}
        />
        <BaseRate figures={figures} />
        <Setting evaluation={evaluation} />
      </div>
    </Panel>
  );
}
