import { CircleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CaseStatus } from '@shared/api/cases';
import { formatDuration, plural } from '@shared/base/units';
import { TimelineChart } from '@shared/charts/timeline-chart';
import { api } from '../engine/connection';
import { closeCase } from '../stores/actions';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Logo } from '../widgets/logo';
import { ProgressBar, STAGE_NAMES } from '../widgets/progress';
import { Sized } from '../widgets/sized';
import { ProblemActions } from './problem-actions';
import styles from './start.module.css';

function Progress({ status: { stage, progress, glimpse, settings } }: { status: CaseStatus }): ReactElement {
  const doing = stage === 'scoring' ? 'Measuring flows' : (STAGE_NAMES[stage] ?? 'Opening');
  return (
    <section className={styles.card}>
      <div className="row">
        <strong>{doing}…</strong>
        <output className="grow soft">
          {glimpse &&
            `${plural(glimpse.packets, 'packet')} · ${plural(glimpse.flows, 'flow')} · ${formatDuration(glimpse.span.end - glimpse.span.start)} · ${settings.timeZone}`}
        </output>
        <Button onClick={() => attempt(api.cancel())}>Cancel</Button>
      </div>
      <ProgressBar label={doing} done={stage === 'scoring' ? 1 : progress} />
      <Sized height={130}>
        {(size) =>
          glimpse && (
            <TimelineChart
              series={{ all: glimpse.activity, flagged: [] }}
              measure="flows"
              range={glimpse.span}
              zone={settings.timeZone}
              {...size}
            />
          )
        }
      </Sized>
    </section>
  );
}

/** From the choice of files until their flows are there, or until it is clear why not. */
export function OpeningScreen(): ReactElement {
  const status = useCase((state) => state.status) as CaseStatus;
  const { problem, name, canRevert } = status;
  return (
    <main className={styles.screen}>
      <div className={styles.column}>
        <header className={styles.masthead}>
          <Logo size={44} />
          <h1 style={{ fontSize: 18 }}>{name}</h1>
        </header>
        {problem ? (
          <section className={styles.card}>
            <p className="row" role="alert" style={{ fontSize: 13.5, overflowWrap: 'anywhere' }}>
              <CircleAlert size={18} color="var(--flagged)" aria-hidden />
              {problem.message}
            </p>
            <div className="row wrap" style={{ justifyContent: 'flex-end' }}>
              <Button onClick={canRevert ? (): unknown => attempt(api.cancel()) : closeCase}>Back</Button>
              <ProblemActions problem={problem} />
            </div>
          </section>
        ) : (
          <Progress status={status} />
        )}
      </div>
    </main>
  );
}
