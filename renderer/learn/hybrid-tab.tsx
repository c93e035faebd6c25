import { CircleCheck, CircleSlash } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatBits, formatCount, formatShare, plural } from '@shared/base/units';
import {
  HYBRID_VERDICTS,
  type HybridVerdict,
  type HybridView,
  type Study,
  type TreeView,
} from '@shared/methods/learning';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { BriefTable } from './brief-table';
import { BudgetSlider } from './budget-slider';
import { Caution } from './cautions';
import styles from './learn.module.css';
import { showPicked, useChoices } from './study';

const VERDICTS: Record<HybridVerdict, { title: string; about: string; colour: string }> = {
  known: {
    title: 'Known attacks',
    about: 'The tree gives them an attack’s class.',
    colour: 'var(--flagged)',
  },
  novel: {
    title: 'Novel',
    about: 'The tree passes them, but they are unlike normal.',
    colour: 'var(--series-6)',
  },
  normal: { title: 'Normal', about: 'Neither objects.', colour: 'var(--traffic)' },
};

function Verdicts({ study, tree, view }: { study: Study; tree: TreeView; view: HybridView }): ReactElement {
  const budget = useChoices((state) => state.budget);
  const show = (name: string, verdict: HybridVerdict, label?: number): Promise<void> =>
    showPicked(name, { kind: 'verdict', study, budget, verdict, label });
  const known = [...view.known.keys()]
    .filter((label) => label > 0 && view.known[label] > 0)
    .sort((a, b) => view.known[b] - view.known[a]);
  const knownColumns: TableColumn<number>[] = [
    { title: 'Class', value: (label) => tree.classes[label] },
    { title: 'Flows', width: 80, numeric: true, value: (label) => view.known[label] },
  ];
  const checked =
    study.teacher?.kind === 'verdicts' ? 'Marked' : tree.checkedOn === 'held-out' ? 'Held out' : 'Labelled';
  return (
    <>
      {view.misfit && (
        <ul className={styles.cautions} aria-label="Fit of the anomaly model">
          <Caution>{view.misfit}</Caution>
        </ul>
      )}
      <div className={styles.verdicts}>
        {HYBRID_VERDICTS.map((verdict) => {
          const [{ title, about, colour }, { flows, attacks, normals }] = [
            VERDICTS[verdict],
            view.verdicts[verdict],
          ];
          return (
            <button
              key={verdict}
              type="button"
              style={{ borderLeftColor: colour }}
              disabled={flows === 0}
              onClick={() => show(`Hybrid: ${title.toLowerCase()}`, verdict)}
            >
              <span className="eyebrow">{title}</span>
              <span>
                <strong>{formatCount(flows)}</strong>{' '}
                <span className="faint">{formatShare(flows / (tree.nodes[0].flows || 1))} of flows</span>
              </span>
              <span className="soft">{about}</span>
              {tree.checkedOn !== 'nothing' && (
                <span className="faint">
                  {checked}: {plural(attacks, 'attack')}, {formatCount(normals)} normal
                </span>
              )}
            </button>
          );
        })}
      </div>
      <div className={styles.listLayout}>
        <Panel
          title="Known attacks"
          note="By class"
          actions={<ExportRows label="known attacks" columns={knownColumns} rows={known} />}
        >
          {known.length > 0 ? (
            <Table
              label="Known attacks"
              columns={[
                {
                  ...knownColumns[0],
                  cell: (label) => (
                    <button
                      type="button"
                      className="link"
                      onClick={() => show(`Tree: ${tree.classes[label]}`, 'known', label)}
                    >
                      {tree.classes[label]}
                    </button>
                  ),
                },
                knownColumns[1],
              ]}
              rows={known}
            />
          ) : (
            <Empty icon={CircleCheck} title="None in this case" />
          )}
        </Panel>
        <BriefTable
          title="Strangest novel flows"
          note="One of each conversation"
          rows={view.strangest}
          columns={[
            ...(tree.checkedOn === 'nothing'
              ? []
              : [
                  { title: 'Known to be', width: 120, value: ({ truth }: { truth?: string }) => truth ?? '' },
                ]),
            {
              title: 'Surprise',
              width: 76,
              numeric: true,
              value: ({ bits }) => bits,
              cell: ({ bits }) => formatBits(bits),
            },
          ]}
          actions={!view.abstains && <BudgetSlider />}
          empty={
            view.abstains ? (
              <Empty icon={CircleSlash} title="The tree judges alone">
                There is no anomaly model: {view.abstains}.
              </Empty>
            ) : (
              <Empty icon={CircleCheck} title="Nothing novel">
                Every flow that the tree passes is like the normal flows in training.
              </Empty>
            )
          }
        />
      </div>
    </>
  );
}

export function HybridTab({ study, tree }: { study: Study; tree: TreeView }): ReactElement {
  const budget = useChoices((state) => state.budget);
  const query = useEngine(
    () => api.hybridVerdicts(study, budget).then((view) => ({ view, study, tree })),
    [study, tree, budget],
  );
  return <Loaded query={query}>{(data) => <Verdicts {...data} />}</Loaded>;
}
