import { MessagesSquare, Scissors } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';
import type { EventOverview } from '@shared/api/protocols';
import { formatCompact, formatCount, plural } from '@shared/base/units';
import { EVENT_KINDS, type EventKind } from '@shared/traffic/event-kinds';
import { api } from '../engine/connection';
import { spansDays } from '../flows/flow-columns';
import { useSummary, useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { inspectFlow, useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Found } from '../widgets/found';
import layout from '../widgets/layout.module.css';
import { Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { eventColumns } from './event-columns';
import { EventTable } from './event-table';
import { EventValues } from './event-values';
import styles from './protocols.module.css';

const LIST = new Intl.ListFormat('en-GB');

function Cut({ cut }: Pick<EventOverview, 'cut'>): ReactElement | null {
  const parts = Object.entries(cut).map(([what, count]) => `${what} (${formatCount(count)})`);
  if (parts.length === 0) return null;
  return (
    <p className={styles.cut} role="status">
      <Scissors size={13} aria-hidden />
      <span>Not everything is here: {LIST.format(parts)}.</span>
    </p>
  );
}

function NoEvents(): ReactElement {
  const { provides } = useSummary();
  return (
    <Empty
      icon={MessagesSquare}
      title={provides.payload ? 'No known protocol was spoken' : 'This input has no events'}
    >
      {provides.payload
        ? 'No DNS, HTTP, TLS, login or file could be read in these packets. They may be encrypted from the start, or cut short.'
        : 'Add a packet capture, Zeek’s dns, http, ssl and other logs, or Suricata’s EVE log of the same time.'}
    </Empty>
  );
}

function EventTabs({ tables }: Pick<EventOverview, 'tables'>): ReactElement {
  const [filter, zone, { span }] = [useFilter(), useTimeZone(), useSummary()];
  const { data: counts, loading } = useEngine(() => api.eventCounts(filter), [filter]);
  const [chosen, choose] = useKept<EventKind | null>('table of events', null);
  const filled = tables.filter(({ kind }) => counts?.[kind]);
  const table = tables.find(({ kind }) => kind === chosen) ?? filled.at(0) ?? tables[0];
  const withDay = spansDays(span, zone);
  const columns = eventColumns(table, zone, withDay);
  const matching = filled.reduce((sum, { kind }) => sum + (counts?.[kind] ?? 0), 0);
  const titles = LIST.format(filled.map(({ kind }) => EVENT_KINDS[kind].title));
  return (
    <Tabs.Root
      className="row grow"
      style={{ alignItems: 'stretch' }}
      value={table.kind}
      onValueChange={(kind) => (choose(kind as EventKind), inspectFlow(null))}
    >
      {counts && (
        <Found>
          {matching > 0 ? `${plural(matching, 'event')}, in ${titles}.` : 'No event matches the filter.'}
        </Found>
      )}
      <div className={`${layout.panel} grow`}>
        <Tabs.List className={styles.tabs} aria-label="Tables of events" aria-busy={loading}>
          {tables.map(({ kind, total }) => {
            const count = counts?.[kind] ?? total;
            return (
              <Tabs.Trigger
                key={kind}
                value={kind}
                title={EVENT_KINDS[kind].about}
                data-empty={count === 0 || undefined}
              >
                {EVENT_KINDS[kind].title}
                <span>{count < 10_000 ? formatCount(count) : formatCompact(count)}</span>
              </Tabs.Trigger>
            );
          })}
        </Tabs.List>
        <Tabs.Content value={table.kind} tabIndex={-1} className={styles.table}>
          <EventTable key={table.kind} {...{ table, filter, columns, withDay }} />
        </Tabs.Content>
      </div>
      <EventValues
        key={table.kind}
        kind={table.kind}
        matching={counts?.[table.kind] || table.total}
        {...{ filter, columns }}
      />
    </Tabs.Root>
  );
}

export function ProtocolsView(): ReactElement {
  const query = useEngine(() => api.eventOverview(), []);
  return (
    <View
      title="Protocols"
      hint="What was said inside the connections. Click a row for all its facts, and a value to filter by it."
      needs="addresses"
    >
      <Loaded query={query}>
        {({ tables, cut }) => (
          <>
            {tables.length > 0 ? <EventTabs tables={tables} /> : <NoEvents />}
            <Cut cut={cut} />
          </>
        )}
      </Loaded>
    </View>
  );
}
