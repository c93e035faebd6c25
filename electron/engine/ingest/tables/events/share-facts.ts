import { sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import { EVENT_KIND_NAMES, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import { groupRows, membersOf } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows } from '../../../base/columns/rows';
import type { Events, EventTable, EventTables } from '../../../traffic/events/event-tables';
import { gather } from '../../../traffic/gather';
import { columnsOf } from '../../assembly/merge-events';
import { HIGH_WORD, type Ties } from '../cells/ties';
import { SHARE, type EventTies } from './event-collector';

/** Makes whole events of the records that share a key. */
export function shareFacts(events: Events, ties: EventTies): Events {
  const tables = EVENT_KIND_NAMES.map((kind) => [kind, shareWithin(kind, events[kind], ties[kind])]);
  return { ...events, ...(Object.fromEntries(tables) as EventTables) };
}

function shareWithin(kind: EventKind, table: EventTable, { keys, roles }: Ties): EventTable {
  if (roles.every((role) => role === SHARE.takes)) return table;
  const { time, count } = table;
  const columns: Record<string, Column> = Object.fromEntries(columnsOf(table));
  const fields = fieldsOfKind(kind).map(([name, { type }]) => ({
    column: columns[name],
    lacking: type === 'text' || type === 'flag' ? 0 : NaN,
  }));
  const take = (row: number, from: number): void => {
    for (const { column, lacking } of fields) if (Object.is(column[row], lacking)) column[row] = column[from];
  };

  const index = new KeyIndex();
  const codes = keys.map((key) => (key ? index.add(key, key / HIGH_WORD) : -1));
  const groups = groupRows(count, index.size, (row) => codes[row]);
  const usedUp = new Uint8Array(count);
  for (let group = 0; group < groups.count; group++) {
    const rows = membersOf(groups, group).sort((a, b) => time[a] - time[b] || roles[a] - roles[b] || a - b);
    let lender = rows.find((row) => roles[row] === SHARE.lends) ?? -1;
    let [asker, answered, repeated] = [-1, false, false];
    for (const row of rows) {
      if (roles[row] === SHARE.takes) {
        [asker, answered] = [row, false];
        if (lender >= 0) take(row, lender);
      } else if (roles[row] === SHARE.lends) {
        lender = row;
        usedUp[row] = 1;
      } else if (roles[row] === SHARE.repeats) {
        usedUp[row] = Number(repeated);
        repeated = true;
      } else if (asker >= 0) {
        take(asker, row);
        // A login has one outcome, so a further one belongs to a request that was not logged.
        if (kind === 'login') asker = -1;
        if (kind === 'dns' && !answered) columns.wait[asker] = time[row] - time[asker];
        answered = true;
        usedUp[row] = 1;
      }
    }
  }

  const kept = selectRows(count, (row) => !usedUp[row]);
  for (const name in columns) {
    const to = sharedColumn(columns[name].constructor as ColumnType<Column>, kept.length);
    gather(to, columns[name], kept);
    columns[name] = to;
  }
  return { ...columns, count: kept.length } as EventTable;
}
