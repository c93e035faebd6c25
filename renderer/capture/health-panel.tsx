import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Coverage } from '@shared/api/packets';
import { formatTime } from '@shared/base/time';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import type { FileSummary } from '@shared/traffic/capture';
import { api } from '../engine/connection';
import { useSummary, useTimeZone } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { Legend, Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { CoverageChart } from './coverage-chart';
import { healthChecks } from './health-checks';
import styles from './health.module.css';

interface Irregularity {
  cause: string;
  outcome: 'Skipped' | 'Malformed';
  count: number;
}

const IRREGULARITY_COLUMNS: TableColumn<Irregularity>[] = [
  { title: 'Cause', value: ({ cause }) => cause },
  { title: 'Kind', width: 86, value: ({ outcome }) => outcome },
  { title: 'Count', width: 86, numeric: true, value: ({ count }) => count },
];

const FILE_COLUMNS: TableColumn<FileSummary>[] = [
  { title: 'Name', value: ({ name }) => name },
  { title: 'Format', width: 100, value: ({ format }) => format },
  {
    title: 'Size',
    width: 68,
    numeric: true,
    value: ({ bytes }) => bytes,
    cell: ({ bytes }) => formatBytes(bytes),
  },
  { title: 'Records', width: 90, numeric: true, value: ({ records }) => records },
];

function Checks({ coverage }: { coverage: Coverage }): ReactElement {
  const summary = useSummary();
  const { span } = summary;
  const checks = healthChecks(summary, coverage);
  if (checks.length === 0)
    return <Empty title="Nothing to check">This input has no times or addresses.</Empty>;
  return (
    <>
      {span && (
        <Sized height={116}>{(size) => <CoverageChart coverage={coverage} span={span} size={size} />}</Sized>
      )}
      <dl className={styles.checks}>
        {checks.map(({ name, value, meaning, isWorrying }) => (
          <div key={name}>
            <dt className="faint">{name}</dt>
            <dd className={styles.value}>
              {value}
              {isWorrying && <TriangleAlert size={14} role="img" aria-label="May affect results" />}
            </dd>
            <dd className="soft">{meaning}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

/** The panels that fill the Capture view to the right of the case's settings. */
export function HealthPanel(): ReactElement {
  const { files, span, health, packets, flows, hosts, provides } = useSummary();
  const zone = useTimeZone();
  const coverage = useEngine(() => api.captureCoverage(), []);
  const listed = (counts: Record<string, number>, outcome: Irregularity['outcome']): Irregularity[] =>
    Object.entries(counts).map(([cause, count]) => ({ cause, outcome, count }));
  const irregularities = [...listed(health.skipped, 'Skipped'), ...listed(health.malformed, 'Malformed')]
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const totals = provides.addresses
    ? `${packets > 0 ? `${plural(packets, 'packet')} · ` : ''}${plural(flows, 'flow')} · ${plural(hosts, 'address', 'addresses')}`
    : `${formatCount(flows)} records`;
  return (
    <>
      <Panel
        title="Health"
        note={
          span &&
          `${formatTime(span.start, zone)} to ${formatTime(span.end, zone)} ${zone} · ${formatDuration(span.end - span.start)}`
        }
        actions={span && <Legend items={{ Traffic: 'var(--traffic)', Gap: 'var(--flagged-wash)' }} />}
        style={{ flex: 'none' }}
        figure
      >
        <Loaded query={coverage}>{(data) => <Checks coverage={data} />}</Loaded>
      </Panel>
      {health.warnings.length > 0 && (
        <ul className={styles.warnings} aria-label="Warnings" tabIndex={0}>
          {health.warnings.map((warning, at) => (
            <li key={at}>
              <TriangleAlert size={13} aria-hidden />
              {warning}
            </li>
          ))}
        </ul>
      )}
      <div className={styles.tables}>
        <Panel
          title="Files"
          note={totals}
          actions={<ExportRows label="files" columns={FILE_COLUMNS} rows={files} />}
        >
          <Table label="Files" columns={FILE_COLUMNS} rows={files} />
        </Panel>
        <Panel
          title="Skipped and malformed"
          note="Skipped ones join no flow."
          actions={
            <ExportRows label="skipped and malformed" columns={IRREGULARITY_COLUMNS} rows={irregularities} />
          }
        >
          {irregularities.length > 0 ? (
            <Table label="Skipped and malformed" columns={IRREGULARITY_COLUMNS} rows={irregularities} />
          ) : (
            <Empty icon={CircleCheck} title="Nothing was skipped or malformed" />
          )}
        </Panel>
      </div>
    </>
  );
}
