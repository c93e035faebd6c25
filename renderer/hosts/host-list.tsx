import { Download, SearchX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { HostRow, HostScope } from '@shared/api/hosts';
import { annotationOf } from '@shared/case/casework';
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
import { countOf, useNameColumn, VOLUME_COLUMNS } from './host-columns';

const SCOPES: Record<HostScope, string> = { all: 'All', inside: 'Inside', outside: 'Outside' };
const START = { scope: 'all' as HostScope, search: '' };

/** Outside the list, so that it is as it was on coming back from a host's page. */
const useChoices = caseStore(START, { name: 'hosts', fields: ['scope', 'search'] });

export function HostList(): ReactElement {
  const [filter, { scope, search }, work] = [useFilter(), useChoices(), useCase((state) => state.work)];
  const query = useEngine(() => api.hostList(filter, scope, search), [filter, scope, search]);
  const columns: TableColumn<HostRow>[] = [
    {
      title: 'Address',
      width: 250,
      value: ({ address }) => address,
      cell: ({ address }) => <HostLink address={address} />,
    },
    useNameColumn(),
    {
      title: 'Verdict',
      width: 80,
      value: ({ address }) => annotationOf(work, 'host', address)?.verdict ?? '',
      cell({ address }) {
        const verdict = annotationOf(work, 'host', address)?.verdict;
        return verdict && <VerdictBadge verdict={verdict} />;
      },
    },
    { title: 'Side', width: 72, value: ({ isInside }) => (isInside ? 'Inside' : 'Outside') },
    { title: 'Peers', width: 76, numeric: true, value: ({ peers }) => peers },
    ...VOLUME_COLUMNS,
  ];
  return (
    <Panel
      title="All hosts"
      className="grow"
      note={query.data && `${countOf(query.data)}; flagged first, then the busiest`}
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
            onClick={() => save(api.exportHosts(filter, scope, search))}
          />
        </>
      }
    >
      <Loaded query={query}>
        {({ rows }) =>
          rows.length > 0 ? (
            <Table
              label="Hosts"
              columns={columns}
              rows={rows}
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
