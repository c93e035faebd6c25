import clsx from 'clsx';
import { BellOff, Bookmark, Filter } from 'lucide-react';
import type { CSSProperties, MouseEvent, ReactElement } from 'react';
import type { FlowRow, Value } from '@shared/api/flows';
import { formatTime } from '@shared/base/time';
import { capitalised } from '@shared/base/units';
import { FAILED_STATES, type StateName } from '@shared/network/protocols';
import { useTimeZone } from '../stores/case';
import { useAnnotation } from '../stores/casework';
import table from '../widgets/table.module.css';
import { toggleMark } from './flow-actions';
import type { FlowColumn, GridRow } from './flow-columns';
import styles from './flows.module.css';

const STATE_WORDS: Record<StateName, string> = {
  S0: 'Never answered',
  S1: 'Established, never closed',
  SF: 'Established and closed',
  REJ: 'Refused',
  S2: 'Closed by the caller, with no reply',
  S3: 'Closed by the other side, with no reply',
  RSTO: 'Reset by the caller',
  RSTR: 'Reset by the other side',
  RSTOS0: 'Unanswered, then reset by the caller',
  RSTRH: 'Answered and reset, with no call seen',
  SH: 'Unanswered, then closed by the caller',
  SHR: 'Answered and closed, with no call seen',
  OTH: 'Seen only from the middle on',
};

interface FlowLineProps {
  id: string;
  row: GridRow;
  index: number;
  columns: FlowColumn[];
  withDay: boolean;
  /** The column of the cursor, if it is in this row. */
  activeColumn: number | null;
  style: CSSProperties;
  onPoint: (column: number, open: boolean) => void;
  onFilter: (column: FlowColumn, exclude: boolean) => void;
}

function MarkButton({ row }: { row: FlowRow }): ReactElement {
  const isMarked = !!useAnnotation({ kind: 'flow', key: row.key });
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label="Mark"
      aria-pressed={isMarked}
      title="Mark this flow (M)"
      onClick={() => toggleMark(row)}
    >
      <Bookmark size={12} aria-hidden />
    </button>
  );
}

export function FlowLine({
  id,
  row,
  index,
  columns,
  withDay,
  activeColumn,
  style,
  onPoint,
  onFilter,
}: FlowLineProps): ReactElement {
  const zone = useTimeZone();
  const { finding, values } = row;
  const isSuppressed = 'isSuppressed' in row && row.isSuppressed;
  const only = (action: (event: MouseEvent) => void) => (event: MouseEvent) => (
    event.stopPropagation(),
    action(event)
  );

  function textOf({ field, format }: FlowColumn, value: Value): string {
    if (typeof value !== 'number') return value ?? '';
    if (field !== 'time') return (format ?? String)(value);
    return `${withDay ? `${formatTime(value, zone, 'day')} ` : ''}${formatTime(value, zone, 'fineClock')}`;
  }

  function titleOf({ field }: FlowColumn, value: Value): string | undefined {
    if (value === null) return undefined;
    if (field === 'time') return `${formatTime(Number(value), zone, 'precise')} ${zone}`;
    return field === 'state' ? STATE_WORDS[value as StateName] : String(value);
  }

  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-selected={activeColumn !== null}
      className={clsx(table.row, table.line, styles.line, isSuppressed && 'faint')}
      style={style}
    >
      <div role="gridcell" className={styles.marks}>
        {'key' in row && <MarkButton row={row} />}
        {finding ? (
          <i
            role="img"
            style={{ background: `var(--${finding.severity})` }}
            title={`${capitalised(finding.severity)} finding ${finding.rank}: ${finding.title}`}
          />
        ) : (
          isSuppressed && <BellOff size={10} aria-label="Suppressed" />
        )}
      </div>
      {columns.map((column, at) => {
        const value = values[column.field];
        const hasFailed = column.field === 'state' && FAILED_STATES.includes(value as StateName);
        return (
          <div
            key={column.field}
            id={at === activeColumn ? id : undefined}
            role="gridcell"
            className={clsx(
              styles.cell,
              column.format && 'number',
              at === activeColumn && styles.active,
              hasFailed && styles.failed,
            )}
            title={titleOf(column, value)}
            data-reveals-payload={(column.revealsPayload && !!value) || undefined}
            onClick={() => onPoint(at, true)}
            onContextMenu={() => onPoint(at, false)}
          >
            {textOf(column, value)}
            {value !== null && (
              <button
                type="button"
                tabIndex={-1}
                aria-hidden
                title="Filter to this (F). With Shift, leave it out (X)."
                onClick={only(({ shiftKey }) => onFilter(column, shiftKey))}
              >
                <Filter size={11} />
              </button>
            )}
          </div>
        );
      })}
    </div>
  );
}
