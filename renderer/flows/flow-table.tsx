import { Download, FileSpreadsheet, Package, ClipboardCopy } from 'lucide-react';
import { useCallback, type ReactElement } from 'react';
import type { Ordering } from '@shared/api/flows';
import { api } from '../engine/connection';
import { useFlowFields } from '../filter/vocabulary';
import { copyWiresharkFilter, exportPackets } from '../packets/export-packets';
import { save } from '../stores/actions';
import { useSummary, useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { useSelection } from '../stores/selection';
import { Button } from '../widgets/button';
import { Menu } from '../widgets/menu';
import { Loading } from '../widgets/states';
import { availableColumns, BY_IMPORTANCE, spansDays } from './flow-columns';
import { GridFrame } from './grid-frame';

/** The flows that `filter` matches. It fills the column that it is put in, and may be narrow. */
export function FlowTable({ filter }: { filter: string }): ReactElement {
  const [fields, summary, zone] = [useFlowFields(), useSummary(), useTimeZone()];
  const view = useSelection((state) => state.view);
  const [ordering, setOrdering] = useKept<Ordering | null>(`order of the flows in ${view}`, null);
  const fetchPage = useCallback(
    (from: number, count: number) => api.flowPage(filter, ordering, from, count),
    [filter, ordering],
  );
  if (!fields) return <Loading />;

  const withDay = spansDays(summary.span, zone);
  const available = availableColumns(fields, withDay);
  const exports = [
    { label: 'Flows as CSV', icon: FileSpreadsheet, run: () => save(api.exportFlows(filter, ordering)) },
    {
      label: 'Packets as pcapng',
      icon: Package,
      disabled: !summary.provides.payload,
      run: () => exportPackets(filter),
    },
    {
      label: 'Copy a Wireshark filter',
      icon: ClipboardCopy,
      disabled: !summary.provides.addresses,
      run: () => copyWiresharkFilter(filter),
    },
  ];
  return (
    <GridFrame
      {...{ available, ordering, withDay, fetchPage }}
      name="Flows"
      unit="flow"
      total={summary.flows}
      byImportance={BY_IMPORTANCE}
      onOrder={setOrdering}
      exports={(isEmpty) => (
        <Menu items={exports}>
          <Button look="quiet" icon={Download} disabled={isEmpty} aria-label="Export these flows">
            Export
          </Button>
        </Menu>
      )}
    />
  );
}
