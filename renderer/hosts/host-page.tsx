import { BellOff, Copy, Filter, List, SearchX } from 'lucide-react';
import { useState, type PointerEvent, type ReactElement } from 'react';
import type { HostProfile } from '@shared/api/hosts';
import { formatTime, type TimeRange } from '@shared/base/time';
import { capitalised, formatBytes, formatCount, plural } from '@shared/base/units';
import type { Target } from '@shared/case/casework';
import { TIMELINE_MARGIN, TimelineChart } from '@shared/charts/timeline-chart';
import { allOf } from '@shared/filter/write';
import { api } from '../engine/connection';
import { SeenInNetwork } from '../networks/seen';
import { useListedFindings, useSummary, useTimeZone } from '../stores/case';
import { annotate, useAnnotation } from '../stores/casework';
import { addClause, go, showView, useFilter, useSelection } from '../stores/selection';
import { copyText } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { SuppressDialog } from '../suppressions/suppress-dialog';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { Badge, SeverityBadge } from '../widgets/badge';
import { Button, IconButton } from '../widgets/button';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Facts, Legend, Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { useWanted } from '../widgets/use-wanted';
import { View } from '../widgets/view';
import { identityFacts } from './host-identity';
import { HostTables } from './host-tables';
import styles from './hosts.module.css';

const SLICES = 144;

function Activity({ filter, range }: { filter: string; range: TimeRange }): ReactElement {
  const zone = useTimeZone();
  const { data } = useEngine(() => api.timeline(filter, range, SLICES), [filter, range]);

  function describe(event: PointerEvent, width: number): void {
    const { left, right } = TIMELINE_MARGIN;
    const slice = Math.floor(
      (SLICES * (event.clientX - event.currentTarget.getBoundingClientRect().left - left)) /
        (width - left - right),
    );
    if (data?.flows.all[slice] === undefined) return hideTip();
    const time = formatTime(range.start + (slice * (range.end - range.start)) / SLICES, zone);
    showTip(
      event,
      `${time}: ${plural(data.flows.all[slice], 'flow')}, ${formatCount(data.flows.flagged[slice])} flagged, ${formatBytes(data.bytes.all[slice])}`,
    );
  }

  return (
    <Panel
      title="Its flows over time"
      figure
      style={{ flex: 'none' }}
      note={<Legend items={{ 'All its flows': 'var(--traffic)', Flagged: 'var(--flagged)' }} />}
    >
      <Sized height={92}>
        {(size) =>
          data && (
            <div onPointerMove={(event) => describe(event, size.width)} onPointerLeave={hideTip}>
              <TimelineChart series={data.flows} measure="flows" range={range} zone={zone} {...size} />
            </div>
          )
        }
      </Sized>
    </Panel>
  );
}

function About({ host, target }: { host: HostProfile; target: Target }): ReactElement {
  const [zone, annotation] = [useTimeZone(), useAnnotation(target)];
  const findings = useListedFindings().filter(({ finding }) => host.findings.includes(finding.key));
  return (
    <Panel
      title="About"
      className={styles.about}
      note={<Badge tone={host.side === 'inside' ? 'accent' : 'text-soft'}>{capitalised(host.side)}</Badge>}
    >
      <div className="stack grow padded scroll">
        <Facts
          items={{
            ...identityFacts(host, zone),
            Traffic: host.role,
            Flows: `${formatCount(host.flows)} with ${plural(host.peers, 'peer')}`,
            Bytes: `${formatBytes(host.sent)} sent, ${formatBytes(host.received)} received`,
            'First seen': host.span && formatTime(host.span.start, zone),
            'Last seen': host.span && formatTime(host.span.end, zone),
          }}
        />
        <SeenInNetwork address={target.key} />
        <h3 className="eyebrow" style={{ marginTop: 6 }}>
          Findings
        </h3>
        {findings.length === 0 && <p className="faint">It takes part in no listed finding.</p>}
        <ul aria-label="Findings of the host">
          {findings.map(({ finding }) => (
            <li key={finding.key}>
              <button
                type="button"
                className={styles.finding}
                onClick={() => showView('findings', finding.key)}
              >
                <SeverityBadge severity={finding.severity} />
                {finding.title}
              </button>
            </li>
          ))}
        </ul>
      </div>
      <div className={`stack padded ${styles.notes}`} data-not-in-figure>
        <input
          aria-label="Your name for the host"
          placeholder="Give it a name"
          value={annotation?.name ?? ''}
          onChange={(event) => annotate(target, { name: event.target.value || undefined })}
        />
        <AnnotationEditor key={target.key} target={target} />
      </div>
    </Panel>
  );
}

export function HostPage({ address, mark }: { address: string; mark: number | null }): ReactElement {
  const [filter, { span }] = [useFilter(), useSummary()];
  const hasFilter = useSelection(({ clauses }) => clauses.length > 0);
  const [isSuppressing, setSuppressing] = useState(false);
  const tables = {
    peerList: useWanted('peers'),
    offered: useWanted('ports in'),
    used: useWanted('ports out'),
    asked: useWanted('names'),
  };
  const [peerList, offered, used, asked] = Object.values(tables).map(({ wanted }) => wanted);
  const query = useEngine(
    async () => ({ host: await api.hostProfile(address, filter, { peerList, offered, used, asked }) }),
    [address, filter, peerList, offered, used, asked],
  );
  const target: Target = { kind: 'host', key: address, title: address, filter: `host = ${address}` };
  const name = useAnnotation(target)?.name || query.data?.host?.name;
  const own = allOf(filter, target.filter);
  return (
    <View
      title={address}
      hint={[name, hasFilter ? 'What it did within the filter.' : 'All that it did in this case.']
        .filter(Boolean)
        .join(' · ')}
      actions={
        <div className="row" style={{ gap: 4 }}>
          <Button look="quiet" icon={List} onClick={() => showView('hosts')}>
            All hosts
          </Button>
          {hasFilter && <Button onClick={() => go({ clauses: [] })}>Drop the filter</Button>}
          <Button icon={Filter} onClick={() => addClause({ text: target.filter })}>
            Filter to this
          </Button>
          <IconButton icon={BellOff} label="Suppress this host" onClick={() => setSuppressing(true)} />
          <IconButton icon={Copy} label="Copy the address" onClick={() => copyText(address, 'the address')} />
        </div>
      }
    >
      <Loaded query={query}>
        {({ host }) =>
          host ? (
            <div className="row grow" style={{ alignItems: 'stretch' }}>
              <div className="stack grow">
                {span && <Activity filter={own} range={span} />}
                <HostTables host={host} filter={own} tables={tables} mark={mark} />
              </div>
              <About host={host} target={target} />
            </div>
          ) : (
            <Empty icon={SearchX} title="Not in this case">
              No flow has this address.
            </Empty>
          )
        }
      </Loaded>
      {isSuppressing && <SuppressDialog address={address} onClose={() => setSuppressing(false)} />}
    </View>
  );
}
