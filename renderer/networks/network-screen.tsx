import { ArrowLeft, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { api } from '../engine/connection';
import { Button, IconButton } from '../widgets/button';
import { ConfirmLoss } from './confirm';
import { NetworkPage } from './network-page';
import styles from './networks.module.css';
import { WarehouseButton } from './warehouse/warehouse-button';

export const HINT =
  'Pick a day to see it against the weeks before. An alarm stays listed until you judge it benign.';

/** A network's page while no case is open. */
export function NetworkScreen({ network, onLeave }: { network: string; onLeave: () => void }): ReactElement {
  const [isDeleting, setDeleting] = useState(false);
  return (
    <main className={styles.screen} aria-label={network}>
      <header className="row">
        <Button look="quiet" icon={ArrowLeft} onClick={onLeave}>
          Start
        </Button>
        <h1>{network}</h1>
        <p className="grow ellipsis faint">{HINT}</p>
        <WarehouseButton network={network} />
        <IconButton icon={Trash2} label="Delete this network" onClick={() => setDeleting(true)} />
      </header>
      <NetworkPage network={network} />
      {isDeleting && (
        <ConfirmLoss
          title={`Delete the network ${network}?`}
          description="Its history, host names, suppressions and verdicts go for good. Your files and cases stay."
          verb="Delete"
          act={() => api.deleteNetwork(network).then(onLeave)}
          onClose={() => setDeleting(false)}
        />
      )}
    </main>
  );
}
