import { useState, type ReactElement } from 'react';
import type { Graph, GraphEdge, GraphPart, Talk } from '@shared/api/graph';
import { formatBytes, formatCompact, plural } from '@shared/base/units';
import { GRAVITY } from '@shared/findings/gravity';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import styles from './graph.module.css';
import {
  gravityOf,
  HEADING_HEIGHT,
  heightOf,
  placeColumn,
  placeEdges,
  ROW_HEIGHT,
  type PlacedNode,
} from './layout';

const MARGIN = 6;
const LABEL_SHARE = 0.31;
const MOST_LABEL_WIDTH = 340;

const colourOf = ({ findings }: Talk): string => `var(--${findings.at(0)?.severity ?? 'traffic'})`;

interface Picking {
  picked?: GraphPart;
  onPick: (part: GraphPart) => void;
  /** By double click. */
  onOpen: (part: GraphPart) => void;
}

interface ColumnProps extends Picking {
  column: keyof GraphPart;
  nodes: PlacedNode[];
  width: number;
  /** The keys of the nodes that the highlighted edges reach; undefined with nothing highlighted. */
  reached?: Set<string>;
  onHover: (part: GraphPart | undefined) => void;
}

/** HTML, so that a long name is clipped and not cut: a report must find it whole in order to replace it. */
function Column({
  column,
  nodes,
  width,
  reached,
  picked,
  onPick,
  onOpen,
  onHover,
}: ColumnProps): ReactElement {
  return (
    <div
      className={styles[column]}
      style={{ width }}
      role="group"
      aria-label={column === 'client' ? 'Clients' : 'Parties'}
    >
      {nodes.map(({ node, y, headingY }) => {
        const part = { [column]: node.key };
        return (
          <div key={node.key}>
            {headingY !== undefined && (
              <h3 style={{ top: headingY, height: HEADING_HEIGHT }}>{node.heading}</h3>
            )}
            <button
              type="button"
              style={{ top: y - ROW_HEIGHT / 2, height: ROW_HEIGHT }}
              title={`${node.title} ${node.about}`}
              aria-pressed={picked?.[column] === node.key}
              data-dimmed={(reached && !reached.has(node.key)) || undefined}
              onClick={() => onPick(part)}
              onDoubleClick={() => onOpen(part)}
              onPointerEnter={() => onHover(part)}
              onPointerLeave={() => onHover(undefined)}
            >
              <i data-many={node.members > 1 || undefined} style={{ background: colourOf(node) }} />
              <span
                className="ellipsis"
                style={gravityOf(node) > GRAVITY.low ? { fontWeight: 600 } : undefined}
              >
                {node.title}
              </span>
              <small className="ellipsis faint">{node.about}</small>
              <small className="number faint">{formatCompact(node.flows)}</small>
            </button>
          </div>
        );
      })}
    </div>
  );
}

export function GraphChart({
  graph,
  size,
  ...picking
}: Picking & { graph: Graph; size: Size }): ReactElement {
  const [hovered, setHovered] = useState<GraphPart>();
  const { clients, parties } = graph;
  const height = Math.max(size.height - 2 * MARGIN, heightOf(clients), heightOf(parties));
  const width = Math.min(MOST_LABEL_WIDTH, Math.round(LABEL_SHARE * size.width));
  const [left, right] = [placeColumn(clients, height), placeColumn(parties, height)];
  const span = Math.max(0, size.width - 2 * width);
  const edges = placeEdges(graph, left, right, span);

  const partOf = ({ client, party }: GraphEdge): Required<GraphPart> => ({
    client: clients[client].key,
    party: parties[party].key,
  });
  const focus = hovered ?? picking.picked;
  const isLit = (edge: GraphEdge): boolean => {
    const { client, party } = partOf(edge);
    return (focus?.client ?? client) === client && (focus?.party ?? party) === party;
  };
  const reached = (column: keyof GraphPart): Set<string> | undefined =>
    focus && new Set(graph.edges.filter(isLit).map((edge) => partOf(edge)[column]));
  const opacityOf = (edge: GraphEdge): number =>
    !isLit(edge) ? 0.08 : focus || gravityOf(edge) > GRAVITY.low ? 0.9 : 0.55;

  const handlers = (edge: GraphEdge): object => ({
    onClick: () => picking.onPick(partOf(edge)),
    onDoubleClick: () => picking.onOpen(partOf(edge)),
    onPointerLeave: hideTip,
    onPointerMove: (event: PointerEvent) =>
      showTip(
        event,
        <>
          <b>
            {clients[edge.client].title} → {parties[edge.party].title}
          </b>
          <p>
            {plural(edge.flows, 'flow')} · {formatBytes(edge.bytes)}
          </p>
          {edge.findings.length > 0 && <p style={{ color: colourOf(edge) }}>{edge.findings[0].title}</p>}
        </>,
      ),
  });

  return (
    <div className={styles.scroller} style={{ paddingBlock: MARGIN }}>
      <div className={styles.chart} style={{ height }}>
        <Column
          column="client"
          nodes={left}
          reached={reached('client')}
          onHover={setHovered}
          {...{ width, ...picking }}
        />
        <svg
          width={span}
          height={height}
          role="img"
          aria-label={`${plural(edges.length, 'line')} from clients to parties`}
        >
          <g fill="none">
            {edges.map(({ edge, path, width: strokeWidth }) => (
              <path
                key={`${edge.client} ${edge.party}`}
                d={path}
                stroke={colourOf(edge)}
                strokeWidth={gravityOf(edge) > GRAVITY.low ? Math.max(1.75, strokeWidth) : strokeWidth}
                strokeOpacity={opacityOf(edge)}
                strokeDasharray={edge.failed === edge.flows ? '5 3' : undefined}
                {...handlers(edge)}
              />
            ))}
          </g>
          <g fontSize={10} fontWeight={650} textAnchor="middle">
            {edges.map(
              ({ edge, marker }) =>
                marker &&
                isLit(edge) && (
                  <g
                    key={`${edge.client} ${edge.party}`}
                    data-finding={edge.findings[0].key}
                    {...handlers(edge)}
                  >
                    <rect
                      x={marker.x - 10}
                      y={marker.y - 7.5}
                      width={20}
                      height={15}
                      rx={7.5}
                      fill={gravityOf(edge) > GRAVITY.low ? colourOf(edge) : 'var(--surface)'}
                      stroke={colourOf(edge)}
                    />
                    <text
                      x={marker.x}
                      y={marker.y + 3.5}
                      fill={gravityOf(edge) > GRAVITY.low ? 'var(--surface)' : colourOf(edge)}
                    >
                      {edge.findings[0].rank}
                    </text>
                  </g>
                ),
            )}
          </g>
        </svg>
        <Column
          column="party"
          nodes={right}
          reached={reached('party')}
          onHover={setHovered}
          {...{ width, ...picking }}
        />
      </div>
    </div>
  );
}
