import { BellOff, Copy, Ellipsis, FileDown, ListFilter, Pencil, ScanSearch } from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import { formatBits } from '@shared/base/units';
import { VERDICTS } from '@shared/case/casework';
import type { Finding } from '@shared/findings/finding';
import type { RankedFinding } from '@shared/findings/ranking';
import { FlowTable } from '../flows/flow-table';
import { copyWiresharkFilter, exportPackets } from '../packets/export-packets';
import { useSummary } from '../stores/case';
import { annotate, useAnnotation } from '../stores/casework';
import { editFinding } from '../stores/last-word';
import { inspectFlow, useSelection } from '../stores/selection';
import { copyText } from '../stores/toasts';
import { SuppressDialog } from '../suppressions/suppress-dialog';
import { AnnotationEditor } from '../widgets/annotation-editor';
import { Button, IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { JustBefore } from '../widgets/just-before';
import { useShortcuts } from '../widgets/keys';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { FindingAccount } from './finding-account';
import { filterToFinding, findingTarget } from './finding-target';
import type { Absence } from './use-choice';
import styles from './findings.module.css';

export function FindingDetail({
  ranked: { finding, evidence, bits },
  absence,
}: {
  ranked: RankedFinding;
  absence?: Absence;
}): ReactElement {
  const [tab, setTab] = useState<'why' | 'flows'>('why');
  /** The dialog stays with its finding, whatever happens to the list meanwhile. */
  const [suppressing, setSuppressing] = useState<Finding>();
  const { provides } = useSummary();
  const inspecting = useSelection(({ inspected }) => inspected !== null);
  const note = useRef<HTMLTextAreaElement>(null);
  const target = findingTarget(finding);
  const verdict = useAnnotation(target)?.verdict;
  const hasFlows = finding.flows > 0;

  useShortcuts({
    ...Object.fromEntries(
      VERDICTS.map((choice) => [
        choice[0],
        () => annotate(target, { verdict: verdict === choice ? undefined : choice }),
      ]),
    ),
    n: () => note.current?.focus(),
    f: () => hasFlows && filterToFinding(finding),
    s: () => finding.isOwn || setSuppressing(finding),
    e: () => editFinding(finding),
  });

  return (
    <Panel
      title="Finding"
      note={`${finding.isOwn ? 'your own' : formatBits(bits)}${absence ? `, ${absence.toLowerCase()}` : ''}`}
      className={styles.detail}
      figure
      actions={
        <>
          {provides.times && <JustBefore address={finding.subject} time={finding.span.start} />}
          <Segmented
            label="Part of the finding"
            value={tab}
            options={{ why: 'Why', flows: 'Flows' }}
            onChange={setTab}
          />
        </>
      }
    >
      {tab === 'why' ? (
        <FindingAccount finding={finding} evidence={evidence} />
      ) : (
        <FlowTable filter={target.filter} />
      )}
      {/* The inspector takes the lower half of the window, and the flows need what is left. */}
      {!inspecting && (
        <div className={`stack ${styles.footer}`} data-not-in-figure>
          <div className="row" style={{ gap: 4 }}>
            <Button icon={ListFilter} disabled={!hasFlows} onClick={() => filterToFinding(finding)}>
              Filter to this
            </Button>
            {provides.packets && (
              <Button
                icon={ScanSearch}
                disabled={!hasFlows}
                onClick={() => (setTab('flows'), inspectFlow(finding.exampleFlow))}
              >
                Packets
              </Button>
            )}
            <Button icon={BellOff} disabled={finding.isOwn} onClick={() => setSuppressing(finding)}>
              Suppress…
            </Button>

            <span className="grow" />
            <IconButton
              icon={Pencil}
              label="Edit its title, severity and incident"
              aria-keyshortcuts="e"
              onClick={() => editFinding(finding)}
            />
            <Menu
              items={[
                {
                  label: 'Export its packets as pcapng',
                  icon: FileDown,
                  disabled: !hasFlows || !provides.payload,
                  run: () => exportPackets(target.filter),
                },
                {
                  label: 'Copy a Wireshark filter',
                  icon: Copy,
                  disabled: !hasFlows || !provides.addresses,
                  run: () => copyWiresharkFilter(target.filter),
                },
                {
                  label: 'Copy an Oddflow filter',
                  icon: Copy,
                  disabled: !finding.filter,
                  run: () => copyText(finding.filter, 'the filter'),
                },
                {
                  label: 'Copy the summary',
                  icon: Copy,
                  run: () => copyText(`${finding.title}. ${finding.why}`, 'the summary'),
                },
              ]}
            >
              <IconButton icon={Ellipsis} label="More for this finding" />
            </Menu>
          </div>
          <AnnotationEditor
            formerKeys={finding.formerKeys}
            key={finding.key}
            target={target}
            hasKeys
            noteRef={note}
          />
        </div>
      )}
      {suppressing && <SuppressDialog finding={suppressing} onClose={() => setSuppressing(undefined)} />}
    </Panel>
  );
}
