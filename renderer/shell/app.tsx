import { Unplug } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useEffect, type ReactElement, type ReactNode } from 'react';
import { useConnection } from '../engine/connection';
import { OpeningScreen } from '../start/opening-screen';
import { StartScreen } from '../start/start-screen';
import { UnsavedDialog } from '../start/unsaved-dialog';
import { useCase } from '../stores/case';
import { Button } from '../widgets/button';
import { ChartTip } from '../widgets/chart-tip';
import { Empty } from '../widgets/states';
import { CaseWindow } from './case-window';
import { Commands } from './commands';
import { DropTarget } from './drop-target';
import { Toasts } from './toasts';

function Screen(): ReactNode {
  const lost = useConnection((state) => state.lost);
  const screen = useCase(({ status, workLoaded }) =>
    status ? (status.summary && workLoaded ? 'case' : 'opening') : status,
  );
  if (lost) {
    return (
      <div className="stack" style={{ height: '100%' }} role="alert">
        <Empty
          icon={Unplug}
          title="The engine has stopped"
          actions={
            <Button look="primary" onClick={() => location.reload()}>
              Start again
            </Button>
          }
        >
          Your cases are saved. If you ended oddflow serve, run it again and open the address that it prints.
        </Empty>
      </div>
    );
  }
  if (screen === undefined) return null;
  return screen === null ? <StartScreen /> : screen === 'opening' ? <OpeningScreen /> : <CaseWindow />;
}

export function App(): ReactElement {
  const name = useCase(({ status, work }) => work.title || status?.name);
  useEffect(() => void (document.title = name ? `${name} – Oddflow` : 'Oddflow'), [name]);
  return (
    <Tooltip.Provider delayDuration={350}>
      <Screen />
      <Commands />
      <UnsavedDialog />
      <DropTarget />
      <ChartTip />
      <Toasts />
    </Tooltip.Provider>
  );
}
