import { Database } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { api } from '../../engine/connection';
import { useEngine } from '../../stores/use-engine';
import { Button } from '../../widgets/button';
import { WarehouseDialog } from './warehouse-dialog';

/** For a network, or for a new one. */
export function WarehouseButton({
  network,
  onAdded,
}: {
  network?: string;
  onAdded?: (network: string) => void;
}): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const { data } = useEngine(() => (network ? api.networkOverview(network) : null), [network]);
  return (
    <>
      <Button icon={Database} onClick={() => setOpen(true)}>
        {data?.warehouse ? 'Add days from the warehouse…' : 'Connect a warehouse…'}
      </Button>
      {isOpen && (
        <WarehouseDialog
          network={network}
          kept={data?.warehouse}
          onAdded={onAdded}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
