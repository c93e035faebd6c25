import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import type { Cell, Evaluation, Figures, Confusion } from '@shared/methods/evaluation';
import { ShareBar } from '../learn/share-bar';
import { useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { Segmented } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import type { ShowCell } from './operating-point';

interface Row {
  name: string;
  flows: number;
  hits: number;
  unseen: boolean;
  /** Missing in a row that sums up others. */
  of?: Cell['of'];
}

const UNITS = { classes: 'Classes', incidents: 'Incidents' };

/** Largest first. With attacks that training never saw, each kind comes under a row of its own totals. */
function grouped(rows: Row[]): Row[] {
  const sorted = rows.toSorted((a, b) => b.flows - a.flows);
  if (!rows.some(({ unseen }) => unseen)) return sorted;
  return [true, false].flatMap((unseen) => {
    const group = sorted.filter((row) => row.unseen === unseen);
    const sum = (count: 'flows' | 'hits'): number => group.reduce((total, row) => total + row[count], 0);
    const name = unseen ? 'Unseen in training' : 'Seen in training';
    return group.length > 0 ? [{ name, unseen, flows: sum('flows'), hits: sum('hits') }, ...group] : [];
  });
}

export function RecallTable({
  evaluation: { classes, incidents, hours },
  tally,
  figures,
  onShow,
}: {
  evaluation: Evaluation;
  tally: Confusion;
  figures: Figures;
  onShow: ShowCell;
}): ReactElement {
  const [unit, setUnit] = useKept<keyof typeof UNITS>('recall unit', 'classes');
  const zone = useTimeZone();
  const styles: ('day' | 'shortClock')[] = (hours ?? 0) > 24 ? ['day', 'shortClock'] : ['shortClock'];
  const timeOf = (time: number): string => styles.map((style) => formatTime(time, zone, style)).join(' ');
  const rows = grouped(
    unit === 'classes'
      ? classes
          .map((each, label) => ({ ...each, hits: figures.classes[label].hits, of: { label } }))
          .filter(({ flows }, label) => label > 0 && flows > 0)
      : incidents.map(({ label, flows, span }, incident) => ({
          name: `${span ? `${timeOf(span.start)} ` : ''}${classes[label].name}`,
          unseen: classes[label].unseen,
          flows,
          hits: tally.caught[incident],
          of: { incident },
        })),
  );
  const showMissed = ({ name, of }: Row): void => of && onShow(`missed ${name}`, { of, flagged: false });
  const columns: TableColumn<Row>[] = [
    { title: 'Attack', value: ({ name }) => name, cell: ({ name, of }) => (of ? name : <b>{name}</b>) },
    { title: 'Flows', width: 62, numeric: true, value: ({ flows }) => flows },
    {
      title: 'Missed',
      width: 62,
      numeric: true,
      value: ({ flows, hits }) => flows - hits,
      cell: (row) =>
        row.of && row.hits < row.flows ? (
          <button
            type="button"
            className="link"
            aria-label={`Show the ${row.flows - row.hits} missed flows of ${row.name}`}
            onClick={() => showMissed(row)}
          >
            {formatCount(row.flows - row.hits)}
          </button>
        ) : (
          formatCount(row.flows - row.hits)
        ),
    },
    {
      title: 'Recall',
      width: 92,
      numeric: true,
      value: ({ flows, hits }) => hits / flows,
      cell: ({ flows, hits }) => <ShareBar share={hits / flows} />,
    },
  ];
  return (
    <Panel
      title="Recall"
      actions={
        <>
          <Segmented label="Recall per" value={unit} options={UNITS} onChange={setUnit} />
          <ExportRows label="recall" columns={columns} rows={rows} />
        </>
      }
    >
      {rows.length > 0 ? (
        <Table label="Recall" rowHeight={25} columns={columns} rows={rows} onOpen={showMissed} />
      ) : (
        <Empty title="No attacks among the tested flows" />
      )}
    </Panel>
  );
}
