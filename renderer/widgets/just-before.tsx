import { History } from 'lucide-react';
import type { ReactElement } from 'react';
import { keep } from '../stores/kept';
import { showView } from '../stores/selection';
import { IconButton } from './button';

/** Leads to a host's timeline at a moment. There is none without an address and a time. */
export function JustBefore({ address, time }: { address: string; time: number }): ReactElement | null {
  if (!address || !Number.isFinite(time)) return null;
  function show(): void {
    keep('host tab', 'timeline');
    showView('hosts', `${address}@${time}`);
  }
  return <IconButton icon={History} label="What happened just before?" onClick={show} />;
}
