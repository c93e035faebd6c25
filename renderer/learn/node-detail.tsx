import { BookmarkPlus, Route, Rows3 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatCount, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { formatRate } from '@shared/methods/evaluation';
import type { Study, TreeView } from '@shared/methods/learning';
import { Button } from '../widgets/button';
import { Facts } from '../widgets/panel';
import styles from './learn.module.css';
import { SaveLeafDialog } from './save-leaf-dialog';
import { choose, showFlows, showPicked } from './study';

interface NodeDetailProps {
  study: Study;
  tree: TreeView;
  /** From the root to the node. */
  trail: number[];
  onTrace: (flow: number) => void;
}

export function NodeDetail({
  study,
  tree: { nodes, classes, checkedOn },
  trail,
  onTrace,
}: NodeDetailProps): ReactElement {
  const [isSaving, setSaving] = useState(false);
  const place = trail[trail.length - 1];
  const node = nodes[place];
  const { conditions, portable, flows, attacks, normals, label, fork, example } = node;
  const isMarked = study.teacher?.kind === 'verdicts';
  const checked = isMarked ? 'Marked' : checkedOn === 'held-out' ? 'Held out' : 'Labelled';
  const meanings = new Map(
    trail.flatMap((at) => (nodes[at].fork?.about ? [[nodes[at].fork.feature, nodes[at].fork.about]] : [])),
  );
  const canBeRule = label > 0 && conditions.length > 0;
  function show(): void {
    const name = `${fork ? 'Branch' : 'Leaf'} ${place}: ${classes[label]}`;
    if (portable && conditions.length > 0) showFlows(allOf(...conditions));
    else void showPicked(name, { kind: 'node', study, node: place });
  }
  return (
    <>
      <div className="grow scroll padded stack" style={{ gap: 14 }}>
        <ol className={styles.rule} aria-label="Rule">
          {(conditions.length > 0 ? conditions : ['any flow']).map((condition, at) => (
            <li key={condition}>
              <span className="eyebrow">{at === 0 ? 'If' : 'and'}</span>
              <code>{condition}</code>
            </li>
          ))}
          <li>
            <span className="eyebrow">then</span>
            {fork ? (
              <span>
                ask whether <code>{fork.question}</code>
              </span>
            ) : (
              <b className={label > 0 ? styles.attack : undefined}>{classes[label]}</b>
            )}
          </li>
        </ol>
        <Facts
          items={{
            Matches: `${plural(flows, 'flow')} in this case`,
            'In training': `${formatRate(node.attackShare)} attacks${isMarked ? ', by weight' : ''}`,
            [checked]:
              checkedOn !== 'nothing' &&
              `${plural(attacks, 'attack')}, ${formatCount(normals)} ${isMarked ? 'benign' : 'normal'}`,
            'Not marked': isMarked && plural(flows - attacks - normals, 'flow'),
          }}
        />
        {[...meanings].map(([feature, about]) => (
          <p key={feature} className="faint">
            <code>{feature}</code>: {about}
          </p>
        ))}
        {nodes.length === 1 && (
          <p className="soft">
            No question tells the classes apart well enough to be trusted. More examples, or more features,
            may help.
          </p>
        )}
        {canBeRule && !portable && (
          <p className="soft">
            Rules can name only a flow’s own fields, and this leaf asks for more.{' '}
            <button type="button" className="link" onClick={() => choose({ portable: true })}>
              Grow a tree from portable features
            </button>
          </p>
        )}
      </div>
      <footer className={`row wrap ${styles.actions}`}>
        <Button
          look="primary"
          icon={BookmarkPlus}
          disabled={!canBeRule || !portable}
          onClick={() => setSaving(true)}
        >
          Save as rule
        </Button>
        <Button icon={Rows3} disabled={flows === 0} onClick={show}>
          Flows
        </Button>
        {example !== undefined && (
          <Button icon={Route} onClick={() => onTrace(example)}>
            Trace
          </Button>
        )}
      </footer>
      {isSaving && <SaveLeafDialog node={node} title={classes[label]} onClose={() => setSaving(false)} />}
    </>
  );
}
