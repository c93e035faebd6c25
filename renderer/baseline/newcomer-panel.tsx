import { CircleCheck, CircleSlash } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatTime, isoTime } from '@shared/base/time';
import { formatBytes, formatCount, formatShare } from '@shared/base/units';
import { NOVELTY_KINDS, type Newcomer, type Novelties, type NoveltyKind } from '@shared/case/baselines';
import { useSummary, useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { go } from '../stores/selection';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import styles from './baseline.module.css';

const TITLE = 'New since the baseline';
const KINDS: Record<NoveltyKind, { title: string; label: string; name?: string }> = {
  hosts: { title: 'Inside hosts', label: 'Host' },
  services: { title: 'Inside services', label: 'Service', name: 'Protocol' },
  peers: { title: 'Outside peers', label: 'Peer', name: 'Name' },
  visitors: { title: 'Visitors', label: 'Outside host', name: 'Protocol' },
  domains: { title: 'Domains', label: 'Domain' },
  ports: { title: 'Ports used outside', label: 'Port', name: 'Protocol' },
};

/** The counts are of the whole case, so the chip takes the place of the filter. */
const showFlows = ({ filter }: Newcomer): void =>
  go({ view: 'flows', focus: null, clauses: [{ text: filter }] });

function Lists({ novelties }: { novelties: Novelties }): ReactElement {
  const zone = useTimeZone();
  const { times } = useSummary().provides;
  const [chosen, setChosen] = useKept<NoveltyKind | undefined>('newcomer kind', undefined);
  const kind = chosen ?? NOVELTY_KINDS.find((each) => novelties[each].fresh > 0) ?? 'hosts';
  const { items, fresh } = novelties[kind];
  const { title, label, name } = KINDS[kind];
  const isAddress = kind === 'hosts' || kind === 'peers' || kind === 'visitors';
  const optional: (TableColumn<Newcomer> | false)[] = [
    {
      title: label,
      value: (row) => row.label,
      cell: (row) => (isAddress ? <HostLink address={row.label} /> : row.label),
    },
    !!name && { title: name, value: (row) => row.name },
    times && {
      title: 'First seen',
      value: ({ firstSeen }) => isoTime(firstSeen),
      cell: ({ firstSeen }) => formatTime(firstSeen, zone),
      width: 148,
    },
    {
      title: 'Bytes',
      value: ({ bytes }) => bytes,
      cell: ({ bytes }) => formatBytes(bytes),
      width: 76,
      numeric: true,
    },
    {
      title: 'Flows',
      value: ({ flows }) => flows,
      cell: (row) => (
        <button
          type="button"
          className="link"
          aria-label={`Show the flows of ${row.label}`}
          onClick={() => showFlows(row)}
        >
          {formatCount(row.flows)}
        </button>
      ),
      width: 76,
      numeric: true,
    },
  ];
  const columns = optional.filter((column) => column !== false);
  return (
    <Panel
      title={TITLE}
      note={items.length < fresh && `the ${formatCount(items.length)} busiest of ${formatCount(fresh)}`}
      actions={<ExportRows label={`new ${kind}`} columns={columns} rows={items} />}
    >
      <div className={styles.kinds} role="group" aria-label="What to list">
        {NOVELTY_KINDS.map((each) => {
          const list = novelties[each];
          const share = list.fresh / (list.present || 1);
          return (
            <button key={each} type="button" aria-pressed={each === kind} onClick={() => setChosen(each)}>
              <span className="eyebrow">{KINDS[each].title}</span>
              <span>
                <output>{formatCount(list.fresh)}</output>{' '}
                <span className="soft">new of {formatCount(list.present)}</span>
              </span>
              <i title={`${formatShare(share)} are new`}>
                <i style={{ width: `${100 * share}%`, minWidth: share > 0 ? 3 : 0 }} />
              </i>
            </button>
          );
        })}
      </div>
      {items.length > 0 ? (
        <Table
          key={kind}
          label={`New: ${title}`}
          columns={columns}
          rows={items}
          isPart={items.length < fresh}
          onOpen={showFlows}
        />
      ) : (
        <Empty icon={CircleCheck} title="Nothing new">
          The baseline has all of these.
        </Empty>
      )}
    </Panel>
  );
}

export function NewcomerPanel({ novelties }: { novelties: Novelties | null }): ReactElement {
  return novelties ? (
    <Lists novelties={novelties} />
  ) : (
    <Panel title={TITLE}>
      <Empty icon={CircleSlash} title="Nothing to compare">
        Both this traffic and the baseline need addresses.
      </Empty>
    </Panel>
  );
}
