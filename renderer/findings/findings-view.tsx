import { BellOff, CircleCheck, CircleHelp, CircleSlash, FilterX } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import type { Results } from '@shared/api/cases';
import { formatCount, plural } from '@shared/base/units';
import { hiddenWords } from '@shared/case/suppressions';
import type { Examined } from '@shared/findings/finding';
import { rankFindings, type RankedFinding } from '@shared/findings/ranking';
import { api } from '../engine/connection';
import { KnownMatches, useKnownOnly } from '../rules/known-matches';
import { useCase, useListedFindings, useSummary } from '../stores/case';
import {
  removeClauses,
  setFocus,
  showView,
  useFilter,
  useInspectorFollows,
  useSelection,
} from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { HiddenNotice, useHiddenFindings } from '../suppressions/hidden-notice';
import { Badge } from '../widgets/badge';
import { Button } from '../widgets/button';
import { Found } from '../widgets/found';
import { useShortcuts } from '../widgets/keys';
import { Panel } from '../widgets/panel';
import { Empty, Failure, Loading } from '../widgets/states';
import { ExportRows, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { FindingDetail } from './finding-detail';
import { FindingList } from './finding-list';
import { Stories } from './stories';
import { useChoice } from './use-choice';
import styles from './findings.module.css';
import { Thresholds } from './thresholds';

const EXPORTED: TableColumn<RankedFinding>[] = [
  { title: 'severity', value: ({ finding }) => finding.severity },
  { title: 'bits', value: ({ bits }) => Math.round(bits * 10) / 10 },
  { title: 'flows', value: ({ finding }) => finding.flows },
  { title: 'title', value: ({ finding }) => finding.title },
  { title: 'why', value: ({ finding }) => finding.why },
  { title: 'filter', value: ({ finding }) => finding.filter },
];

function NoFindings({
  outsideFilter,
  examined,
}: {
  outsideFilter: number;
  examined: Examined;
}): ReactElement {
  const { flows } = useSummary();
  const hidden = useHiddenFindings();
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
  if (outsideFilter === 0 && hidden.length > 0)
    return (
      <Empty icon={BellOff} title="All findings are suppressed">
        Your suppressions hide {hiddenWords(hidden)}, and nothing else stands out.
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
    <Empty
      icon={examined.doubt ? CircleHelp : CircleCheck}
      title={examined.doubt ? 'No findings, and no all-clear' : 'Nothing unusual'}
    >
      {[examined.doubt, examined.extent, ...examined.limits].filter(Boolean).join(' ')} Lower the threshold to
      see what came closest.
    </Empty>
  );
}

function gistOf(shown: RankedFinding[]): string {
  const parts = (['high', 'medium', 'low'] as const).flatMap((severity) => {
    const count = shown.filter(({ finding }) => finding.severity === severity).length;
    return count > 0 ? `${formatCount(count)} ${severity}` : [];
  });
  return `${plural(shown.length, 'behaviour stands', 'behaviours stand')} out: ${parts.join(', ')}.`;
}

function Findings({ results, perFinding }: { results: Results; perFinding?: Uint32Array }): ReactElement {
  const { set, suppressed } = results;
  const inspecting = useSelection(({ inspected }) => inspected !== null);
  const thresholds = useCase(({ work }) => work.thresholds);
  const listed = useListedFindings();
  const candidates = useMemo(() => rankFindings(set, thresholds, suppressed), [set, thresholds, suppressed]);
  const matching = useMemo(
    () => (perFinding ? listed.filter(({ index }) => perFinding[index] > 0) : listed),
    [listed, perFinding],
  );
  const shown = useKnownOnly(matching);
  const { selected, absence } = useChoice({ results, candidates, listed, shown });
  const example = selected?.finding.exampleFlow ?? -1;
  useInspectorFollows(selected?.finding.key, example < 0 ? null : example);

  function step(by: number): void {
    const next = shown[Math.max(0, shown.findIndex(({ index }) => index === selected?.index) + by)];
    if (next) setFocus(next.finding.key);
  }
  useShortcuts({ j: () => step(1), k: () => step(-1) });

  const count =
    shown.length < listed.length
      ? `${formatCount(shown.length)} of ${formatCount(listed.length)} ${shown.length < matching.length ? 'are known' : 'match the filter'}`
      : plural(listed.length, 'finding');
  return (
    <div className={styles.layout}>
      {shown.length > 0 && <Found>{gistOf(shown)}</Found>}
      <Panel
        title="Gravest first"
        figure
        note={count}
        actions={
          <>
            <KnownMatches findings={matching} />
            <HiddenNotice />
            <ExportRows label="findings" columns={EXPORTED} rows={shown} />
          </>
        }
      >
        {selected && absence && (
          <p className={styles.guest} role="status">
            <Badge>{absence}</Badge>
            <strong className="ellipsis">{selected.finding.title}</strong>
          </p>
        )}
        {/* Beside the inspector, the list needs all the room that is left. */}
        {!inspecting && <Stories stories={set.stories} shown={shown} selected={selected?.finding.key} />}
        {shown.length > 0 ? (
          <FindingList findings={shown} selected={selected} />
        ) : (
          <NoFindings outsideFilter={listed.length} examined={set.examined} />
        )}
      </Panel>
      {!inspecting && <Thresholds set={set} candidates={candidates} listed={listed} />}
      {selected ? (
        <FindingDetail ranked={selected} absence={absence} />
      ) : (
        <Panel title="Finding" className={styles.detail}>
          {shown.length > 0 ? (
            <Empty title="This finding is gone">
              The case was analysed again, and no longer has it. Its notes are in Notes.
            </Empty>
          ) : (
            <Empty title="No finding selected">Its reasons, its flows and your notes appear here.</Empty>
          )}
        </Panel>
      )}
    </div>
  );
}

/** Nothing is listed before it is known what the filter matches. */
function Filtered({ results }: { results: Results }): ReactElement {
  const filter = useFilter();
  const { data, error } = useEngine(
    async () => ({ perFinding: filter ? (await api.matchFindings(filter)).perFinding : undefined }),
    [filter],
  );
  if (error) return <Failure message={error} />;
  return filter && !data ? (
    <Loading />
  ) : (
    <Findings results={results} perFinding={filter ? data?.perFinding : undefined} />
  );
}

export function FindingsView(): ReactElement {
  const results = useCase((state) => state.results);
  const stopped = useCase(({ status }) => status?.stage === 'stopped');
  return (
    <View
      title="Findings"
      hint="Each line is one unusual behaviour. The more bits of surprise, the rarer it is on ordinary networks."
    >
      {results ? (
        <Filtered results={results} />
      ) : stopped ? (
        <Empty title="No findings yet">The analysis stopped before the detectors ended.</Empty>
      ) : (
        <Loading text="Running the detectors" />
      )}
    </View>
  );
}
