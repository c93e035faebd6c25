import { Shapes } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import { capitalised, formatCount, formatShare, plural } from '@shared/base/units';
import type { Contrast, Summary, SummaryLine } from '@shared/methods/patterns';
import { api } from '../engine/connection';
import { addClause } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { SIDE_NAMES } from './choices';
import { clauseOf, TwoLines } from './parts';
import styles from './patterns.module.css';
import { SummaryDetail, type Side } from './summary-detail';

const EXPORTED: TableColumn<SummaryLine>[] = (
  ['description', 'filter', 'anomalous', 'normal', 'other'] as const
).map((field) => ({ title: field, value: (line) => line[field] }));

function columnsOf(side: Side, name: string, { totals }: Summary): TableColumn<SummaryLine>[] {
  const count = (of: Side): TableColumn<SummaryLine> => ({
    title: of === 'normal' ? 'Normal' : capitalised(name.replace('-scoring', '')),
    width: 72,
    numeric: true,
    value: (line) => line[of],
    cell: (line) =>
      line[of] === 0 ? (
        <span className="faint">none</span>
      ) : (
        <TwoLines first={formatCount(line[of])} second={formatShare(line[of] / totals[of])} />
      ),
  });
  const pattern: TableColumn<SummaryLine> = {
    title: 'Pattern',
    value: ({ description }) => description,
    cell: ({ description, details }) => <TwoLines first={description} second={details.join(' · ')} />,
  };
  const bits: TableColumn<SummaryLine> = {
    title: 'Bits',
    width: 48,
    numeric: true,
    value: (line) => line.bits,
    cell: (line) => line.bits.toFixed(1),
  };
  return side === 'normal'
    ? [pattern, count('normal')]
    : [pattern, count('anomalous'), count('normal'), bits];
}

interface ListProps {
  side: Side;
  /** What the anomalous flows are called. */
  name: string;
  summary: Summary;
  selected?: SummaryLine;
  onSelect: (line: SummaryLine) => void;
}

function SummaryList({ side, name, summary, selected, onSelect }: ListProps): ReactElement {
  const { lines, totals, left } = summary;
  const columns = useMemo(() => columnsOf(side, name, summary), [side, name, summary]);
  const own = side === 'normal' ? 'normal' : name;
  const title = side === 'normal' ? 'Profile of normal traffic' : `${capitalised(name)} flows`;
  const note =
    side === 'normal'
      ? `${formatShare(1 - left / totals.normal)} in ${plural(lines.length, 'line')}`
      : `${formatCount(totals[side] - left)} in ${plural(lines.length, 'line')}${left > 0 ? `; ${formatCount(left)} in none` : ''}`;
  return (
    <Panel
      title={title}
      note={lines.length > 0 && note}
      actions={<ExportRows label={`${own} patterns`} columns={EXPORTED} rows={lines} />}
    >
      {lines.length > 0 ? (
        <Table
          label={title}
          columns={columns}
          rows={lines}
          rowHeight={42}
          isSelected={(line) => line === selected}
          onSelect={onSelect}
          onOpen={(line) => addClause(clauseOf(line, line.description), 'flows')}
        />
      ) : left > 0 ? (
        <Empty icon={Shapes} title="No pattern">
          Too little sets the {plural(left, `${own} flow`)} apart, or they have too little in common.
        </Empty>
      ) : (
        <Empty icon={Shapes} title={`No ${own} flows`}>
          Widen the filter, lower a threshold, or compare other flows.
        </Empty>
      )}
    </Panel>
  );
}

function gistOf({ lines, totals, left }: Summary, name: string): string {
  const flows = plural(totals.anomalous, `${name} flow`);
  if (totals.anomalous === 0) return `There are no ${name} flows to sum up.`;
  if (lines.length === 0) return `No pattern sets the ${flows} apart.`;
  return `${plural(lines.length, 'line sums', 'lines sum')} up ${formatShare(1 - left / totals.anomalous)} of the ${flows}.`;
}

export function SummariesTab({ contrast }: { contrast: Contrast }): ReactElement {
  // Asked apart, so that the few anomalous flows do not wait for the many normal ones.
  const anomalous = useEngine(() => api.patternSummary(contrast, 'anomalous'), [contrast]);
  const normal = useEngine(() => api.patternSummary(contrast, 'normal'), [contrast]);
  const query = {
    data: anomalous.data && normal.data && { anomalous: anomalous.data, normal: normal.data },
    error: anomalous.error ?? normal.error,
    loading: anomalous.loading || normal.loading,
  };
  const [chosen, setChosen] = useState<{ side: Side; filter: string }>();
  return (
    <Loaded query={query}>
      {(summaries) => {
        const kept = chosen && summaries[chosen.side].lines.find(({ filter }) => filter === chosen.filter);
        const side = kept ? chosen.side : summaries.anomalous.lines.length > 0 ? 'anomalous' : 'normal';
        const selected = kept ?? summaries[side].lines.at(0);
        return (
          <div className={`${styles.summaries} ${styles.answer}`} aria-busy={query.loading}>
            <Found>{gistOf(summaries.anomalous, SIDE_NAMES[contrast.of])}</Found>
            {(['anomalous', 'normal'] as const).map((each) => (
              <SummaryList
                key={each}
                side={each}
                name={SIDE_NAMES[contrast.of]}
                summary={summaries[each]}
                selected={selected}
                onSelect={({ filter }) => setChosen({ side: each, filter })}
              />
            ))}
            {selected && (
              <SummaryDetail line={selected} side={side} totals={summaries[side].totals} of={contrast.of} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
