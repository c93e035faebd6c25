import { Copy, FileDown, X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { FlowDetail } from '@shared/api/packets';
import { formatBytes, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { inspectFlow } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';

import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { copyWiresharkFilter, exportPackets } from './export-packets';
import { FlowFacts } from './flow-facts';
import { flowTarget } from './flow-target';
import { PacketBrowser } from './packet-browser';
import { StreamText } from './stream-text';

type Tab = 'packets' | 'stream' | 'facts';

const TABS: Record<FlowDetail['evidence'], Partial<Record<Tab, string>>> = {
  bytes: { packets: 'Packets', stream: 'Stream', facts: 'Details' },
  rows: { packets: 'Packets', facts: 'Details' },
  none: { facts: 'Details' },
};

const close = (): void => inspectFlow(null);

function noteOf({ proto, service, name, ends: [src, dst] }: FlowDetail): string {
  const volume = src.address
    ? [plural(src.packets + dst.packets, 'packet'), formatBytes(src.bytes + dst.bytes)]
    : [];
  return [proto.toUpperCase(), service, name, ...volume].filter(Boolean).join(' · ');
}

/** The shell shows it below the view, about 340 px high, while a flow is inspected. */
export function FlowInspector({ flow }: { flow: number }): ReactElement {
  const query = useEngine(() => api.flowDetail(flow), [flow]);
  const [wanted, setWanted] = useState<Tab>('packets');

  const detail = query.data;
  const tabs = TABS[detail?.evidence ?? 'none'];
  const tab = wanted in tabs ? wanted : 'facts';
  const target = detail && flowTarget(detail);

  const actions = target && (
    <>
      {detail.evidence !== 'none' && (
        <Segmented label="Show" value={tab} options={tabs} onChange={setWanted} />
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
          <IconButton icon={X} label="Close the flow (Esc)" onClick={close} />
        </>
      }
    >
      <Loaded query={query}>
        {(shown) => {
          const Content = { packets: PacketBrowser, stream: StreamText, facts: FlowFacts }[tab];
          return <Content key={shown.key} detail={shown} />;
        }}
      </Loaded>
    </Panel>
  );
}
