import { useState, type ReactElement } from 'react';
import type { EventKind } from '@shared/traffic/event-kinds';
import { api } from '../engine/connection';
import { FieldValues } from '../flows/common-values';
import type { FlowColumn } from '../flows/flow-columns';
import flows from '../flows/flows.module.css';
import { useKept } from '../stores/kept';
import { useEngine } from '../stores/use-engine';
import { Segmented } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import styles from './protocols.module.css';

const ORDERS = { rarest: 'Rarest', commonest: 'Commonest' };
const ALL = '';
/** Of each column, and of one that is looked at alone. */
const SHOWN = { each: 5, alone: 500 };

/** Where an odd value tells most. These are counted first. */
const HUNTED =
  'dns.query http.user_agent http.host tls.ja4 tls.issuer tls.server_name login.account smb.path rpc.operation file.type file.name'.split(
    ' ',
  );
const placeOf = ({ field }: FlowColumn): number =>
  HUNTED.includes(field) ? HUNTED.indexOf(field) : HUNTED.length;

const EXPORTED: TableColumn<{ field: string; value: string; events: number }>[] = (
  ['field', 'value', 'events'] as const
).map((title) => ({ title, value: (row) => row[title] }));

interface EventValuesProps {
  kind: EventKind;
  filter: string;
  columns: FlowColumn[];
  /** How many events the filter matches. */
  matching: number;
}

/** Each column's values counted, which is how the one odd user agent or certificate shows. */
export function EventValues({ kind, filter, columns, matching }: EventValuesProps): ReactElement {
  const [order, setOrder] = useKept<keyof typeof ORDERS>('order of counted values', 'rarest');
  const [wanted, setAlone] = useKept(`counted column of ${kind}`, ALL);
  const [search, setSearch] = useState('');
  const isOwn = ({ field }: FlowColumn): boolean => field.startsWith(`${kind}.`);
  const counted = [
    ...columns.filter((column) => isOwn(column) && !column.format).sort((a, b) => placeOf(a) - placeOf(b)),
    ...columns.filter(({ field }) => ['src', 'dst', 'dport'].includes(field)),
  ];
  const alone = counted.find(({ field }) => field === wanted);
  const fields = (alone ? [alone] : counted).map(({ field }) => field).join();
  const limit = alone ? SHOWN.alone : SHOWN.each;
  const query = useEngine(
    () =>
      api.eventValues(kind, filter, fields.split(','), { limit, rarestFirst: order === 'rarest', search }),
    [kind, filter, fields, limit, order, search],
  );
  const rows =
    query.data?.flatMap(({ field, values }) =>
      values.map(({ value, flows }) => ({ field, value, events: flows })),
    ) ?? [];
  return (
    <Panel
      title="Values"
      className={`${flows.common} ${styles.values}`}
      actions={
        <>
          <Segmented label="Count first the" value={order} options={ORDERS} onChange={setOrder} />
          <ExportRows label={`${order} values`} columns={EXPORTED} rows={rows} />
        </>
      }
    >
      <div className={styles.narrowing} data-not-in-figure>
        <select
          aria-label="Column to count"
          value={alone?.field ?? ALL}
          onChange={({ target }) => setAlone(target.value)}
        >
          <option value={ALL}>All columns</option>
          {counted.map(({ field, title }) => (
            <option key={field} value={field}>
              {title}
            </option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Search the values"
          placeholder="Search"
          spellCheck={false}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <Loaded query={query}>
        {(all) => (
          <div className="scroll" data-reveals-payload>
            {all.map(
              (each) =>
                each.values.length > 0 && (
                  <FieldValues
                    key={each.field}
                    {...each}
                    title={counted.find(({ field }) => field === each.field)?.title ?? each.field}
                    unit="event"
                    most={matching}
                    onMore={alone ? undefined : () => setAlone(each.field)}
                  />
                ),
            )}
            {alone && rows.length === limit && (
              <p className="padded faint">
                The {order} {limit}. Search or filter for others.
              </p>
            )}
            {rows.length === 0 && (
              <p className="padded faint">{search ? 'No value holds this.' : 'Nothing to count.'}</p>
            )}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
