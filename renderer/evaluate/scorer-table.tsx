import type { ReactElement } from 'react';
import { formatCompact } from '@shared/base/units';
import { formatArea, formatRate, orDash, type Evaluation, type Figures } from '@shared/methods/evaluation';
import { choose } from '../learn/study';
import { Tip } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { ExportRows, Table, type TableColumn } from '../widgets/table';

type Scorer = Evaluation['scorers'][number];

interface ScorerTableProps extends Pick<Evaluation, 'scorers' | 'abstentions'> {
  figures: Record<string, Figures>;
  selected: string;
}

function numbers(
  title: string,
  width: number,
  of: (scorer: Scorer) => number | undefined,
  format: (value: number) => string,
): TableColumn<Scorer> {
  return {
    title,
    width,
    numeric: true,
    value: (scorer) => (Number.isFinite(of(scorer)) ? (of(scorer) as number) : null),
    cell: (scorer) => orDash(of(scorer), format),
  };
}

export function ScorerTable({ scorers, abstentions, figures, selected }: ScorerTableProps): ReactElement {
  const isHourly = !Number.isNaN(figures[selected].falseAlarmsPerHour);
  const columns: TableColumn<Scorer>[] = [
    {
      title: 'Detector',
      value: ({ title, kind }) => (kind === 'baseline' ? `Trivial: ${title.toLowerCase()}` : title),
    },
    numbers('AUC', 54, ({ curve }) => curve?.auc, formatArea),
    numbers('AP', 54, ({ curve }) => curve?.averagePrecision, formatArea),
    numbers('Recall', 66, ({ id }) => figures[id].recall, formatRate),
    isHourly
      ? numbers('False/h', 62, ({ id }) => figures[id].falseAlarmsPerHour, formatCompact)
      : numbers('False', 68, ({ id }) => figures[id].falseAlarmRate, formatRate),
  ];
  // What sums up the detectors comes first, then the bar to beat, then the detectors by their area.
  const rank = ({ kind, curve, judged }: Scorer): number =>
    kind !== 'detector' ? 2 : judged > 0 ? (curve?.auc ?? 0) : -1;
  const rows = scorers.toSorted((a, b) => rank(b) - rank(a));
  const reasons = abstentions.map(({ id, title, reason }) => (
    <p key={id}>
      <b>{title}</b>: {reason}.
    </p>
  ));
  return (
    <Panel
      title="Detectors"
      note={
        abstentions.length > 0 && (
          <Tip text={reasons}>
            <button type="button">{abstentions.length} did not run</button>
          </Tip>
        )
      }
      actions={<ExportRows label="detector figures" columns={columns} rows={rows} />}
    >
      <Table
        label="Detectors"
        rowHeight={25}
        columns={columns}
        rows={rows}
        isSelected={({ id }) => id === selected}
        onSelect={({ id }) => choose({ scorer: id })}
      />
    </Panel>
  );
}
