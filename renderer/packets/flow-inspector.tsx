import { Copy, FileDown, Maximize2, Minimize2, X } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import type { FlowDetail } from '@shared/api/packets';
import type { EventRow } from '@shared/api/protocols';
import { api } from '../engine/connection';
import { caseStore } from '../stores/case-store';
import { inspectFlow } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';

import { JustBefore } from '../widgets/just-before';
import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { copyWiresharkFilter, exportPackets } from './export-packets';
import { FlowEvents } from './flow-events';
import { FlowFacts, volumeWords } from './flow-facts';
import { flowTarget } from './flow-target';
import { PacketBrowser } from './packet-browser';
import { StreamText } from './stream-text';

type Tab = 'events' | 'packets' | 'stream' | 'facts';

const TABS: Record<FlowDetail['evidence'], Partial<Record<Tab, string>>> = {
  bytes: { packets: 'Packets', stream: 'Stream', facts: 'Details' },
  rows: { packets: 'Packets', facts: 'Details' },
  none: { facts: 'Details' },
};

const usePane = caseStore({
  wanted: 'packets' as Tab,
  isLarge: false,
  event: undefined as EventRow | undefined,
});

/** Whether the inspector takes the place of the view. */
export const useIsInspectorLarge = (): boolean => usePane(({ isLarge }) => isLarge);

/** A stream needs the room. */
const showTab = (wanted: Tab): void =>
  usePane.setState(({ isLarge }) => ({ wanted, isLarge: isLarge || wanted === 'stream' }));

/** Opens the event's flow, at that event. */
export function inspectEvent(event: EventRow): void {
  usePane.setState({ event, wanted: 'events' });
  inspectFlow(event.flow);
}

const close = (): void => inspectFlow(null);

function noteOf({ proto, service, name, ends: [src, dst] }: FlowDetail): string {
  const volume = src.address ? volumeWords(src.packets + dst.packets, src.bytes + dst.bytes) : [];
  return [proto.toUpperCase(), service, name, ...volume].filter(Boolean).join(' · ');
}

/** The shell shows it below the view, or in its place, while a flow is inspected. */
export function FlowInspector({ flow }: { flow: number }): ReactElement {
  const query = useEngine(() => api.flowDetail(flow), [flow]);
  const { wanted, isLarge, event } = usePane();
  useEffect(() => () => usePane.setState(usePane.getInitialState()), []);

  const detail = query.data;
  const opened = event?.flow === flow ? event : undefined;
  const hasEvents = useEngine(() => api.flowEvents(flow, 0), [flow]).data?.total || opened;
  const tabs = { ...(hasEvents && { events: 'Events' }), ...TABS[detail?.evidence ?? 'none'] };
  const tab = wanted in tabs ? wanted : 'facts';
  const target = detail && flowTarget(detail);

  const actions = target && (
    <>
      {Object.keys(tabs).length > 1 && (
        <Segmented label="Show" value={tab} options={tabs} onChange={showTab} />
      )}
      {detail.ends[0].address && (
        <Button look="quiet" icon={Copy} onClick={() => copyWiresharkFilter(target.filter)}>
          Wireshark filter
        </Button>
      )}
      {detail.evidence === 'bytes' && (
        <Button look="quiet" icon={FileDown} onClick={() => exportPackets(target.filter)}>
          Export pcapng
        </Button>
      )}
    </>
  );
  return (
    <Panel
      title={target?.title ?? 'Flow'}
      note={detail && noteOf(detail)}
      actions={
        <>
          {actions}
          {detail && <JustBefore address={detail.ends[0].address} time={detail.start} />}
          <IconButton
            icon={isLarge ? Minimize2 : Maximize2}
            label={isLarge ? 'Show the view again' : 'Fill the window'}
            onClick={() => usePane.setState({ isLarge: !isLarge })}
          />
          <IconButton icon={X} label="Close the flow (Esc)" onClick={close} />
        </>
      }
    >
      <Loaded query={query}>
        {(shown) => {
          if (tab === 'events') return <FlowEvents key={shown.key} detail={shown} opened={opened} />;
          const Content = { packets: PacketBrowser, stream: StreamText, facts: FlowFacts }[tab];
          return <Content key={shown.key} detail={shown} />;
        }}
      </Loaded>
    </Panel>
  );
}
