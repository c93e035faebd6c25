import { Minus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CommonValues as Values } from '@shared/api/flows';
import { formatCompact, formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { valueClause } from '../filter/clauses';
import { useFlowFields, useVocabulary } from '../filter/vocabulary';
import { addClause } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Panel } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import styles from './flows.module.css';

const TITLES: Record<string, string> = {
  src: 'Source',
  dst: 'Destination',
  dport: 'Port',
  party: 'Party',
  name: 'Name',
  service: 'Service',
  state: 'State',
  proto: 'Protocol',
  label: 'Label',
};
/** A count opens what it counted, and `name` would also match a flow's later names. */
const FILTERED_AS: Partial<Record<string, string>> = { name: 'first_name' };
const VALUES_SHOWN = 5;
const MOST_FIELDS = 12;

const EXPORTED: TableColumn<{ field: string; value: string; flows: number }>[] = (
  ['field', 'value', 'flows'] as const
).map((title) => ({ title, value: (row) => row[title] }));

interface FieldValuesProps extends Values {
  title: string;
  /** What was counted. */
  unit: string;
  /** What a full bar stands for. Without it, the first value. */
  most?: number;
  onMore?: () => void;
}

export function FieldValues({
  field,
  distinct,
  values,
  title,
  unit,
  most = values[0].flows,
  onMore,
}: FieldValuesProps): ReactElement {
  const vocabulary = useVocabulary();
  const filterTo = (value: string, exclude: boolean): void =>
    addClause({ text: valueClause(FILTERED_AS[field] ?? field, value, vocabulary, exclude) });
  return (
    <section aria-label={title}>
      <h3 className="row eyebrow">
        <span className="grow ellipsis">{title}</span>
        {onMore && distinct > values.length ? (
          <button type="button" aria-label={`More values of ${title}`} onClick={onMore}>
            {formatCount(distinct)} ›
          </button>
        ) : (
          <span title={plural(distinct, 'different value')}>{formatCount(distinct)}</span>
        )}
      </h3>
      <ul>
        {values.map(({ value, flows }) => (
          <li key={value}>
            <i style={{ width: `${(100 * flows) / most}%` }} />
            <button
              type="button"
              className="row grow"
              title={`${value}: ${plural(flows, unit)}`}
              onClick={() => filterTo(value, false)}
            >
              <span className="grow ellipsis">{value}</span>
              <span className="number soft">{flows < 1000 ? flows : formatCompact(flows)}</span>
            </button>
            <button
              type="button"
              aria-label={`Leave out ${value}`}
              title="Leave out"
              onClick={() => filterTo(value, true)}
            >
              <Minus size={12} aria-hidden />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The commonest values of the main fields, by flows. */
export function CommonValues({ filter }: { filter: string }): ReactElement {
  const fields = useFlowFields();
  const own = fields?.columns.filter(({ type }) => type === 'text').map(({ name }) => name) ?? [];
  const wanted = [
    ...new Set([...own, ...Object.keys(TITLES).filter((field) => fields?.filled.includes(field))]),
  ].slice(0, MOST_FIELDS);
  const key = JSON.stringify(wanted);
  const query = useEngine(() => api.commonValues(filter, JSON.parse(key), ''), [filter, key]);
  const rows = query.data?.flatMap(({ field, values }) => values.map((each) => ({ field, ...each }))) ?? [];
  return (
    <Panel
      title="Commonest"
      note="by flows"
      className={styles.common}
      actions={<ExportRows label="commonest values" columns={EXPORTED} rows={rows} />}
    >
      <Loaded query={query}>
        {(all) => (
          <div className="scroll">
            {all.map(
              (each) =>
                each.values.length > 0 && (
                  <FieldValues
                    key={each.field}
                    {...each}
                    values={each.values.slice(0, VALUES_SHOWN)}
                    unit="flow"
                    title={own.includes(each.field) ? each.field : TITLES[each.field]}
                  />
                ),
            )}
            {rows.length === 0 && <p className="padded faint">Nothing to count.</p>}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
