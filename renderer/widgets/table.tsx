import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { ascending } from 'd3';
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
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { IconButton } from './button';
import { stepOfKey } from './keys';
import styles from './table.module.css';

export interface TableColumn<Row> {
  title: string;
  /** What is sorted and exported. Without it the column is neither. */
  value?: (row: Row) => string | number | null;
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
}

const HEAD_HEIGHT = 28;

function cellOf<Row>({ cell, value }: TableColumn<Row>, row: Row): ReactNode {
  if (cell) return cell(row);
  const shown = value?.(row);
  return typeof shown === 'number' ? formatNumber(shown) : shown;
}

/** A virtual, sortable table of rows that the window holds. It fills the column that it is put in. */
export function Table<Row>({
  label,
  columns,
  rows,
  isSelected,
  onSelect,
  onOpen,
  rowHeight = 28,
}: TableProps<Row>): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const [sort, setSort] = useState<{ title: string; sign: number } | null>(null);
  const [cursor, setCursor] = useState(-1);
  const sortValue = columns.find(({ title }) => title === sort?.title)?.value;
  const sorted = useMemo(
    () =>
      sort && sortValue
        ? rows.toSorted(
            (a, b) => sort.sign * (ascending(sortValue(a) ?? -Infinity, sortValue(b) ?? -Infinity) || 0),
          )
        : rows,
    [rows, sort, sortValue],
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
      aria-rowcount={sorted.length + 1}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="row" className={clsx(styles.row, styles.head)} style={{ gridTemplateColumns }}>
        {columns.map(({ title, value, numeric }, at) => {
          const sign = sort?.title === title ? sort.sign : 0;
          const first = numeric ? -1 : 1;
          return (
            <div
              key={at}
              role="columnheader"
              className={clsx(styles.cell, numeric && 'number')}
              aria-sort={sign ? (sign > 0 ? 'ascending' : 'descending') : undefined}
            >
              {value ? (
                <button
                  type="button"
                  onClick={() => setSort(sign === -first ? null : { title, sign: sign ? -first : first })}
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
export function ExportRows<Row>({
  label,
  columns,
  rows,
}: Pick<TableProps<Row>, 'label' | 'columns' | 'rows'>): ReactElement {
  function exportRows(): void {
    const kept = columns.filter(({ value }) => value);
    const cells = rows.map((row) => kept.map(({ value }) => value?.(row) ?? null));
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
