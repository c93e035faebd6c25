import type { ReactElement } from 'react';
import type { Branch, SimplicityOverview, WorkedEvent } from '@shared/api/simplicity';
import { formatBits, formatCount } from '@shared/base/units';
import type { MeasureTerm, Term } from '@shared/methods/simplicity';
import {
  intervalOfNode,
  nodeOfInterval,
  nodesAround,
  rankCode,
  rankCost,
} from '@shared/methods/simplicity-codes';
import { Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { CodeTree, type TreeNode } from './code-tree';
import styles from './simplicity.module.css';
import { formatInterval, generationStory, stepsFromMean, usesOf } from './wording';

interface GenerationProps {
  worked: WorkedEvent;
  term: Term;
  overview: SimplicityOverview;
  onPick: (branch: Branch) => void;
}

function intervalNodes(term: MeasureTerm, target: number): TreeNode[] {
  const unit = term.dimension === 'length' ? 'B' : 'edits';
  const isPossible = (node: number): boolean => formatInterval(term, intervalOfNode(node)) !== null;
  const nodes = nodesAround(target, 2 ** 31 - 1).filter((node) => node === 1 || isPossible(node >> 1));
  return nodes.map((node) => {
    const interval = intervalOfNode(node);
    const range = formatInterval(term, interval);
    const label = range === null ? 'below zero' : `${range} ${unit}`;
    return {
      node,
      label,
      isVoid: range === null,
      tip: `${label}: ${stepsFromMean(interval)}, ${formatBits(rankCost(node))}`,
    };
  });
}

/** Cw: where the value lies in the code tree of its dimension. */
export function Generation({ worked, term, overview, onPick }: GenerationProps): ReactElement {
  const { context, label: contextLabel } = worked.context;
  const target = term.type === 'field' ? term.rank : nodeOfInterval(term.interval);
  const nodes =
    term.type === 'measure'
      ? intervalNodes(term, target)
      : (worked.nearby[term.dimension] ?? []).map(({ rank, label, weight, cost }) => ({
          node: rank,
          label,
          tip: `${label}: rank ${formatCount(rank)}, ${usesOf(weight, overview)}, ${formatBits(cost)}`,
        }));
  const code = rankCode(target);
  const surcharge = term.generation - code.length;
  return (
    <Panel
      title="To generate it"
      note={term.type === 'field' ? 'code tree of ranks' : 'tree of σ intervals'}
      figure
    >
      <div className={styles.story}>
        {term.dimension === 'info' && (
          <p data-reveals-payload>
            Counted in letters to change until the summary reads as usual: <code>“{worked.template}”</code>.
          </p>
        )}
        <p>{generationStory(term, contextLabel, overview)}</p>
      </div>
      <Sized>
        {(box) => (
          <CodeTree
            {...box}
            {...{ nodes, target }}
            size={term.type === 'field' ? term.ranks : Infinity}
            onPick={(node) => onPick({ context, dimension: term.dimension, node })}
          />
        )}
      </Sized>
      <p className={styles.total}>
        <span className="ellipsis">
          Code <code aria-label="Code">{code || 'empty'}</code>
          {surcharge > 0 && <small> +{surcharge} for being new</small>}
        </span>
        <output aria-label="Cost to generate">{formatBits(term.generation)}</output>
      </p>
    </Panel>
  );
}
