import { interpolateLab, max } from 'd3';
import { memo, useEffect, useEffectEvent, useMemo, type PointerEvent, type ReactElement } from 'react';
import type { Circle, ClusterLayout } from '@shared/api/clusters';
import { formatBits, formatCompact, formatCount, plural } from '@shared/base/units';
import { bubbleRadius } from '@shared/methods/clusters';
import { setFocus } from '../stores/selection';
import { usePalette } from '../stores/theme';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import { useZoom } from '../widgets/use-zoom';
import { ZoomButtons } from '../widgets/zoom-buttons';
import styles from './clusters.module.css';
import { SERIES, titleOf, type ShownCluster } from './standing';

const MARGIN = 22;
const LEGEND_HEIGHT = 44;
const LEGEND_RADIUS = 18;
/** Pixels per unit of the layout, so that a few clusters are not blown up to fill the panel. */
const MOST_ENLARGED = 7;
const LETTER_WIDTH = 6;
const LINE_HEIGHT = 13;

type Shade = (bits: number) => string;

function tipOf(cluster: ShownCluster): ReactElement {
  const { description, bits, known, odd, matching, flows, flagged } = cluster;
  const facts = [
    formatBits(bits),
    known ? 'known' : odd && 'counts as evidence',
    matching < flows && `${formatCount(matching)} match the filter`,
    flagged > 0 && `${formatCount(flagged)} flagged`,
  ];
  return (
    <>
      <b>{titleOf(cluster)}</b>
      <p>{description}</p>
      <p className="faint">{facts.filter(Boolean).join(' · ')}</p>
    </>
  );
}

/** Stays as it is while the picture is panned and zoomed. */
const Bubbles = memo(function Bubbles({
  layout,
  clusters,
  shade,
}: {
  layout: ClusterLayout;
  clusters: ShownCluster[];
  shade: Shade;
}): ReactElement {
  return (
    <>
      {layout.islands.map(({ label, x, y, r }) => (
        <circle key={label} cx={x} cy={y} r={r} fill="var(--line)" fillOpacity={0.55} />
      ))}
      {layout.bubbles.map(({ id, x, y, r }) => {
        const cluster = clusters[id - 1];
        const { key, bits, matching, flows, known, odd } = cluster;
        const fill = known ? 'var(--surface)' : shade(bits);
        const stroke = known ? 'var(--good)' : odd ? 'var(--text)' : 'none';
        return (
          <g
            key={key}
            className={styles.bubble}
            data-cluster={key}
            onClick={() => setFocus(key)}
            onPointerMove={(event: PointerEvent) => showTip(event, tipOf(cluster))}
            onPointerLeave={hideTip}
          >
            {matching < flows && <circle cx={x} cy={y} r={r} fill={shade(bits)} fillOpacity={0.16} />}
            {matching > 0 && (
              <circle
                cx={x}
                cy={y}
                r={bubbleRadius(matching)}
                {...{ fill, stroke }}
                vectorEffect="non-scaling-stroke"
              />
            )}
          </g>
        );
      })}
    </>
  );
});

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

function OverviewLegend({
  shade,
  mostBits,
  unit,
  y,
}: {
  shade: Shade;
  mostBits: number;
  unit: number;
  y: number;
}): ReactElement {
  const steps = [...Array(10).keys()];
  const sizes = [10, 1000].filter((flows) => bubbleRadius(flows) * unit < LEGEND_RADIUS);
  return (
    <g transform={`translate(12,${y})`} fontSize={10.5} fill="var(--text-soft)">
      <text y={15}>Surprise</text>
      {steps.map((step) => (
        <rect key={step} x={step * 9} y={20} width={9.5} height={6} fill={shade((mostBits * step) / 9)} />
      ))}
      <text y={38}>0</text>
      <text x={90} y={38} textAnchor="end">
        {formatBits(mostBits)}
      </text>
      <circle cx={112} cy={14} r={4.5} fill={shade(mostBits)} stroke="var(--text)" />
      <text x={121} y={18}>
        Evidence
      </text>
      <circle cx={112} cy={31} r={4.5} fill="none" stroke="var(--good)" />
      <text x={121} y={35}>
        Known
      </text>
      {sizes.map((flows, at) => {
        const [x, r] = [195 + 86 * at, bubbleRadius(flows) * unit];
        return (
          <g key={flows}>
            <circle cx={x} cy={23} r={r} fill="none" stroke="var(--text-faint)" />
            <text x={x + r + 4} y={27}>
              {at === 0 ? plural(flows, 'flow') : formatCompact(flows)}
            </text>
          </g>
        );
      })}
    </g>
  );
}

interface OverviewProps {
  layout: ClusterLayout;
  clusters: ShownCluster[];
  /** The selected cluster, and the one that it is compared with. */
  chosen: ShownCluster[];
  size: Size;
}

export function ClusterOverview({ layout, clusters, chosen, size }: OverviewProps): ReactElement {
  const [width, height] = [size.width, Math.max(1, size.height - LEGEND_HEIGHT)];
  const zoom = useZoom({ name: 'clusters', width, height, maxScale: 40 });
  const { transform } = zoom;
  const palette = usePalette();
  const mostBits = Math.ceil(Math.max(8, max(clusters, ({ bits }) => bits) ?? 0));
  const shade = useMemo<Shade>(() => {
    const blend = interpolateLab(palette.color('traffic'), palette.color('flagged'));
    return (bits) => blend((bits / mostBits) ** 4);
  }, [palette, mostBits]);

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

  const labelOf = (text: string, circle: Circle, named: boolean): Label & { named: boolean; r: number } => {
    const { x, y, r } = onScreen(circle);
    return { text: text.length > 28 ? `${text.slice(0, 27)}…` : text, x, y: y - r - 2, r, named };
  };
  const labels = uncrowded(
    [
      ...layout.bubbles.flatMap((bubble) =>
        clusters[bubble.id - 1].name ? labelOf(titleOf(clusters[bubble.id - 1]), bubble, true) : [],
      ),
      ...layout.islands
        .map((island) => labelOf(island.label, island, false))
        .filter(({ r }) => r >= 13)
        .sort((a, b) => b.r - a.r),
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
      >
        <svg width={width} height={height}>
          <g ref={zoom.attach} className={styles.canvas}>
            <rect width={width} height={height} fill="var(--surface)" />
            <g transform={placed.toString()}>
              <Bubbles {...{ layout, clusters, shade }} />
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
          </g>
        </svg>
        <path d={`M0,${height + 0.5}H${width}`} stroke="var(--line)" />
        <OverviewLegend {...{ shade, mostBits }} unit={placed.k} y={height} />
      </svg>
      <div className={styles.zoom} data-not-in-figure>
        <ZoomButtons zoom={zoom} />
      </div>
    </>
  );
}
