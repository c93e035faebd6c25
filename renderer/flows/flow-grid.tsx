import clsx from 'clsx';
import { ArrowDown, ArrowUp, SearchX } from 'lucide-react';
import { ContextMenu } from 'radix-ui';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { Ordering } from '@shared/api/flows';
import { useVocabulary } from '../filter/vocabulary';
import { addClause, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { stepOfKey } from '../widgets/keys';
import overlays from '../widgets/overlays.module.css';
import { Empty, Failure, Loading } from '../widgets/states';
import table from '../widgets/table.module.css';
import { cellMenu, copyCell, inspectRow, toggleMark } from './flow-actions';
import { cellClause, MARK_WIDTH, type FlowColumn, type GridRow } from './flow-columns';
import { FlowLine } from './flow-line';
import styles from './flows.module.css';
import { useTallScroll } from './use-tall-scroll';

const ROW_HEIGHT = 26;
const HEAD_HEIGHT = 28;
/** Rows are fetched from a multiple of this, with as many again on either side of those in view. */
const PAGE_STEP = 50;

export interface FlowGridProps {
  /** Of the grid, and of what its rows are. */
  name: string;
  unit: 'flow' | 'event';
  /** Another function is another list. */
  fetchPage: (from: number, count: number) => Promise<{ total: number; from: number; rows: GridRow[] }>;
  ordering: Ordering | null;
  columns: FlowColumn[];
  withDay: boolean;
  height: number;
  onOrder: (ordering: Ordering | null) => void;
  onCount: (flows: number | undefined) => void;
}

function Head({
  columns,
  ordering,
  onOrder,
}: Pick<FlowGridProps, 'columns' | 'ordering' | 'onOrder'>): ReactElement[] {
  return columns.map(({ field, title, about, format }) => {
    const descending = ordering?.field === field ? ordering.descending : undefined;
    const first = !!format || field === 'time';
    const next =
      descending === !first ? null : { field, descending: descending === undefined ? first : !first };
    return (
      <div
        key={field}
        role="columnheader"
        className={clsx(styles.cell, format && 'number')}
        aria-sort={descending === undefined ? undefined : descending ? 'descending' : 'ascending'}
      >
        <button
          type="button"
          title={about ? `${about}. Click to sort by ${field}.` : `Sort by ${field}`}
          onClick={() => onOrder(next)}
        >
          {title}
          {descending === true && <ArrowDown size={11} />}
          {descending === false && <ArrowUp size={11} />}
        </button>
      </div>
    );
  });
}

/** The rows in view, out of any number: the window holds only a page of them. */
export function FlowGrid({
  name,
  unit,
  fetchPage,
  ordering,
  columns,
  withDay,
  height,
  onOrder,
  onCount,
}: FlowGridProps): ReactElement {
  const [id, vocabulary] = [useId(), useVocabulary()];
  const [total, setTotal] = useState(0);
  const [cursor, setCursor] = useState({ row: -1, column: 0 });
  const viewHeight = height - HEAD_HEIGHT;
  const scroll = useTallScroll(total * ROW_HEIGHT, viewHeight);
  const first = Math.min(Math.floor(scroll.offset / ROW_HEIGHT), Math.max(0, total - 1));
  const inView = Math.ceil(viewHeight / ROW_HEIGHT) + 1;
  const from = Math.max(0, Math.floor(first / PAGE_STEP) - 1) * PAGE_STEP;
  const count = (3 + Math.ceil(inView / PAGE_STEP)) * PAGE_STEP;
  const { data: page, error, loading } = useEngine(() => fetchPage(from, count), [fetchPage, from, count]);
  const rowAt = (index: number): GridRow | undefined => page?.rows[index - page.from];
  const [current, column] = [rowAt(cursor.row), columns[Math.min(cursor.column, columns.length - 1)]];
  if (page && page.total !== total) setTotal(page.total);
  useEffect(() => onCount(page?.total), [onCount, page?.total]);

  const { scrollTo } = scroll;
  useEffect(() => {
    scrollTo(0);
    setCursor({ row: -1, column: 0 });
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only another list starts from its top
  }, [fetchPage]);

  // Opening the inspector shortens the table, which must not hide the row that was opened.
  useEffect(() => {
    const top = cursor.row * ROW_HEIGHT;
    if (cursor.row >= 0) scrollTo(Math.max(top + ROW_HEIGHT + 2 - viewHeight, Math.min(top, scroll.offset)));
    // eslint-disable-next-line react-hooks/exhaustive-deps -- scrolling away from the cursor is allowed
  }, [cursor.row, viewHeight]);

  /** An open inspector follows the keys, once the row under the cursor has arrived. */
  const isFollowed = useRef(false);
  useEffect(() => {
    if (!isFollowed.current || !current) return;
    isFollowed.current = false;
    if (useSelection.getState().inspected !== null) inspectRow(current);
  }, [current]);

  function filterBy(row: GridRow, by: FlowColumn, exclude: boolean): void {
    const value = row.values[by.field];
    if (value !== null) addClause({ text: cellClause(by, value, vocabulary, exclude) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (event.target !== event.currentTarget || altKey || total === 0) return;
    const row = stepOfKey(key, cursor.row, total);
    const side = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const letter = ctrlKey || metaKey ? `Mod+${key}` : key.toLowerCase();
    if (row !== null) {
      isFollowed.current = true;
      setCursor({ ...cursor, row });
    } else if (side)
      setCursor({
        row: Math.max(0, cursor.row),
        column: Math.max(0, Math.min(columns.length - 1, cursor.column + side)),
      });
    else if (!current) return;
    else if (key === 'Enter') inspectRow(current);
    else if (letter === 'm' && 'key' in current) toggleMark(current);
    else if (letter === 'f' || letter === 'x') filterBy(current, column, letter === 'x');
    else if (letter === 'Mod+c') void copyCell(current, column);
    else return;
    event.preventDefault();
  }

  useEffect(() => {
    const [cell, element] = [document.getElementById(id), scroll.scroller.current];
    if (cell && element)
      element.scrollLeft = Math.max(
        cell.offsetLeft + cell.offsetWidth - element.clientWidth,
        Math.min(cell.offsetLeft - MARK_WIDTH, element.scrollLeft),
      );
  }, [id, cursor.column, scroll.scroller]);

  const tracks = columns.map(({ width, grows }) => (grows ? `minmax(${width}px, ${width}fr)` : `${width}px`));
  const gridTemplateColumns = `${MARK_WIDTH}px ${tracks.join(' ')}`;
  const minWidth = columns.reduce((sum, { width }) => sum + width, MARK_WIDTH);
  const start = Math.max(0, first - 4);
  const indexes = Array.from(
    { length: Math.max(0, Math.min(total, first + inView + 4) - start) },
    (_, at) => start + at,
  );
  return (
    <div
      ref={scroll.scroller}
      className={clsx(table.table, styles.grid)}
      role="grid"
      aria-label={name}
      aria-rowcount={total + 1}
      aria-busy={loading}
      aria-activedescendant={current && id}
      tabIndex={0}
      onScroll={scroll.onScroll}
      onKeyDown={onKeyDown}
    >
      <div role="row" className={clsx(table.row, table.head)} style={{ gridTemplateColumns, minWidth }}>
        <div role="columnheader" aria-label="Marks" />
        <Head columns={columns} ordering={ordering} onOrder={onOrder} />
      </div>
      {error && <Failure message={error} />}
      {!error && !page && <Loading />}
      {page?.total === 0 && (
        <Empty icon={SearchX} title={`No ${unit}s match`}>
          Remove a part of the filter, or go back.
        </Empty>
      )}
      <ContextMenu.Root modal={false}>
        <ContextMenu.Trigger asChild>
          <div
            role="rowgroup"
            className={styles.rows}
            style={{ height: error ? 0 : scroll.height, minWidth }}
          >
            {indexes.map((index) => {
              const row = rowAt(index);
              return (
                row && (
                  <FlowLine
                    key={index}
                    {...{ id, row, index, columns, withDay }}
                    activeColumn={index === cursor.row ? cursor.column : null}
                    style={{
                      gridTemplateColumns,
                      top: index * ROW_HEIGHT + scroll.shift,
                      height: ROW_HEIGHT,
                    }}
                    onPoint={(at, open) => (setCursor({ row: index, column: at }), open && inspectRow(row))}
                    onFilter={(by, exclude) => filterBy(row, by, exclude)}
                  />
                )
              );
            })}
          </div>
        </ContextMenu.Trigger>
        <ContextMenu.Portal>
          <ContextMenu.Content className={overlays.menu} collisionPadding={8}>
            {current &&
              cellMenu(current, column, vocabulary).map(({ label, icon: Icon, run }) => (
                <ContextMenu.Item key={label} className={overlays.item} onSelect={() => run()}>
                  {Icon && <Icon size={14} aria-hidden />}
                  <span className="ellipsis">{label}</span>
                </ContextMenu.Item>
              ))}
          </ContextMenu.Content>
        </ContextMenu.Portal>
      </ContextMenu.Root>
    </div>
  );
}
