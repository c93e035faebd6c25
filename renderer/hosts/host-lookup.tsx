import { Filter, ScanSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import type { Indicator } from '@shared/api/hosts';
import { formatTime } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useTimeZone } from '../stores/case';
import { go } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import styles from './hosts.module.css';

const EXAMPLE = '203.0.113.7\n198.51.100.0/24\nbad[.]example\nhxxps://files[.]example/a.exe';

/** It outlives the case, since one list is often checked against several captures. */
const usePasted = create(() => ({ text: '' }));

/** The whole case was searched, so these flows take the place of the filter. */
function showFlows(found: Indicator[]): void {
  const label = found.length === 1 ? found[0].text : `${formatCount(found.length)} from your list`;
  go({
    view: 'flows',
    focus: null,
    clauses: [{ text: found.map(({ filter }) => filter).join(' or '), label }],
  });
}

const KIND_NAMES: Record<Indicator['kind'], string> = {
  address: 'Address',
  network: 'Block',
  domain: 'Domain',
  file: 'File name',
  sha256: 'SHA-256',
  ja3: 'JA3',
  ja4: 'JA4',
};

function whyNone({ kind, lacks }: Indicator): string {
  if (lacks) return `Input has no ${lacks}`;
  // It may have been a file's MD5, which looks the same.
  return kind === 'ja3' ? 'Not seen as JA3' : 'Not seen';
}

function columnsIn(zone: string): TableColumn<Indicator>[] {
  const moment = (title: string, edge: 'start' | 'end'): TableColumn<Indicator> => ({
    title,
    width: 150,
    value: ({ span }) => span && formatTime(span[edge], zone),
  });
  return [
    {
      title: 'Looked for',
      value: ({ text }) => text,
      cell: ({ text, kind, flows }) => (kind === 'address' && flows > 0 ? <HostLink address={text} /> : text),
    },
    { title: 'Read as', width: 84, value: ({ kind }) => KIND_NAMES[kind] },
    {
      title: 'Flows',
      width: 156,
      numeric: true,
      value: ({ lacks, flows }) => (lacks ? null : flows),
      cell: (row) =>
        row.flows === 0 ? (
          <span className="faint">{whyNone(row)}</span>
        ) : (
          <button type="button" aria-label={`Show the flows of ${row.text}`} onClick={() => showFlows([row])}>
            <Badge tone="flagged">{plural(row.flows, 'flow')}</Badge>
          </button>
        ),
    },
    {
      title: 'With',
      value: ({ hosts: { total, rows } }) =>
        rows.join(', ') + (total > rows.length ? ` and ${formatCount(total - rows.length)} more` : ''),
    },
    moment('First seen', 'start'),
    moment('Last seen', 'end'),
  ];
}

export function HostLookup(): ReactElement {
  const { text } = usePasted();
  const columns = columnsIn(useTimeZone());
  const isEmpty = text.trim() === '';
  const query = useEngine(() => (isEmpty ? null : api.lookFor(text)), [text, isEmpty]);
  const { indicators = [], unread } = (!isEmpty && query.data) || {};
  const found = indicators.filter(({ flows }) => flows > 0);
  return (
    <div className="row grow" style={{ alignItems: 'stretch' }}>
      <Panel title="Your list" className={styles.list}>
        <textarea
          className="mono grow"
          autoFocus
          aria-label="Addresses and domains to look for"
          placeholder={EXAMPLE}
          spellCheck={false}
          value={text}
          onChange={({ target }) => usePasted.setState({ text: target.value })}
        />
        {!!unread?.total && (
          <p role="status" className="padded soft">
            Not looked for, as {unread.total === 1 ? 'it' : 'they'} could not be read:{' '}
            <code>{unread.rows.map((text) => text.slice(0, 44)).join(' · ')}</code>
            {unread.total > unread.rows.length &&
              ` and ${formatCount(unread.total - unread.rows.length)} more`}
          </p>
        )}
      </Panel>
      <Panel
        title="In this case"
        className="grow"
        note={
          indicators.length > 0 && `${formatCount(found.length)} of ${formatCount(indicators.length)} seen`
        }
        actions={
          <>
            <Button icon={Filter} disabled={found.length === 0} onClick={() => showFlows(found)}>
              Show all their flows
            </Button>
            <ExportRows label="indicators" columns={columns} rows={indicators} />
          </>
        }
      >
        {isEmpty || (query.data && indicators.length === 0) ? (
          <Empty icon={ScanSearch} title="Paste a list, or a whole report">
            Oddflow picks out the addresses, blocks, ranges, domains, links, file names, SHA-256 hashes and
            JA3 and JA4 fingerprints, defanged ones too, and looks for them in the whole case. A domain covers
            the names below it.
          </Empty>
        ) : (
          <Loaded query={query}>
            {() => (
              <Table
                label="Indicators"
                columns={columns}
                rows={indicators}
                onOpen={(row) => row.flows > 0 && showFlows([row])}
              />
            )}
          </Loaded>
        )}
      </Panel>
    </div>
  );
}
