import { memo, type PointerEvent, type ReactElement } from 'react';
import type { ClusterLayout } from '@shared/api/clusters';
import { formatBits, formatCount } from '@shared/base/units';
import { setFocus } from '../stores/selection';
import { hideTip, showTip } from '../widgets/chart-tip';
import styles from './clusters.module.css';
import { titleOf, type ShownCluster } from './standing';

export const LEGEND_HEIGHT = 28;

const COLOURS = {
  High: 'var(--high)',
  Medium: 'var(--medium)',
  Low: 'var(--low)',
  'No finding': 'var(--traffic)',
};

function tipOf(cluster: ShownCluster): ReactElement {
  const { description, evidence, known, matching, flows, flagged, finding } = cluster;
  const facts = [
    formatBits(evidence),
    known && 'known',
    matching < flows && `${formatCount(matching)} match the filter`,
    flagged > 0 && `${formatCount(flagged)} flagged`,
  ];
  return (
    <>
      <b>{titleOf(cluster)}</b>
      <p>{description}</p>
      {finding && <p>{finding.title}</p>}
      <p className="faint">{facts.filter(Boolean).join(' · ')}</p>
    </>
  );
}

/** Stays as it is while the picture is panned and zoomed. */
export const Bubbles = memo(function Bubbles({
  layout,
  clusterOf,
}: {
  layout: ClusterLayout;
  clusterOf: Map<number, ShownCluster>;
}): ReactElement {
  return (
    <>
      {layout.islands.map(({ label, x, y, r }) => (
        <circle key={label} cx={x} cy={y} r={r} fill="var(--line)" fillOpacity={0.55} />
      ))}
      {layout.bubbles.map(({ id, x, y, r }) => {
        const cluster = clusterOf.get(id);
        if (!cluster) return null;
        const { key, matching, flows, flagged, known, finding, hosts } = cluster;
        const colour = finding ? `var(--${finding.severity})` : 'var(--traffic)';
        // A few flagged flows must not paint a whole cluster.
        const isFilled = 2 * flagged >= flows || hosts === 1;
        return (
          <g
            key={key}
            className={styles.bubble}
            data-cluster={key}
            data-severity={finding?.severity}
            onClick={() => setFocus(key)}
            onPointerMove={(event: PointerEvent) => showTip(event, tipOf(cluster))}
            onPointerLeave={hideTip}
          >
            {matching < flows && <circle cx={x} cy={y} r={r} fill={colour} fillOpacity={0.16} />}
            {matching > 0 && (
              <circle
                cx={x}
                cy={y}
                r={r * (matching / flows) ** 0.25}
                fill={known ? 'var(--surface)' : isFilled ? colour : 'var(--traffic)'}
                stroke={known ? 'var(--good)' : finding ? colour : 'none'}
                strokeWidth={finding ? 2 : 1}
                vectorEffect="non-scaling-stroke"
              />
            )}
          </g>
        );
      })}
    </>
  );
});

export function BubbleLegend({ y }: { y: number }): ReactElement {
  const marks = [
    ...Object.entries(COLOURS).map(([text, fill]) => ({ text, fill, stroke: 'none' })),
    { text: 'In part', fill: 'var(--traffic)', stroke: COLOURS.High },
    { text: 'Known', fill: 'none', stroke: 'var(--good)' },
  ];
  const startOf = (at: number): number =>
    marks.slice(0, at).reduce((x, { text }) => x + 22 + 6.2 * text.length, 0);
  return (
    <g transform={`translate(16,${y + LEGEND_HEIGHT / 2})`} fontSize={10.5} fill="var(--text-soft)">
      {marks.map(({ text, fill, stroke }, at) => (
        <g key={text} transform={`translate(${startOf(at)},0)`}>
          <circle r={4.5} {...{ fill, stroke }} strokeWidth={1.5} />
          <text x={9} dy="0.35em">
            {text}
          </text>
        </g>
      ))}
    </g>
  );
}
