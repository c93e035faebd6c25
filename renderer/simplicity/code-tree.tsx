import clsx from 'clsx';
import { linkVertical } from 'd3';
import type { ReactElement } from 'react';
import { formatCompact } from '@shared/base/units';
import { isOnPath, nodesBelow, rankCost } from '@shared/methods/simplicity-codes';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import styles from './simplicity.module.css';

export interface TreeNode {
  /** Its place in the tree: 1 is the root, and `2n` and `2n + 1` hang from `n`. */
  node: number;
  label: string;
  tip: string;
  /** No value can lie here. */
  isVoid?: boolean;
}

interface CodeTreeProps extends Size {
  nodes: TreeNode[];
  target: number;
  /** Of the whole tree; Infinity for intervals. */
  size: number;
  onPick: (node: number) => void;
}

const AXIS_WIDTH = 26;
/** Beside a folded node, for the number of those below it. */
const FOLD_WIDTH = 30;
const DIGIT_WIDTH = 14;
const NODE_HEIGHT = 17;
const [LOWEST_ROW, TALLEST_ROW] = [22, 44];
const CHARACTER_WIDTH = 5.7;

function shortened(label: string, width: number): string {
  const room = Math.floor(width / CHARACTER_WIDTH);
  return label.length <= room ? label : `${label.slice(0, room / 2 - 1)}…${label.slice(-room / 2)}`;
}

/** Each level is one bit. A 0 goes left and a 1 right, so the lit path spells the code. */
export function CodeTree({ nodes, target, size, onPick, ...box }: CodeTreeProps): ReactElement {
  const shown = new Set(nodes.map(({ node }) => node));
  const depth = rankCost(Math.max(...shown));
  const row = Math.max(
    LOWEST_ROW,
    Math.min(TALLEST_ROW, (box.height - NODE_HEIGHT - 14) / Math.max(1, depth)),
  );
  const height = Math.max(box.height, depth * row + NODE_HEIGHT + 14);
  const room = box.width - AXIS_WIDTH - 2 * FOLD_WIDTH - 4;
  const nodeWidth = Math.min(190, room / 2 - 8);
  const middle = AXIS_WIDTH + FOLD_WIDTH + room / 2;
  const spread = nodeWidth / 2 + 8;
  const levelY = (level: number): number => 7 + NODE_HEIGHT / 2 + level * row;
  const xOf = (node: number): number => middle + (node === 1 ? 0 : node % 2 ? spread : -spread);
  const edgeTo = (node: number): string | undefined =>
    linkVertical()({
      source: [xOf(node >> 1), levelY(rankCost(node) - 1) + NODE_HEIGHT / 2],
      target: [xOf(node), levelY(rankCost(node)) - NODE_HEIGHT / 2],
    }) ?? undefined;
  // Part of an address cannot be recognised, and so not pseudonymised.
  const hasCutLabel = nodes.some(({ label }) => shortened(label, nodeWidth - DIGIT_WIDTH - 2) !== label);
  const litLast = nodes.toSorted(
    (a, b) => Number(isOnPath(a.node, target)) - Number(isOnPath(b.node, target)),
  );

  return (
    <div
      className={styles.treeScroll}
      ref={(element) => element?.scrollTo(0, levelY(rankCost(target)) + 2 * row - box.height)}
    >
      <svg
        width={box.width}
        height={height}
        className={styles.codeTree}
        role="group"
        aria-label="Code tree"
        data-reveals-addresses={hasCutLabel || undefined}
      >
        <g fill="var(--text-faint)" fontSize={10} aria-hidden>
          {Array.from({ length: depth + 1 }, (_, level) => (
            <text key={level} x={12} y={levelY(level)} dy="0.35em">
              {level === 0 ? '0 bits' : level}
            </text>
          ))}
        </g>
        {litLast.map(
          ({ node }) =>
            node > 1 && (
              <path
                key={node}
                d={edgeTo(node)}
                className={clsx(styles.edge, isOnPath(node, target) && styles.lit)}
              />
            ),
        )}
        {nodes.map(({ node, label, tip, isVoid }) => {
          const [x, y] = [xOf(node), levelY(rankCost(node))];
          const folded =
            shown.has(2 * node) || isVoid ? 0 : size === Infinity ? Infinity : nodesBelow(node, size);
          const side = Math.sign(x - middle);
          const digit = node > 1 ? DIGIT_WIDTH : 0;
          return (
            <g
              key={node}
              transform={`translate(${x},${y})`}
              className={clsx(
                styles.node,
                isOnPath(node, target) && styles.lit,
                node === target && styles.target,
              )}
              opacity={isVoid ? 0.5 : 1}
              role="button"
              tabIndex={0}
              aria-label={tip}
              aria-current={node === target}
              onClick={() => onPick(node)}
              onKeyDown={({ key }) => (key === 'Enter' || key === ' ') && onPick(node)}
              onPointerMove={(event) => showTip(event, tip)}
              onPointerLeave={hideTip}
            >
              <rect x={-nodeWidth / 2} y={-NODE_HEIGHT / 2} width={nodeWidth} height={NODE_HEIGHT} rx={4} />
              {node > 1 && (
                <text className={styles.digit} x={5 - nodeWidth / 2} dy="0.35em">
                  {node % 2}
                </text>
              )}
              <text x={digit / 2} dy="0.35em" textAnchor="middle">
                {shortened(label, nodeWidth - digit - 2)}
              </text>
              {folded > 0 && (
                <text
                  className={styles.folded}
                  x={side * (nodeWidth / 2 + 3)}
                  dy="0.35em"
                  textAnchor={side < 0 ? 'end' : 'start'}
                >
                  {folded === Infinity ? '…' : `+${formatCompact(folded)}`}
                </text>
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
