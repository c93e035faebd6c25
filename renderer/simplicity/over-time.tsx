import { sum } from 'd3';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SimplicityOverview, WorkedEvent } from '@shared/api/simplicity';
import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { setThreshold } from '../stores/casework';
import { useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { useShortcuts } from '../widgets/keys';
import { Legend, Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import styles from './simplicity.module.css';
import { UnexpectednessChart } from './unexpectedness-chart';
import type { Cursor } from './use-cursor';
import { nounOf } from './wording';

const SLICES = 180;

interface OverTimeProps {
  overview: SimplicityOverview;
  cursor: Cursor;
  selected?: WorkedEvent;
}

export function OverTime({ overview: { kind, automatic }, cursor, selected }: OverTimeProps): ReactElement {
  const filter = useFilter();
  const query = useEngine(async () => ({ grid: await api.simplicityGrid(filter, SLICES) }), [filter]);
  const chosen = useCase(({ work }) => work.thresholds.detectors.simplicity as number | undefined);
  const threshold = Math.ceil(chosen ?? automatic);
  const step = (direction: 1 | -1): void => cursor.step(direction, threshold);
  useShortcuts({
    j: () => step(1),
    k: () => step(-1),
    '.': () => cursor.step(1, 0),
    ',': () => cursor.step(-1, 0),
  });

  const grid = query.data?.grid;
  const noun = nounOf(kind);
  const flows = plural(sum(grid?.flowsByBits.slice(threshold) ?? []), 'flow');
  const above =
    kind === 'flow'
      ? flows
      : `${plural(sum(grid?.counts.subarray(threshold * SLICES) ?? []), noun)} in ${flows}`;
  const legend = { [`${above} at or above`]: 'var(--flagged)', 'below the threshold': 'var(--traffic)' };
  const actions = (
    <>
      {chosen !== undefined && (
        <Button look="quiet" onClick={() => setThreshold('simplicity', undefined)}>
          Automatic
        </Button>
      )}
      <span className={styles.keys} aria-hidden>
        <kbd>K</kbd>
        <kbd>J</kbd>
      </span>
      <IconButton icon={ChevronLeft} label={`Previous unexpected ${noun} (K)`} onClick={() => step(-1)} />
      <IconButton icon={ChevronRight} label={`Next unexpected ${noun} (J)`} onClick={() => step(1)} />
    </>
  );
  return (
    <Panel
      title="Unexpectedness over time"
      className={styles.overTime}
      note={grid && <Legend items={legend} />}
      actions={actions}
      figure
    >
      <Loaded query={query}>
        {() =>
          grid ? (
            <Sized>
              {(size) => (
                <UnexpectednessChart
                  {...size}
                  {...{ grid, noun, threshold, automatic, selected }}
                  onThreshold={(bits) => setThreshold('simplicity', bits)}
                  onPick={cursor.show}
                  onStep={step}
                />
              )}
            </Sized>
          ) : (
            <Empty title={`No ${noun} here was judged`} />
          )
        }
      </Loaded>
    </Panel>
  );
}
