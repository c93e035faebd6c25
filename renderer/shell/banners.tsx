import { TriangleAlert, X } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { ProblemActions } from '../start/problem-actions';
import { save } from '../stores/actions';
import { useCase, useSummary } from '../stores/case';
import { showView } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { Button, IconButton } from '../widgets/button';
import styles from './shell.module.css';

function Banner({ text, children }: { text: string; children?: ReactNode }): ReactElement {
  return (
    <div className={styles.banner} role="alert">
      <TriangleAlert size={15} color="var(--flagged)" aria-hidden />
      <span className="grow ellipsis" title={text}>
        {text}
      </span>
      {children}
    </div>
  );
}

export function Banners(): ReactElement {
  const problem = useCase(({ status }) => status?.problem);
  const saveError = useCase(({ status }) => status?.saveError);
  const { warnings, holdsNetflow } = useSummary().health;
  const isUndecided = useCase(({ status }) => status?.settings.netflow === undefined);
  const [declined, setDeclined] = useState(false);
  const [dismissed, setDismissed] = useState('');
  return (
    <>
      {saveError && (
        <Banner text={`Your latest changes are not saved yet, and Oddflow keeps trying: ${saveError}`}>
          <Button onClick={() => save(api.exportCase())}>Save a copy…</Button>
        </Banner>
      )}
      {problem && (
        <Banner
          text={
            problem.kind === 'cancelled'
              ? 'The analysis was cancelled, so the results are incomplete.'
              : problem.message
          }
        >
          <ProblemActions problem={problem} />
        </Banner>
      )}
      {holdsNetflow && isUndecided && !declined && (
        <Banner text="This capture holds NetFlow or IPFIX datagrams. What you see is the datagrams, not the traffic that they tell of.">
          <Button onClick={() => attempt(api.changeSettings({ netflow: true }))}>
            Read the flows that they report
          </Button>
          <IconButton icon={X} label="Keep the packets" onClick={() => setDeclined(true)} />
        </Banner>
      )}
      {warnings.length > 0 && dismissed !== warnings.join() && (
        <Banner text={warnings[0]}>
          <Button look="quiet" onClick={() => showView('capture')}>
            {warnings.length > 1 ? plural(warnings.length, 'warning') : 'Details'}
          </Button>
          <IconButton icon={X} label="Dismiss the warning" onClick={() => setDismissed(warnings.join())} />
        </Banner>
      )}
    </>
  );
}
