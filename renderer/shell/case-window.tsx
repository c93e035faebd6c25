import type { ReactElement } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '@shared/base/errors';
import { FindingDialog } from '../findings/finding-dialog';
import { useSummary } from '../stores/case';
import { useSelection } from '../stores/selection';
import { Button } from '../widgets/button';
import { Failure } from '../widgets/states';
import { Banners } from './banners';
import { InspectorFrame } from './inspector-frame';
import { Navigation } from './navigation';
import { Palette } from './palette';
import { PayloadSearch } from './payload-search';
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
  const { span, provides } = useSummary();
  const { component: Current } = VIEWS[view];
  return (
    <div className={styles.window}>
      <TopBar />
      <Navigation />
      <Palette />
      <FindingDialog />
      <div className={styles.above}>
        <Banners />
        <PayloadSearch />
        {span && provides.times && <Timeline span={span} />}
      </div>
      <main className={styles.main}>
        <ErrorBoundary FallbackComponent={Crashed} resetKeys={[view]}>
          <InspectorFrame>
            <Current />
          </InspectorFrame>
        </ErrorBoundary>
      </main>
    </div>
  );
}
