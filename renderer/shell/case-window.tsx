import type { ReactElement } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '@shared/base/errors';
import { FlowInspector } from '../packets/flow-inspector';
import { useSummary } from '../stores/case';
import { useSelection } from '../stores/selection';
import { Button } from '../widgets/button';
import { Failure } from '../widgets/states';
import { Banners } from './banners';
import { Navigation } from './navigation';
import styles from './shell.module.css';
import { Timeline } from './timeline';
import { TopBar } from './top-bar';
import { VIEWS } from './views';

function Crashed({ error, resetErrorBoundary }: FallbackProps): ReactElement {
  return (
    <Failure message={messageOf(error)} actions={<Button onClick={resetErrorBoundary}>Try again</Button>} />
  );
}

export function CaseWindow(): ReactElement {
  const view = useSelection((state) => state.view);
  const inspected = useSelection((state) => state.inspected);
  const { span, provides } = useSummary();
  const { component: Current } = VIEWS[view];
  return (
    <div className={styles.window}>
      <TopBar />
      <Navigation />
      <div className={styles.above}>
        <Banners />
        {span && provides.times && <Timeline span={span} />}
      </div>
      <main className={styles.main}>
        <ErrorBoundary FallbackComponent={Crashed} resetKeys={[view]}>
          <Current />
          {inspected !== null && (
            <div className={styles.inspector}>
              <FlowInspector flow={inspected} />
            </div>
          )}
        </ErrorBoundary>
      </main>
    </div>
  );
}
