import { BookOpen, CircleAlert, Download, History, Play, Square, SquareTerminal } from 'lucide-react';
import { useMemo, useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { SqlResult, Value } from '@shared/api/flows';
import { formatCount, formatDuration, plural } from '@shared/base/units';
import { parseAddress } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase, useSummary, useTimeZone } from '../stores/case';
import { useFilter } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Found } from '../widgets/found';
import { HostLink } from '../widgets/host-link';
import { Menu, type MenuItem } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Empty, Loaded, Loading } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { EXAMPLES, TABLE_EXAMPLES } from './examples';
import { runSql, useSql } from './sql-store';
import styles from './sql.module.css';

const CHARACTER_WIDTH = 8.2;
const MEASURED_ROWS = 200;

/** A column of ports, years and the like stays as it is; one with a larger number gets separators throughout. */
const isLarge = (value: Value): boolean => typeof value === 'number' && Math.abs(value) > 65535;

function textOf(value: Value, separates: boolean): string {
  return separates && typeof value === 'number' && Number.isInteger(value)
    ? formatCount(value)
    : String(value);
}

function Cell({ value, separates }: { value: Value; separates: boolean }): ReactElement {
  if (value === null) return <span className="faint">null</span>;
  if (typeof value === 'string' && parseAddress(value)) return <HostLink address={value} />;
  return <span title={String(value)}>{textOf(value, separates)}</span>;
}

function Rows({ columns, rows, isCut }: SqlResult): ReactElement {
  const shown = useMemo(
    () =>
      columns.map(({ name, isNumeric }, at): TableColumn<Value[]> => {
        const separates = rows.some((row) => isLarge(row[at]));
        const longest = Math.max(
          name.length + 2,
          ...rows.slice(0, MEASURED_ROWS).map((row) => textOf(row[at], separates).length),
        );
        const width = Math.min(440, Math.max(80, 20 + CHARACTER_WIDTH * longest));
        return {
          title: name,
          numeric: isNumeric,
          width,
          value: (row) => row[at],
          cell: (row) => <Cell value={row[at]} separates={separates} />,
        };
      }),
    [columns, rows],
  );
  return rows.length > 0 ? (
    <Table label="Result" columns={shown} rows={rows} rowHeight={26} isPart={isCut} />
  ) : (
    <Empty title="No rows">The query ran, and nothing met its conditions.</Empty>
  );
}

function Result(): ReactElement {
  const { answer, error, isRunning } = useSql();
  const [filter, epoch] = [useFilter(), useCase((state) => state.epoch)];
  const done = isRunning ? null : answer;
  const hasOtherFilter = !!done && done.filter !== filter && /\bselected\b/i.test(done.sql);
  const isStale = hasOtherFilter || (!!done && done.epoch !== epoch);
  const count = done?.isCut
    ? `The first ${formatCount(done.rows.length)} rows; the export has all`
    : plural(done?.rows.length ?? 0, 'row');
  return (
    <Panel
      title="Result"
      className="grow"
      note={done && `${count} · ${formatDuration(done.seconds)}`}
      actions={
        <IconButton
          icon={Download}
          label="Export the result as CSV"
          disabled={!done || isStale}
          onClick={() => done && save(api.exportSql(done.sql, done.filter))}
        />
      }
    >
      {isRunning && <Loading text="Running" />}
      {done && isStale && (
        <div className={styles.stale} role="status">
          <span className="grow ellipsis">
            {hasOtherFilter
              ? `This is the result for ${done.filter ? `the earlier filter ${done.filter}` : 'all flows, without the filter'}.`
              : 'The case has changed since this ran.'}
          </span>
          <Button icon={Play} onClick={() => runSql(done.sql, filter)}>
            Run again
          </Button>
        </div>
      )}
      {done && <Rows key={done.sql} {...done} />}
      {error && (
        <div role="alert" className="stack grow">
          <Empty icon={CircleAlert} title="The query did not run to its end">
            {error}
          </Empty>
        </div>
      )}
      {!isRunning && !done && !error && (
        <Empty icon={SquareTerminal} title="Nothing run yet">
          Run the query above, or pick one of the examples.
        </Empty>
      )}
    </Panel>
  );
}

function Views({ onPick }: { onPick: (name: string) => void }): ReactElement {
  const query = useEngine(() => api.sqlViews(), []);
  const { flows, provides } = useSummary();
  const quoted = (name: string): string =>
    /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
  return (
    <Panel title="Tables" className={styles.views}>
      <Loaded query={query}>
        {(views) => (
          <div className="scroll">
            <Found>{`The ${plural(flows, provides.addresses ? 'flow' : 'record')} of this case, and what was found in them, are in ${plural(views.length, 'table')}.`}</Found>
            {views.map(({ name, about, columns }) => (
              <details key={name} open={name === 'flows'}>
                <summary>
                  <code>{name}</code>
                  <p className="faint">{about}</p>
                </summary>
                <div className="row wrap">
                  {columns.map((column) => (
                    <button
                      key={column}
                      type="button"
                      className="mono ellipsis"
                      title="Insert"
                      onClick={() => onPick(quoted(column))}
                    >
                      {column}
                    </button>
                  ))}
                </div>
              </details>
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

export function SqlView(): ReactElement {
  const [filter, zone, state] = [useFilter(), useTimeZone(), useSql()];
  const examples = useSummary().provides.addresses ? EXAMPLES : TABLE_EXAMPLES;
  const text = state.text ?? Object.values(examples)[0];
  const editor = useRef<HTMLTextAreaElement>(null);
  const item = (label: string, sql: string): MenuItem => ({
    label,
    run: () => (useSql.setState({ text: sql }), runSql(sql, filter)),
  });
  const cancel = (): void => void attempt(api.cancelSql());

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void runSql(text, filter);
    else if (event.key === 'Escape' && state.isRunning) cancel();
    else return;
    event.preventDefault();
  }

  function insert(name: string): void {
    const area = editor.current as HTMLTextAreaElement;
    const { value, selectionStart, selectionEnd } = area;
    const gapAt = (place: number): string => (/[\w"]/.test(value.charAt(place)) ? ' ' : '');
    area.setRangeText(
      gapAt(selectionStart - 1) + name + gapAt(selectionEnd),
      selectionStart,
      selectionEnd,
      'end',
    );
    useSql.setState({ text: area.value });
    area.focus();
  }

  return (
    <View
      title="SQL"
      hint={`Ask anything in DuckDB’s SQL. A query changes nothing and reaches no file or network. Times are in ${zone}.`}
    >
      <div className="row grow" style={{ alignItems: 'stretch' }}>
        <div className="stack grow">
          <Panel
            title="Query"
            note="Ctrl+Enter runs it"
            style={{ flex: 'none' }}
            actions={
              <>
                <Menu items={state.history.map((sql) => item(sql.replace(/\s+/g, ' ').slice(0, 200), sql))}>
                  <Button
                    look="quiet"
                    icon={History}
                    disabled={state.history.length === 0 || state.isRunning}
                  >
                    History
                  </Button>
                </Menu>
                <Menu items={Object.entries(examples).map(([label, sql]) => item(label, sql))}>
                  <Button look="quiet" icon={BookOpen} disabled={state.isRunning}>
                    Examples
                  </Button>
                </Menu>
                <Button
                  look={state.isRunning ? 'plain' : 'primary'}
                  icon={state.isRunning ? Square : Play}
                  onClick={() => (state.isRunning ? cancel() : runSql(text, filter))}
                >
                  {state.isRunning ? 'Cancel' : 'Run'}
                </Button>
              </>
            }
          >
            <textarea
              ref={editor}
              className={styles.editor}
              aria-label="SQL"
              spellCheck={false}
              value={text}
              onChange={({ target }) => useSql.setState({ text: target.value })}
              onKeyDown={onKeyDown}
            />
          </Panel>
          <Result />
        </div>
        <Views onPick={insert} />
      </div>
    </View>
  );
}
