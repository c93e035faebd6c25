import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { ArrowDown, ArrowUp, Download } from 'lucide-react';
import {
  useEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { formatNumber } from '@shared/base/units';
import { sortedByCell, type Cell, type TableOrder } from '@shared/network/table-order';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useKept } from '../stores/kept';
import { IconButton } from './button';
import { stepOfKey } from './keys';
import styles from './table.module.css';

export interface TableColumn<Row> {
  title: string;
  /** What is sorted and exported. Without it the column is neither. */
  value?: (row: Row) => Cell;
  /** In a whole table, what the engine sorts this column by. */
  field?: string;
  /** What is shown, if not the value. */
  cell?: (row: Row) => ReactNode;
  /** Pixels. Without it the column shares the room that is left. */
  width?: number;
  numeric?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: TableColumn<Row>[];
  rows: readonly Row[];
  isSelected?: (row: Row) => boolean;
  /** By click or arrow key. */
  onSelect?: (row: Row) => void;
  /** By double click or Enter. */
  onOpen?: (row: Row) => void;
  rowHeight?: number;
  /** For a table that the engine sorts, of which `rows` are the first. */
  whole?: WholeTable;
  /** The rows are only some of many. They are not offered for sorting, whose top would not be the true one. */
  isPart?: boolean;
}

export interface WholeTable {
  total: number;
  order: TableOrder | null;
  onOrder: (order: TableOrder | null) => void;
  /** The last row has come into view. */
  onMore: () => void;
}

type Content<Row> = Pick<TableProps<Row>, 'label' | 'columns' | 'rows'>;

/** A table and its export button share one order, which they find by label and columns. */
function useOrder<Row>({ label, columns }: Content<Row>): [TableOrder | null, WholeTable['onOrder']] {
  return useKept<TableOrder | null>(`order of ${label}: ${columns.map(({ title }) => title).join()}`, null);
}

function valueOf<Row>(columns: TableColumn<Row>[], order: TableOrder | null): TableColumn<Row>['value'] {
  return columns.find(({ title, field = title }) => field === order?.by)?.value;
}

const HEAD_HEIGHT = 28;

function cellOf<Row>({ cell, value }: TableColumn<Row>, row: Row): ReactNode {
  if (cell) return cell(row);
  const shown = value?.(row);
  return typeof shown === 'number' ? formatNumber(shown) : shown;
}

/** A virtual, sortable table. It fills the column that it is put in. */
export function Table<Row>({
  label,
  columns,
  rows,
  isSelected,
  onSelect,
  onOpen,
  rowHeight = 28,
  whole,
  isPart,
}: TableProps<Row>): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const own = useOrder({ label, columns, rows });
  const [order, setOrder] = whole ? [whole.order, whole.onOrder] : own;
  const [cursor, setCursor] = useState(-1);
  const sortValue = whole || isPart ? undefined : valueOf(columns, order);
  const sorted = useMemo(
    () => (order && sortValue ? sortedByCell(rows, sortValue, order.descending) : rows),
    [rows, order, sortValue],
  );
  const virtual = useVirtualizer({
    count: sorted.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    scrollPaddingEnd: HEAD_HEIGHT,
  });
  const current = isSelected ? sorted.findIndex(isSelected) : cursor;
  useEffect(() => {
    if (current >= 0) virtual.scrollToIndex(current);
  }, [current, virtual]);

  const isAtEnd = virtual.getVirtualItems().at(-1)?.index === rows.length - 1;
  const askForMore = whole && isAtEnd && rows.length < whole.total ? whole.onMore : undefined;
  useEffect(() => askForMore?.(), [askForMore]);

  function select(index: number): void {
    setCursor(index);
    onSelect?.(sorted[index]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || sorted.length === 0) return;
    const next = stepOfKey(event.key, current, sorted.length);
    if (next !== null) select(next);
    else if (event.key === 'Enter' && sorted[current] !== undefined) onOpen?.(sorted[current]);
    else return;
    event.preventDefault();
  }

  const gridTemplateColumns = columns
    .map(({ width }) => (width ? `${width}px` : 'minmax(90px, 1fr)'))
    .join(' ');
  return (
    <div
      ref={scroller}
      className={styles.table}
      role="grid"
      aria-label={label}
      aria-rowcount={(whole?.total ?? rows.length) + 1}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="row" className={clsx(styles.row, styles.head)} style={{ gridTemplateColumns }}>
        {columns.map(({ title, field = title, value, numeric }, at) => {
          const sign = isPart || order?.by !== field ? 0 : order.descending ? -1 : 1;
          const first = numeric ? -1 : 1;
          return (
            <div
              key={at}
              role="columnheader"
              className={clsx(styles.cell, numeric && 'number')}
              aria-sort={sign ? (sign > 0 ? 'ascending' : 'descending') : undefined}
            >
              {value && !isPart ? (
                <button
                  type="button"
                  onClick={() =>
                    setOrder(sign === -first ? null : { by: field, descending: (sign ? -first : first) < 0 })
                  }
                >
                  {title}
                  {sign > 0 && <ArrowUp size={11} />}
                  {sign < 0 && <ArrowDown size={11} />}
                </button>
              ) : (
                title
              )}
            </div>
          );
        })}
      </div>
      <div role="rowgroup" style={{ position: 'relative', height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            role="row"
            aria-rowindex={index + 2}
            aria-selected={index === current}
            className={clsx(styles.row, styles.line)}
            style={{
              gridTemplateColumns,
              top: start,
              height: rowHeight,
              cursor: onSelect ? 'pointer' : undefined,
            }}
            onClick={() => select(index)}
            onDoubleClick={() => onOpen?.(sorted[index])}
          >
            {columns.map((column, at) => {
              const content = cellOf(column, sorted[index]);
              return (
                <div
                  key={at}
                  role="gridcell"
                  className={clsx(styles.cell, column.numeric && 'number')}
                  title={typeof content === 'string' && content.length > 16 ? content : undefined}
                >
                  {content}
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}

/** The button that saves a table's rows as CSV. */
export function ExportRows<Row>({ label, columns, rows }: Content<Row>): ReactElement {
  const [order] = useOrder({ label, columns, rows });
  function exportRows(): void {
    const kept = columns.filter(({ value }) => value);
    const sortValue = valueOf(columns, order);
    const sorted = order && sortValue ? sortedByCell(rows, sortValue, order.descending) : rows;
    const cells = sorted.map((row) => kept.map(({ value }) => value?.(row) ?? null));
    void save(api.exportRows(label, [kept.map(({ title }) => title), ...cells]));
  }
  return (
    <IconButton
      icon={Download}
      label={`Export ${label} as CSV`}
      disabled={rows.length === 0}
      onClick={exportRows}
    />
  );
}
