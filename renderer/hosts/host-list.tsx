import { Download, SearchX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { HostRow, HostScope } from '@shared/api/hosts';
import { capitalised, formatCount } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase } from '../stores/case';
import { caseStore } from '../stores/case-store';
import { showView, useFilter } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { VerdictBadge } from '../widgets/badge';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import { useWanted } from '../widgets/use-wanted';
import { NAME_COLUMN, VOLUME_COLUMNS } from './host-columns';

const SCOPES: Record<HostScope, string> = {
  all: 'All',
  inside: 'Inside',
  outside: 'Outside',
  group: 'Groups',
};
const START = { scope: 'all' as HostScope, search: '' };

/** Outside the list, so that it is as it was on coming back from a host's page. */
const useChoices = caseStore(START, { name: 'hosts', fields: ['scope', 'search'] });

const COLUMNS: TableColumn<HostRow>[] = [
  {
    title: 'Address',
    field: 'address',
    width: 250,
    value: ({ address }) => address,
    cell: ({ address }) => <HostLink address={address} />,
  },
  NAME_COLUMN,
  {
    title: 'Verdict',
    field: 'verdict',
    width: 80,
    value: ({ verdict }) => verdict,
    cell: ({ verdict }) => verdict && <VerdictBadge verdict={verdict} />,
  },
  { title: 'Side', field: 'side', width: 72, value: ({ side }) => capitalised(side) },
  { title: 'Peers', field: 'peers', width: 76, numeric: true, value: ({ peers }) => peers },
  ...VOLUME_COLUMNS,
];

export function HostList(): ReactElement {
  const [filter, { scope, search }] = [useFilter(), useChoices()];
  const { wanted, wholeOf } = useWanted('hosts');
  const annotations = useCase(({ work }) => work.annotations);
  const query = useEngine(
    // The rows hold the analyst's names and verdicts, which an undo may change.
    () => annotations && api.hostList(filter, scope, search, wanted),
    [filter, scope, search, wanted, annotations],
  );
  const order = wanted.order ? '' : '; flagged first, then the busiest';
  return (
    <Panel
      title={scope === 'group' ? 'Multicast and broadcast groups' : 'All hosts'}
      className="grow"
      note={query.data && formatCount(query.data.total) + order}
      actions={
        <>
          <input
            type="search"
            aria-label="Find a host"
            placeholder="Address, block or name"
            style={{ width: 200 }}
            value={search}
            onChange={({ target }) => useChoices.setState({ search: target.value })}
          />
          <Segmented
            label="Side"
            value={scope}
            options={SCOPES}
            onChange={(next) => useChoices.setState({ scope: next })}
          />
          <IconButton
            icon={Download}
            label="Export hosts as CSV"
            disabled={!query.data?.total}
            onClick={() => save(api.exportHosts(filter, scope, search, wanted.order))}
          />
        </>
      }
    >
      <Loaded query={query}>
        {(top) =>
          top.rows.length > 0 ? (
            <Table
              label="Hosts"
              columns={COLUMNS}
              rows={top.rows}
              whole={wholeOf(top)}
              onOpen={({ address }) => showView('hosts', address)}
            />
          ) : (
            <Empty icon={SearchX} title="No hosts match">
              Change the search, the side or the filter.
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}
