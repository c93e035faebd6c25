import { Download } from 'lucide-react';
import { useCallback, type ReactElement } from 'react';
import type { Ordering } from '@shared/api/flows';
import type { EventTableSummary } from '@shared/api/protocols';
import { EVENT_KINDS } from '@shared/traffic/event-kinds';
import { api } from '../engine/connection';
import type { FlowColumn } from '../flows/flow-columns';
import { GridFrame } from '../flows/grid-frame';
import { save } from '../stores/actions';
import { useKept } from '../stores/kept';
import { Button } from '../widgets/button';
import { byImportance } from './event-columns';

interface EventTableProps {
  table: EventTableSummary;
  filter: string;
  columns: FlowColumn[];
  withDay: boolean;
}

export function EventTable({ table, filter, columns, withDay }: EventTableProps): ReactElement {
  const { kind, total } = table;
  const [ordering, setOrdering] = useKept<Ordering | null>(`order of the ${kind} events`, null);
  const fetchPage = useCallback(
    (from: number, count: number) => api.eventPage(kind, filter, ordering, from, count),
    [kind, filter, ordering],
  );
  return (
    <GridFrame
      {...{ total, ordering, withDay, fetchPage }}
      unit="event"
      name={EVENT_KINDS[kind].title}
      available={columns}
      byImportance={byImportance(table)}
      onOrder={setOrdering}
      exports={(isEmpty) => (
        <Button
          look="quiet"
          icon={Download}
          disabled={isEmpty}
          aria-label="Export these events as CSV"
          onClick={() => save(api.exportEvents(kind, filter, ordering))}
        >
          Export
        </Button>
      )}
    />
  );
}
