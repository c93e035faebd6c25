import type { ReactElement, ReactNode } from 'react';
import { formatCompact, formatNumber } from '@shared/base/units';
import { barsPath, logHeights } from '@shared/charts/bars';
import type { Histogram } from '@shared/findings/finding';
import { useCase, useDetector } from '../stores/case';
import { setThreshold } from '../stores/casework';
import { Sized } from './sized';
import styles from './threshold-slider.module.css';

interface ThresholdSliderProps {
  label: string;
  /** Its bins are drawn equally wide, whatever their edges. */
  histogram: Histogram;
  unit: string;
  /** Undefined while it is automatic. */
  value: number | undefined;
  automatic: number;
  /** The live count. */
  count: ReactNode;
  hint?: string;
  height?: number;
  onChange: (value: number | undefined) => void;
}

const STEPS = 200;
const AXIS_HEIGHT = 14;
const FURTHEST_START = 0.8;

/** From 0 to 1 along the bins. */
function positionOf({ edges }: Histogram, value: number): number {
  const bin = edges.findLastIndex((edge) => edge <= value);
  if (bin < 0 || bin === edges.length - 1) return bin < 0 ? 0 : 1;
  return (bin + (value - edges[bin]) / (edges[bin + 1] - edges[bin])) / (edges.length - 1);
}

function valueAt({ edges }: Histogram, position: number): number {
  const exact = position * (edges.length - 1);
  const bin = Math.min(Math.floor(exact), edges.length - 2);
  return edges[bin] + (exact - bin) * (edges[bin + 1] - edges[bin]);
}

/** How many lie at or above a value, taking the bin that it falls into as evenly filled. */
function countAbove(histogram: Histogram, value: number): number {
  const exact = positionOf(histogram, value) * histogram.counts.length;
  return Math.round(
    histogram.counts.reduce((sum, count, bin) => sum + count * Math.max(0, Math.min(1, bin + 1 - exact)), 0),
  );
}

/** Where nothing scores above the automatic value, empty bins give the slider room to both sides of it. */
function withHeadroom(histogram: Histogram, automatic: number): Histogram {
  const { edges, counts } = histogram;
  const wanted =
    Math.ceil((positionOf(histogram, automatic) * counts.length) / FURTHEST_START) - counts.length;
  const [top, width] = [edges[counts.length], (edges[counts.length] - edges[0]) / counts.length];
  const added = Array.from({ length: Math.max(0, wanted) }, (_, bin) => top + (bin + 1) * width);
  return { edges: [...edges, ...added], counts: [...counts, ...added.map(() => 0)] };
}

/** A slider over a histogram of scores, with a mark at the automatic value. */
export function ThresholdSlider({
  label,
  histogram,
  unit,
  value,
  automatic,
  count,
  hint,
  height = 44,
  onChange,
}: ThresholdSliderProps): ReactElement {
  const { counts, edges } = histogram;
  const shown = value ?? automatic;
  const position = positionOf(histogram, shown);
  const plotHeight = height - AXIS_HEIGHT;
  const heightOf = logHeights(counts, plotHeight);
  const above = counts.map((binCount, bin) => (bin + 0.5 >= position * counts.length ? binCount : 0));
  return (
    <div className={styles.slider}>
      <div className={`row ${styles.heading}`}>
        <strong className="ellipsis" style={{ fontWeight: 500 }} title={hint}>
          {label}
        </strong>
        {value !== undefined && (
          <button
            type="button"
            className="link"
            aria-label={`Reset ${label} to automatic`}
            onClick={() => onChange(undefined)}
          >
            Reset
          </button>
        )}
        <output className="grow number soft" style={{ minWidth: 'max-content' }}>
          {count}
        </output>
      </div>
      <div className={styles.track}>
        <Sized height={height}>
          {({ width }) => {
            const [x, automaticX] = [position * width, positionOf(histogram, automatic) * width];
            return (
              <svg width={width} height={height} aria-hidden fontSize={10} fill="var(--text-faint)">
                <path d={barsPath(counts, width, plotHeight, heightOf)} fill="var(--traffic)" />
                <path d={barsPath(above, width, plotHeight, heightOf)} fill="var(--flagged)" />
                <path d={`M0,${plotHeight + 0.5}H${width}`} stroke="var(--line-strong)" />
                <path d={`M${automaticX},0V${plotHeight}`} stroke="var(--text-soft)" strokeDasharray="2 2" />
                <path d={`M${x},0V${plotHeight}`} stroke="var(--accent)" strokeWidth={2} />
                <circle
                  cx={x}
                  cy={plotHeight / 2}
                  r={4.5}
                  fill="var(--surface)"
                  stroke="var(--accent)"
                  strokeWidth={2}
                />
                {x > 90 && <text y={height - 1}>{formatNumber(edges[0])}</text>}
                {x < width - 90 && (
                  <text x={width} y={height - 1} textAnchor="end">
                    {formatNumber(edges[edges.length - 1])}
                  </text>
                )}
                <text
                  x={x < 45 ? 0 : x > width - 45 ? width : x}
                  y={height - 1}
                  textAnchor={x < 45 ? 'start' : x > width - 45 ? 'end' : 'middle'}
                  fill="var(--accent)"
                  fontWeight={600}
                >
                  {`${formatNumber(shown)} ${unit}${value === undefined ? ' (auto)' : ''}`}
                </text>
              </svg>
            );
          }}
        </Sized>
        <input
          type="range"
          aria-label={`${label} threshold`}
          aria-valuetext={`${formatNumber(shown)} ${unit}`}
          min={0}
          max={STEPS}
          value={Math.round(position * STEPS)}
          onChange={({ target }) => onChange(valueAt(histogram, target.valueAsNumber / STEPS))}
        />
      </div>
    </div>
  );
}

/** The case's threshold for one detector. Unless given a count, it tells about how many flows pass. */
export function DetectorSlider({
  id,
  count,
  height,
}: {
  id: string;
  count?: ReactNode;
  height?: number;
}): ReactElement | null {
  const detector = useDetector(id);
  const value = useCase(({ work }) => work.thresholds.detectors[id] as number | undefined);
  if (!detector?.ran) return null;
  const { title, description, unit, automatic } = detector;
  const histogram = withHeadroom(detector.histogram, automatic);
  return (
    <ThresholdSlider
      label={title}
      hint={description}
      {...{ histogram, unit, automatic, value, height }}
      count={count ?? `≈ ${formatCompact(countAbove(histogram, value ?? automatic))} flows`}
      onChange={(next) => setThreshold(id, next)}
    />
  );
}
