import { CircleCheck } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatTime, isoTime } from '@shared/base/time';
import { formatCount, formatNumber, formatShare } from '@shared/base/units';
import type { NotedMessage, ServiceReport } from '@shared/methods/payloads';
import { useTimeZone } from '../stores/case';
import { inspectFlow } from '../stores/selection';
import { Segmented } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';

export const LISTS = {
  alerts: { name: 'Alerts', holds: ({ state }: NotedMessage): boolean => state === 'alert' },
  thrown: { name: 'Thrown out', holds: ({ thrownOut }: NotedMessage): boolean => thrownOut },
  cleared: {
    name: 'Cleared',
    holds: ({ state }: NotedMessage): boolean => state === 'cleared' || state === 'learned',
  },
};
export type ListName = keyof typeof LISTS;

function whyEmpty(list: ListName, { learnedFrom }: ServiceReport, isFiltered: boolean): string {
  if (list === 'cleared')
    return 'Alerts that you clear appear here, with those that became normal through them.';
  if (list === 'thrown' && learnedFrom === 'baseline')
    return 'The baseline was sanitized, not this capture, and a baseline keeps no payload. Open its capture to read what was thrown out.';
  if (isFiltered) return 'None lies in the flows that the filter selects.';
  return list === 'alerts'
    ? 'Every message is like those that this service usually gets.'
    : 'The micro-models agreed on every message.';
}

interface MessageListProps {
  service: ServiceReport;
  messages: NotedMessage[];
  isFiltered: boolean;
  list: ListName;
  selected?: NotedMessage;
  onList: (list: ListName) => void;
  onSelect: (message: NotedMessage) => void;
}

export function MessageList({
  service,
  messages,
  isFiltered,
  list,
  selected,
  onList,
  onSelect,
}: MessageListProps): ReactElement {
  const zone = useTimeZone();
  const rows = messages.filter(LISTS[list].holds);
  const measure: TableColumn<NotedMessage> =
    list === 'thrown'
      ? {
          title: 'Against',
          value: ({ votes }) => votes,
          cell: ({ votes }) => formatShare(votes ?? 0),
          width: 68,
          numeric: true,
        }
      : {
          title: 'Bits',
          value: ({ bits }) => bits,
          cell: ({ bits }) => formatNumber(bits),
          width: 48,
          numeric: true,
        };
  const columns: TableColumn<NotedMessage>[] = [
    {
      title: 'Time',
      value: ({ time }) => isoTime(time),
      cell: ({ time }) => formatTime(time, zone, 'clock'),
      width: 76,
    },
    { title: 'Client', value: ({ client }) => client, width: 116 },
    {
      title: 'Message',
      value: ({ opening }) => opening,
      cell: ({ opening }) => <span className="mono">{opening.replace(/[^ -~]/g, '·')}</span>,
    },
    measure,
  ];
  const options = Object.fromEntries(
    Object.entries(LISTS).map(([id, { name, holds }]) => [
      id,
      `${name} ${formatCount(messages.filter(holds).length)}`,
    ]),
  );
  return (
    <Panel
      title="Messages"
      note={
        list === 'alerts' &&
        !isFiltered &&
        rows.length < service.alerts &&
        `some of ${formatCount(service.alerts)} alerts`
      }
      actions={
        <>
          <Segmented label="Messages to list" value={list} options={options} onChange={onList} />
          <ExportRows
            label="messages"
            columns={[...columns, { title: 'Reason', value: ({ reason }) => reason }]}
            rows={rows}
          />
        </>
      }
    >
      {rows.length > 0 ? (
        <div className="stack grow" data-reveals-payload>
          <Table
            label={LISTS[list].name}
            columns={columns}
            rows={rows}
            isSelected={(row) => row === selected}
            onSelect={onSelect}
            onOpen={({ flow }) => inspectFlow(flow)}
          />
        </div>
      ) : (
        <Empty icon={CircleCheck} title={list === 'alerts' ? 'No alerts' : 'Nothing here'}>
          {whyEmpty(list, service, isFiltered)}
        </Empty>
      )}
    </Panel>
  );
}
