import { CalendarClock, CircleAlert, Table2 } from 'lucide-react';
import { useEffect, useRef, type ReactElement } from 'react';
import type { PreviewFlow, TablePreview } from '@shared/api/tables';
import { formatTime } from '@shared/base/time';
import { capitalised, formatNumber } from '@shared/base/units';
import { MAPPED_FIELDS, type MappedField } from '@shared/traffic/table-mapping';
import { useCase } from '../stores/case';
import { Empty } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import styles from './import.module.css';

export function SampleRows({ preview: { rows, mapping, doubt } }: { preview: TablePreview }): ReactElement {
  const fields = Object.entries(mapping.columns) as [MappedField, string][];
  const uses = mapping.header.map((name) => fields.find(([, column]) => column === name)?.[0]);
  const wanted = doubt?.field ? uses.indexOf(doubt.field) : -1;
  const heading = useRef<HTMLTableCellElement>(null);
  useEffect(() => {
    heading.current?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [wanted]);
  return (
    <section>
      {doubt?.cause && <p className={styles.doubt}>{capitalised(doubt.cause)}.</p>}
      <h3 className="eyebrow">The first rows of the file</h3>
      <div className={styles.sample} tabIndex={0} role="group" aria-label="The first rows of the file">
        <table>
          <thead>
            <tr>
              {mapping.header.map((name, at) => (
                <th
                  key={at}
                  ref={at === wanted ? heading : undefined}
                  data-used={!!uses[at]}
                  data-wanted={at === wanted}
                >
                  {name}
                  <small>{uses[at] ? MAPPED_FIELDS[uses[at]] : '\u00a0'}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, line) => (
              <tr key={line}>
                {uses.map((use, at) => (
                  <td key={at} data-used={!!use} data-wanted={at === wanted}>
                    {row[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

const bothWays = (counts: [number, number]): string => counts.map((count) => formatNumber(count)).join(' / ');

function flowColumns(zone: string): TableColumn<PreviewFlow>[] {
  return [
    {
      title: `Start (${zone})`,
      width: 176,
      cell: ({ start }) => (start === null ? '' : formatTime(start, zone, 'precise')),
    },
    { title: 'Seconds', width: 70, numeric: true, cell: ({ duration }) => formatNumber(duration) },
    { title: 'Proto', width: 54, cell: ({ proto }) => proto },
    { title: 'Source', cell: ({ src }) => src },
    { title: 'Destination', cell: ({ dst }) => dst },
    { title: 'State', width: 66, cell: ({ state, blocked }) => (blocked ? 'Blocked' : state) },
    {
      title: 'Packets',
      width: 74,
      numeric: true,
      cell: ({ packets }) => (packets ? bothWays(packets) : ''),
    },
    { title: 'Bytes', width: 112, numeric: true, cell: ({ bytes }) => (bytes ? bothWays(bytes) : 'unknown') },
  ];
}

function Outcome({
  preview: { features, refusal, dates, yearless, flows },
}: {
  preview: TablePreview;
}): ReactElement {
  const zone = useCase(({ status }) => status?.settings.timeZone ?? 'UTC');
  if (features) {
    return (
      <Empty icon={Table2} title="A table without addresses">
        Its {features.length} columns open for outliers, clusters, trees and evaluation. Choose both addresses
        to read it as network traffic.
      </Empty>
    );
  }
  if (dates && !dates.order) {
    return (
      <Empty
        icon={CalendarClock}
        title={`${capitalised(dates.possible.join(' or ').replaceAll('-first', ''))} first?`}
      >
        Nothing in the file tells how to read {dates.example}. Choose the date order.
      </Empty>
    );
  }
  if (yearless && !yearless.year) {
    return (
      <Empty icon={CalendarClock} title="Which year?">
        Dates such as “{yearless.example}” have none. Choose the year of the first row.
      </Empty>
    );
  }
  if (refusal) {
    return (
      <Empty icon={CircleAlert} title="It cannot be read in this way">
        {refusal}
      </Empty>
    );
  }
  return <Table label="The first flows" columns={flowColumns(zone)} rows={flows} />;
}

export function ResultingFlows({ preview }: { preview: TablePreview }): ReactElement {
  return (
    <section>
      <h3 className="eyebrow">The flows that result · volumes from source / from destination</h3>
      <div className={styles.outcome} aria-live="polite">
        <Outcome preview={preview} />
      </div>
      {preview.warnings.map((warning) => (
        <p key={warning} className={styles.warning}>
          {warning}
        </p>
      ))}
    </section>
  );
}
