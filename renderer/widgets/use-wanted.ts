import { useMemo, useState } from 'react';
import { FIRST_ROWS, type RowsWanted, type Top } from '@shared/api/hosts';
import type { TableOrder } from '@shared/network/table-order';
import { useKept } from '../stores/kept';
import type { WholeTable } from './table';

export interface Wanted {
  wanted: RowsWanted;
  /** What a table needs in order to show the answer, sort it and ask for more. */
  wholeOf: (answer: Top<unknown>) => WholeTable;
}

/** What to ask for of a table that the engine sorts. It grows as it is scrolled. */
export function useWanted(name: string): Wanted {
  const [order, setOrder] = useKept<TableOrder | null>(`order of ${name}`, null);
  const [count, setCount] = useState(FIRST_ROWS.count);
  return {
    wanted: useMemo(() => ({ order, count }), [order, count]),
    wholeOf: ({ total, rows }) => ({
      total,
      order,
      onOrder: setOrder,
      onMore: () => setCount(Math.max(count, 2 * rows.length)),
    }),
  };
}
