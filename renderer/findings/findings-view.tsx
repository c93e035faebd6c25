import { CircleCheck, CircleSlash, FilterX } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import type { Results } from '@shared/api/cases';
import { formatCount, plural } from '@shared/base/units';
import { rankFindings, type RankedFinding } from '@shared/findings/ranking';
import { api } from '../engine/connection';
import { KnownMatches } from '../rules/known-matches';
import { useCase, useListedFindings, useSummary } from '../stores/case';
import { removeClauses, setFocus, showView, useFilter, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { useShortcuts } from '../widgets/keys';
import { Panel } from '../widgets/panel';
import { Empty, Loading } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { FindingDetail } from './finding-detail';
import { FindingList } from './finding-list';
import styles from './findings.module.css';
import { Stories } from './stories';
import { Thresholds } from './thresholds';

const EXPORTED: TableColumn<RankedFinding>[] = [
  { title: 'severity', value: ({ finding }) => finding.severity },
  { title: 'bits', value: ({ bits }) => Math.round(bits * 10) / 10 },
  { title: 'flows', value: ({ finding }) => finding.flows },
  { title: 'title', value: ({ finding }) => finding.title },
  { title: 'why', value: ({ finding }) => finding.why },
  { title: 'filter', value: ({ finding }) => finding.filter },
];

function NoFindings({ outsideFilter }: { outsideFilter: number }): ReactElement {
  const { flows, provides } = useSummary();
  if (flows === 0)
    return (
      <Empty
        icon={CircleSlash}
        title="No traffic to judge"
        actions={<Button onClick={() => showView('capture')}>See what was read</Button>}
      >
        Nothing in the files, or in their chosen time range, makes a flow.
      </Empty>
    );
  return outsideFilter > 0 ? (
    <Empty
      icon={FilterX}
      title="No finding in this selection"
      actions={<Button onClick={() => removeClauses(() => true)}>Clear the filter</Button>}
    >
      The filter leaves out {plural(outsideFilter, 'finding')}.
    </Empty>
  ) : (
    <Empty icon={CircleCheck} title="Nothing unusual">
      No behaviour stands out enough from the rest of this traffic. Lower the threshold to see what came
      closest.
      {!provides.addresses &&
        ' Without addresses only rare records can stand out, so an attack that fills the table does not: try Clusters and Learn.'}
    </Empty>
  );
}

function Findings({ results: { set, suppressed } }: { results: Results }): ReactElement {
  const filter = useFilter();
  const focus = useSelection((state) => state.focus);
  const thresholds = useCase(({ work }) => work.thresholds);
  const listed = useListedFindings();
  const candidates = useMemo(() => rankFindings(set, thresholds, suppressed), [set, thresholds, suppressed]);
  const { data: matches } = useEngine(() => (filter ? api.matchFindings(filter) : null), [filter]);
  const shown = useMemo(
    () => (filter && matches ? listed.filter(({ index }) => matches.perFinding[index] > 0) : listed),
    [filter, listed, matches],
  );
  // A link may lead to a finding that is now below the threshold.
  const selected = candidates.find(({ finding }) => finding.key === focus) ?? shown.at(0);

  function step(by: number): void {
    const next = shown[Math.max(0, shown.findIndex(({ index }) => index === selected?.index) + by)];
    if (next) setFocus(next.finding.key);
  }
  useShortcuts({ j: () => step(1), k: () => step(-1) });

  const count =
    shown.length < listed.length
      ? `${formatCount(shown.length)} of ${formatCount(listed.length)} match the filter`
      : plural(listed.length, 'finding');
  return (
    <div className={styles.layout}>
      <Panel
        title="Ranked by surprise"
        figure
        note={count}
        actions={
          <>
            <KnownMatches />
            {suppressed.findings.length > 0 && (
              <Button look="quiet" onClick={() => showView('suppressions')}>
                {formatCount(suppressed.findings.length)} suppressed
              </Button>
            )}
            <ExportRows label="findings" columns={EXPORTED} rows={shown} />
          </>
        }
      >
        <Stories stories={set.stories} shown={shown} selected={selected?.finding.key} />
        {shown.length > 0 ? (
          <FindingList findings={shown} selected={selected} />
        ) : (
          <NoFindings outsideFilter={listed.length} />
        )}
      </Panel>
      <Thresholds set={set} candidates={candidates} listed={listed} />
      {selected ? (
        <FindingDetail ranked={selected} isListed={listed.some(({ index }) => index === selected.index)} />
      ) : (
        <Panel title="Finding" className={styles.detail}>
          <Empty title="No finding selected">Its reasons, its flows and your notes appear here.</Empty>
        </Panel>
      )}
    </div>
  );
}

export function FindingsView(): ReactElement {
  const results = useCase((state) => state.results);
  const stopped = useCase(({ status }) => status?.stage === 'stopped');
  return (
    <View
      title="Findings"
      hint="Each line is one unusual behaviour. Every bit of surprise halves the odds that ordinary traffic would show it."
    >
      {results ? (
        <Findings results={results} />
      ) : stopped ? (
        <Empty title="No findings yet">The analysis stopped before the detectors ended.</Empty>
      ) : (
        <Loading text="Running the detectors" />
      )}
    </View>
  );
}
