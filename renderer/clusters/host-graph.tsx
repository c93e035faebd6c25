import { max } from 'd3';
import { useState, type ReactElement } from 'react';
import type { HostGraph, HostNode } from '@shared/api/clusters';
import { plural } from '@shared/base/units';
import { showView } from '../stores/selection';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Sized } from '../widgets/sized';
import styles from './clusters.module.css';

const ROW = 21;
const HEAD = 20;
const LABEL_WIDTH = 116;
const LABEL_LETTERS = 17;

const nameOf = ({ address, hosts }: HostNode): string => address || plural(hosts, 'other host');

function Node({
  node,
  x,
  y,
  side,
  onPoint,
}: {
  node: HostNode;
  x: number;
  y: number;
  side: -1 | 1;
  onPoint: (node?: HostNode) => void;
}): ReactElement {
  const { address, flows, inside } = node;
  const name = nameOf(node);
  const open = (): void => void (address && showView('hosts', address));
  const link = {
    role: 'link',
    tabIndex: 0,
    className: styles.host,
    'aria-label': `${name}, ${plural(flows, 'flow')}`,
  };
  return (
    <g
      transform={`translate(${x},${y})`}
      {...(address && link)}
      onClick={open}
      onKeyDown={({ key }) => key === 'Enter' && open()}
      onPointerMove={(event) => (onPoint(node), showTip(event, `${name}: ${plural(flows, 'flow')}`))}
      onPointerLeave={() => (onPoint(), hideTip())}
    >
      {address ? (
        <circle
          r={4}
          fill={inside ? 'var(--text-soft)' : 'var(--surface)'}
          stroke="var(--text-soft)"
          strokeWidth={1.5}
        />
      ) : (
        <rect x={-2} y={-7} width={4} height={14} rx={2} fill="var(--text-faint)" />
      )}
      {/* A long address is squeezed, not cut, so that a report can still recognise and pseudonymise it. */}
      <text
        x={side * 9}
        dy="0.35em"
        textAnchor={side < 0 ? 'end' : 'start'}
        fill={address ? 'var(--text)' : 'var(--text-faint)'}
        {...(name.length > LABEL_LETTERS && {
          textLength: LABEL_WIDTH - 10,
          lengthAdjust: 'spacingAndGlyphs',
        })}
      >
        {name}
      </text>
    </g>
  );
}

/** Sources on the left, destinations on the right, and lines as thick as the flows between them. */
export function HostGraphChart({
  graph: { sources, destinations, links },
  colour,
}: {
  graph: HostGraph;
  colour: string;
}): ReactElement {
  const [pointed, setPointed] = useState<HostNode>();
  const rows = Math.max(sources.length, destinations.length);
  const height = HEAD + rows * ROW;
  const yOf = (nodes: HostNode[], at: number): number => HEAD + (at + 0.5 + (rows - nodes.length) / 2) * ROW;
  const busiest = max(links, ({ flows }) => flows) ?? 1;
  const total = (nodes: HostNode[]): number => nodes.reduce((sum, { hosts }) => sum + hosts, 0);
  return (
    <Sized height={height}>
      {({ width }) => {
        const [left, right] = [LABEL_WIDTH, width - LABEL_WIDTH];
        return (
          <svg {...{ width, height }} role="group" aria-label="Host graph" fontSize={11}>
            <g fill="var(--text-faint)">
              <text x={left + 4} y={11} textAnchor="end">
                {plural(total(sources), 'source')}
              </text>
              <text x={right - 4} y={11}>
                {plural(total(destinations), 'destination')}
              </text>
            </g>
            {links.map(({ source, destination, flows }) => {
              const [from, to] = [yOf(sources, source), yOf(destinations, destination)];
              const ends = [sources[source], destinations[destination]];
              return (
                <path
                  key={`${source} ${destination}`}
                  d={`M${left},${from}C${width / 2},${from} ${width / 2},${to} ${right},${to}`}
                  fill="none"
                  stroke={colour}
                  strokeWidth={1 + 5 * (flows / busiest)}
                  strokeOpacity={!pointed ? 0.5 : ends.includes(pointed) ? 0.9 : 0.08}
                  onPointerMove={(event) =>
                    showTip(event, `${ends.map(nameOf).join(' to ')}: ${plural(flows, 'flow')}`)
                  }
                  onPointerLeave={hideTip}
                />
              );
            })}
            {sources.map((node, at) => (
              <Node key={at} node={node} x={left} y={yOf(sources, at)} side={-1} onPoint={setPointed} />
            ))}
            {destinations.map((node, at) => (
              <Node key={at} node={node} x={right} y={yOf(destinations, at)} side={1} onPoint={setPointed} />
            ))}
          </svg>
        );
      }}
    </Sized>
  );
}
