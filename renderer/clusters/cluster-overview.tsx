import { polygonContains } from 'd3';
import { Lasso } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useState, type ReactElement } from 'react';
import type { Circle, ClusterLayout } from '@shared/api/clusters';
import { plural } from '@shared/base/units';
import { oneOf, quote } from '@shared/filter/write';
import { addClause } from '../stores/selection';
import { IconButton } from '../widgets/button';
import type { Size } from '../widgets/sized';
import { useZoom } from '../widgets/use-zoom';
import { ZoomButtons } from '../widgets/zoom-buttons';
import { BubbleLegend, Bubbles, LEGEND_HEIGHT } from './bubbles';
import styles from './clusters.module.css';
import { SERIES, titleOf, type ShownCluster } from './standing';
import { useLasso } from './use-lasso';

const MARGIN = 30;
/** Pixels per unit of the layout, so that a few clusters are not blown up to fill the panel. */
const MOST_ENLARGED = 9;
const LETTER_WIDTH = 6;
const LINE_HEIGHT = 13;

interface Label {
  text: string;
  x: number;
  y: number;
}

/** Keeps each label that is in view and clear of the earlier ones. */
function uncrowded<Kind extends Label>(labels: Kind[], { width, height }: Size): Kind[] {
  const kept: Kind[] = [];
  for (const label of labels) {
    const half = (label.text.length * LETTER_WIDTH) / 2;
    const inView = label.x > half && label.x < width - half && label.y > LINE_HEIGHT && label.y < height;
    const collides = ({ x, y, text }: Label): boolean =>
      Math.abs(y - label.y) < LINE_HEIGHT + 4 &&
      Math.abs(x - label.x) < half + (text.length * LETTER_WIDTH) / 2 + 8;
    if (inView && !kept.some(collides)) kept.push(label);
  }
  return kept;
}

interface OverviewProps {
  level: string;
  layout: ClusterLayout;
  clusters: ShownCluster[];
  /** The selected cluster, and the one that it is compared with. */
  chosen: ShownCluster[];
  size: Size;
}

export function ClusterOverview({ level, layout, clusters, chosen, size }: OverviewProps): ReactElement {
  const [width, height] = [size.width, Math.max(1, size.height - LEGEND_HEIGHT)];
  const zoom = useZoom({ name: `clusters of ${level}`, width, height, maxScale: 40 });
  const { transform } = zoom;
  const clusterOf = useMemo(() => new Map(clusters.map((cluster) => [cluster.id, cluster])), [clusters]);

  const fit = Math.max(
    0.01,
    Math.min(MOST_ENLARGED, (width - 2 * MARGIN) / layout.width, (height - 2 * MARGIN) / layout.height),
  );
  const placed = transform.translate(width / 2, height / 2).scale(fit);
  const onScreen = ({ x, y, r }: Circle): Circle => ({
    x: placed.applyX(x),
    y: placed.applyY(y),
    r: r * placed.k,
  });
  const rings = chosen.map(({ id }) => layout.bubbles.find((bubble) => bubble.id === id));

  const reveal = useEffectEvent(() => {
    if (!rings[0]) return;
    const { x, y } = onScreen(rings[0]);
    if (x < 0 || x > width || y < 0 || y > height) zoom.zoomTo(...transform.invert([x, y]), transform.k);
  });
  const selectedKey = chosen.at(0)?.key;
  useEffect(() => reveal(), [selectedKey]);

  const [isArmed, setArmed] = useState(false);
  const { loop, handlers } = useLasso(isArmed, (drawn) => {
    const keys = layout.bubbles
      .filter(({ x, y }) => polygonContains(drawn, placed.apply([x, y])))
      .flatMap(({ id }) => clusterOf.get(id) ?? [])
      .filter(({ matching }) => matching > 0)
      .map(({ key }) => quote(key));
    if (keys.length === 0) return;
    setArmed(false);
    addClause({ text: oneOf('cluster', keys), label: plural(keys.length, 'cluster'), origin: 'lasso' });
  });

  // No text is cut, so that a report can still recognise and pseudonymise it.
  const labelOf = (text: string, circle: Circle, named: boolean): Label & { named: boolean; r: number } => {
    const { x, y, r } = onScreen(circle);
    const half = (text.length * LETTER_WIDTH) / 2 + 1;
    const isInView = x > 0 && x < width;
    return { text, x: isInView ? Math.max(half, Math.min(width - half, x)) : x, y: y - r - 4, r, named };
  };
  const islands = layout.islands
    .map((island) => labelOf(island.label, island, false))
    .sort((a, b) => b.r - a.r);
  const bubbleOf = new Map(layout.bubbles.map((bubble) => [bubble.id, bubble]));
  const labelsOf = (some: ShownCluster[]): typeof islands =>
    some.flatMap((cluster) => {
      const bubble = bubbleOf.get(cluster.id);
      return bubble && cluster.matching > 0 ? labelOf(titleOf(cluster), bubble, true) : [];
    });
  const isGrave = ({ finding, known }: ShownCluster): boolean =>
    !known && !!finding && finding.severity !== 'low';
  const isApart = (cluster: ShownCluster): boolean => !!cluster.isApart;
  const labels = uncrowded(
    [
      ...labelsOf(clusters.filter(({ name }) => name)),
      ...(level === 'hosts'
        ? [...labelsOf(chosen.filter(isApart)), ...islands, ...labelsOf(clusters.filter(isApart))]
        : [
            ...(level === 'behaviours' ? labelsOf(clusters.filter(isGrave).slice(0, 4 * transform.k)) : []),
            ...islands.filter(({ r }) => r >= 13),
          ]),
    ],
    { width, height },
  );

  return (
    <>
      <svg
        {...size}
        role="img"
        aria-label="Overview of the clusters. Arrow keys pan; plus and minus zoom."
        tabIndex={0}
        onKeyDown={zoom.onKeyDown}
        className={isArmed ? styles.armed : undefined}
        {...handlers}
      >
        <svg width={width} height={height}>
          <g ref={zoom.attach} className={styles.canvas}>
            <rect width={width} height={height} fill="var(--surface)" />
            <g transform={placed.toString()}>
              <Bubbles {...{ layout, clusterOf }} />
            </g>
          </g>
          <g pointerEvents="none" fontSize={10.5} textAnchor="middle">
            {rings.map((bubble, at) => {
              const ring = bubble && onScreen(bubble);
              return (
                ring && (
                  <circle
                    key={at}
                    cx={ring.x}
                    cy={ring.y}
                    r={ring.r + 3.5}
                    fill="none"
                    stroke={SERIES[at]}
                    strokeWidth={2.5}
                  />
                )
              );
            })}
            {labels.map(({ text, x, y, named }, at) => (
              <text
                key={at}
                {...{ x, y }}
                className={styles.halo}
                fill={named ? 'var(--text)' : 'var(--text-soft)'}
                fontWeight={named ? 600 : 500}
              >
                {text}
              </text>
            ))}
            {loop && (
              <polygon
                points={loop.join(' ')}
                fill="var(--accent)"
                fillOpacity={0.12}
                stroke="var(--accent)"
                strokeDasharray="4 3"
              />
            )}
          </g>
        </svg>
        <path d={`M0,${height + 0.5}H${width}`} stroke="var(--line)" />
        <BubbleLegend y={height} />
      </svg>
      <div className={styles.zoom} data-not-in-figure>
        <IconButton
          icon={Lasso}
          label="Lasso clusters (or drag with Shift)"
          aria-pressed={isArmed}
          onClick={() => setArmed(!isArmed)}
        />
        <ZoomButtons zoom={zoom} />
      </div>
    </>
  );
}
