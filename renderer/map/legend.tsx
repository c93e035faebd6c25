import type { ReactElement, ReactNode } from 'react';
import type { Measure } from '@shared/api/map';
import { Legend } from '../widgets/panel';
import { MEASURES } from './choices';
import styles from './map.module.css';
import { SHADE_STEPS, useShades, type ShadeScale } from './shades';

/** As in the style sheet. */
export const LEGEND_HEIGHT = 26;
const STEP_WIDTH = 5;
const RAMP_HEIGHT = 10;

interface LegendProps {
  measure: Measure;
  scale: ShadeScale;
  ramps: string[][];
  children?: ReactNode;
}

/** The foot of a map: what its shades mean, after whatever else needs a key. */
export function ShadeLegend({ measure, scale: { least, most }, ramps, children }: LegendProps): ReactElement {
  const { title, format } = MEASURES[measure];
  const height = RAMP_HEIGHT / ramps.length;
  return (
    <footer className={styles.legend}>
      {children}
      <span className="grow" />
      <span title={`${title}, on a log scale`}>{title}</span>
      <span>
        {least < most && format(least)}
        <svg width={STEP_WIDTH * SHADE_STEPS} height={RAMP_HEIGHT} aria-hidden>
          {ramps.flatMap((ramp, row) =>
            ramp.map((fill, step) => (
              <rect
                key={`${row} ${step}`}
                x={step * STEP_WIDTH}
                y={row * height}
                width={STEP_WIDTH}
                {...{ height, fill }}
              />
            )),
          )}
        </svg>
        {format(most)}
      </span>
    </footer>
  );
}

export type Outcome = 'succeeded' | 'failed' | 'both';

export function outcomeOf(flows: number, failures: number): Outcome {
  return failures === 0 ? 'succeeded' : failures === flows ? 'failed' : 'both';
}

export function OutcomeIcon({ outcome }: { outcome: Outcome }): ReactElement {
  return (
    <svg
      width={12}
      height={12}
      viewBox="-6 -6 12 12"
      fill="none"
      strokeWidth={1.6}
      style={{ flex: 'none' }}
      aria-hidden
    >
      {outcome === 'succeeded' && <circle r={4} fill="var(--series-1)" />}
      {outcome === 'both' && <circle r={4.8} stroke="var(--series-1)" />}
      {outcome !== 'succeeded' && (
        <path
          d={outcome === 'both' ? 'M-2.6,-2.6l5.2,5.2m0,-5.2l-5.2,5.2' : 'M-3.6,-3.6l7.2,7.2m0,-7.2l-7.2,7.2'}
          stroke={outcome === 'both' ? 'var(--series-1)' : 'var(--text-faint)'}
        />
      )}
    </svg>
  );
}

const OUTCOMES: [Outcome, string][] = [
  ['succeeded', 'Answered'],
  ['failed', 'Failed'],
  ['both', 'Both'],
];

interface OutcomeLegendProps extends Pick<LegendProps, 'measure' | 'scale'> {
  /** Cells are filled, in place of marks. */
  isDense?: boolean;
  children?: ReactNode;
}

export function OutcomeLegend({ isDense, children, ...props }: OutcomeLegendProps): ReactElement {
  const { succeeded, failed } = useShades();
  return (
    <ShadeLegend {...props} ramps={[succeeded, failed]}>
      {isDense ? (
        <Legend items={{ Answered: succeeded[2], 'All failed': failed[1] }} />
      ) : (
        OUTCOMES.map(([outcome, title]) => (
          <span key={outcome}>
            <OutcomeIcon outcome={outcome} />
            {title}
          </span>
        ))
      )}
      {children}
    </ShadeLegend>
  );
}
