import clsx from 'clsx';
import { hierarchy, linkHorizontal, tree as tidyTree, type HierarchyPointNode } from 'd3';
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { formatBits, formatCompact, plural } from '@shared/base/units';
import { fieldName } from '@shared/filter/write';
import { formatRate } from '@shared/methods/evaluation';
import type { NodeView, TreeView } from '@shared/methods/learning';
import { hideTip, showTip } from '../widgets/chart-tip';
import styles from './learn.module.css';

interface TreeDiagramProps {
  tree: TreeView;
  /** The forks whose branches are drawn. */
  open: Set<number>;
  /** From the root to the selected node. */
  trail: number[];
  /** Shrinks the drawing until all of it shows. */
  fits: boolean;
  onSelect: (node: number) => void;
  onToggle: (node: number) => void;
}

const [WIDTH, HEIGHT] = [148, 36];
const [COLUMN, ROW] = [WIDTH + 42, HEIGHT + 8];
const MARGIN = 14;

const cut = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

function NodeTip({
  node: { fork, flows, attackShare, label },
  classes,
}: {
  node: NodeView;
  classes: string[];
}): ReactElement {
  return (
    <>
      <b>{fork?.question ?? classes[label]}</b>
      {fork?.about && <div>{fork.about}</div>}
      <div className="soft">
        {plural(flows, 'flow')} · {formatRate(attackShare)} attacks in training
        {fork && ` · gains ${formatBits(fork.gain)}`}
      </div>
    </>
  );
}

function NodeBox({
  node: { fork, flows, label, attackShare },
  classes,
}: {
  node: NodeView;
  classes: string[];
}): ReactElement {
  const count = formatCompact(flows);
  const asked = fork?.question.replace(`${fieldName(fork.feature)} `, '');
  return (
    <>
      <rect
        className={styles.box}
        width={WIDTH}
        height={HEIGHT}
        rx={6}
        data-kind={fork ? 'fork' : label > 0 ? 'attack' : 'normal'}
      />
      <text
        x={8}
        y={14}
        fontWeight={600}
        fill={!fork && label > 0 ? 'var(--flagged)' : 'var(--text)'}
        fontSize={fork && fork.feature.length > 21 ? 9.5 : 11}
      >
        {fork ? cut(fork.feature, 27) : cut(classes[label], 21)}
      </text>
      <text x={8} y={27} fill="var(--text-soft)">
        {asked ? cut(asked, 20 - count.length) : plural(flows, 'flow')}
      </text>
      {fork && (
        <text x={WIDTH - 11} y={27} textAnchor="end" fill="var(--text-faint)" fontSize={10}>
          {count}
        </text>
      )}
      <rect x={8} y={31} width={WIDTH - 16} height={2} fill="var(--traffic)" />
      <rect x={8} y={31} width={(WIDTH - 16) * attackShare} height={2} fill="var(--flagged)" />
    </>
  );
}

/** Grows to the right. Arrow keys walk it: right into a fork, left back, up and down between its two answers. */
export function TreeDiagram({
  tree: { nodes, classes },
  open,
  trail,
  fits,
  onSelect,
  onToggle,
}: TreeDiagramProps): ReactElement {
  const selectedBox = useRef<SVGGElement>(null);
  const selected = trail[trail.length - 1];
  useEffect(
    () => void selectedBox.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [selected, fits],
  );

  const branchesOf = (place: number): number[] => {
    const { fork } = nodes[place];
    return fork && open.has(place) ? [fork.yes, fork.no] : [];
  };
  const placed = tidyTree<number>()
    .nodeSize([ROW, COLUMN])
    .separation(() => 1)(hierarchy(0, branchesOf))
    .descendants();
  const top = Math.min(...placed.map(({ x }) => x));
  const cornerOf = ({ x, y }: HierarchyPointNode<number>): [number, number] => [y + MARGIN, x - top + MARGIN];
  const corners = placed.map(cornerOf);

  const width = Math.max(...corners.map(([x]) => x)) + WIDTH + MARGIN;
  const height = Math.max(...corners.map(([, y]) => y)) + HEIGHT + MARGIN;

  function onKeyDown(event: KeyboardEvent): void {
    const parent = trail.at(-2);
    const above = parent === undefined ? undefined : nodes[parent].fork;
    const moves: Record<string, number | undefined> = {
      ArrowRight: nodes[selected].fork?.yes,
      ArrowLeft: parent,
      ArrowUp: above?.yes,
      ArrowDown: above?.no,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    onSelect(moves[event.key] ?? selected);
  }

  return (
    <div
      className={`grow scroll ${styles.diagram}`}
      role="tree"
      aria-label="Decision tree"
      aria-activedescendant={`node-${selected}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <svg
        width={width}
        height={height}
        viewBox={`0 0 ${width} ${height}`}
        className={clsx(fits && styles.fitted)}
        fontSize={11}
        role="none"
      >
        {placed.map((point) => {
          if (!point.parent) return null;
          const [[fromX, fromY], [x, y]] = [cornerOf(point.parent), cornerOf(point)];
          const isYes = nodes[point.parent.data].fork?.yes === point.data;
          const colour = trail.includes(point.data) ? 'var(--accent)' : 'var(--line-strong)';
          const path = linkHorizontal()({
            source: [fromX + WIDTH, fromY + HEIGHT / 2],
            target: [x, y + HEIGHT / 2],
          });
          return (
            <g key={point.data} aria-hidden>
              <path
                d={path ?? ''}
                fill="none"
                stroke={colour}
                strokeWidth={1 + 4 * Math.sqrt(nodes[point.data].flows / (nodes[0].flows || 1))}
              />
              <text
                x={x - 4}
                y={y + HEIGHT / 2 + (isYes ? -6 : 13)}
                textAnchor="end"
                fontSize={10}
                fill="var(--text-faint)"
              >
                {isYes ? 'yes' : 'no'}
              </text>
            </g>
          );
        })}
        {placed.map(({ data: place, depth }, at) => {
          const node = nodes[place];
          return (
            <g
              key={place}
              id={`node-${place}`}
              ref={place === selected ? selectedBox : undefined}
              role="treeitem"
              aria-level={depth + 1}
              aria-label={`${node.fork?.question ?? classes[node.label]}, ${plural(node.flows, 'flow')}`}
              aria-selected={place === selected}
              aria-expanded={node.fork && open.has(place)}
              className={clsx(styles.node, trail.includes(place) && styles.onTrail)}
              transform={`translate(${corners[at].join()})`}
              onClick={() => onSelect(place)}
              onPointerMove={(event) => showTip(event, <NodeTip node={node} classes={classes} />)}
              onPointerLeave={hideTip}
            >
              <NodeBox node={node} classes={classes} />
              {node.fork && (
                <g
                  transform={`translate(${WIDTH},${HEIGHT / 2})`}
                  onClick={() => onToggle(place)}
                  aria-hidden
                >
                  <circle r={7} fill="var(--surface)" stroke="var(--line-strong)" />
                  <path
                    d={open.has(place) ? 'M-3,0H3' : 'M-3,0H3M0,-3V3'}
                    stroke="var(--text-soft)"
                    strokeWidth={1.5}
                  />
                </g>
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
