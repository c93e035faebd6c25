import type { ReactElement, ReactNode } from 'react';
import { formatTime } from '@shared/base/time';
import type { FlowBrief } from '@shared/methods/learning';
import { useSummary, useTimeZone } from '../stores/case';
import { inspectFlow } from '../stores/selection';
import { Panel } from '../widgets/panel';
import { ExportRows, Table, type TableColumn } from '../widgets/table';

interface BriefTableProps<Row> {
  title: string;
  note: string;
  rows: Row[];
  /** After the flow's time and description. */
  columns: TableColumn<Row>[];
  actions?: ReactNode;
  empty: ReactNode;
}

/** A panel of a few flows. Choosing one opens it in the inspector. */
export function BriefTable<Row extends FlowBrief>({
  title,
  note,
  rows,
  columns: more,
  actions,
  empty,
}: BriefTableProps<Row>): ReactElement {
  const [zone, { provides }] = [useTimeZone(), useSummary()];
  const began: TableColumn<Row> = {
    title: 'Began',
    width: 152,
    value: ({ start }) => formatTime(start ?? 0, zone),
  };
  const columns: TableColumn<Row>[] = [
    ...(provides.times ? [began] : []),
    { title: 'Flow', value: ({ text }) => text },
    ...more,
  ];
  return (
    <Panel
      title={title}
      note={note}
      actions={
        <>
          {actions}
          <ExportRows label={title} columns={columns} rows={rows} />
        </>
      }
    >
      {rows.length > 0 ? (
        <Table label={title} columns={columns} rows={rows} onSelect={({ flow }) => inspectFlow(flow)} />
      ) : (
        empty
      )}
    </Panel>
  );
}
