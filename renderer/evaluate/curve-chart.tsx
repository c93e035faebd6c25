import { curveStepBefore, curveLinear, least, line, pointer, scaleLinear, scaleLog } from 'd3';
import { CircleSlash } from 'lucide-react';
import type { PointerEvent, ReactElement } from 'react';
import { formatNumber, formatShare } from '@shared/base/units';
import { BottomAxis, LeftAxis } from '@shared/charts/axis';
import { numberTicks } from '@shared/charts/ticks';
import {
  formatArea,
  formatRate,
  type CurvePoint,
  type Evaluation,
  type Figures,
} from '@shared/methods/evaluation';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Sized, type Size } from '../widgets/sized';
import { Empty } from '../widgets/states';

type Scorer = Evaluation['scorers'][number];
type Rates = Omit<CurvePoint, 'threshold'>;

interface CurveChartProps {
  kind: 'roc' | 'precision';
  /** For the false-alarm rate, whose useful range lies close to 0. */
  isLog?: boolean;
  evaluation: Evaluation;
  scorer: Scorer;
  figures: Figures;
  onSelect: (id: string) => void;
}

const MARGIN = { top: 26, right: 14, bottom: 38, left: 56 };
const STROKES = {
  selected: { stroke: 'var(--accent)', strokeWidth: 2.25 },
  baseline: { stroke: 'var(--text-soft)', strokeWidth: 1.25, strokeDasharray: '5 3' },
  other: { stroke: 'var(--traffic)', strokeWidth: 1 },
  chance: { stroke: 'var(--text-faint)', strokeWidth: 1, strokeDasharray: '1 3' },
};
const KEY: [keyof typeof STROKES, string, number][] = [
  ['selected', 'Selected', 0],
  ['other', 'Others', 74],
  ['baseline', 'Trivial baseline', 138],
  ['chance', 'Chance', 244],
];

function PointTip({ scorer: { title }, point }: { scorer: Scorer; point: CurvePoint }): ReactElement {
  return (
    <>
      <b>{title}</b>{' '}
      {Number.isFinite(point.threshold)
        ? `at ${formatNumber(point.threshold)} or more`
        : 'with every flow flagged'}
      <div className="soft">
        Recall {formatRate(point.recall)} · precision {formatRate(point.precision)} · false alarms{' '}
        {formatRate(point.falseAlarmRate)}
      </div>
    </>
  );
}

function Plot({
  kind,
  isLog,
  evaluation,
  scorer,
  figures,
  onSelect,
  ...size
}: CurveChartProps & Size): ReactElement {
  const { attacks, normals, scorers } = evaluation;
  const [width, height] = [size.width - MARGIN.left - MARGIN.right, size.height - MARGIN.top - MARGIN.bottom];
  const isRoc = kind === 'roc';
  const lowest = 10 ** -Math.min(4, Math.max(1, Math.ceil(Math.log10(normals))));
  const x = isLog ? scaleLog([lowest, 1], [0, width]).clamp(true) : scaleLinear([0, 1], [0, width]);
  const y = scaleLinear([0, 1], [height, 0]);
  const xOf = ({ falseAlarmRate, recall }: Rates): number => x(isRoc ? falseAlarmRate : recall);
  const yOf = ({ recall, precision }: Rates): number => y(isRoc ? recall : precision);
  // Precision does not change in a straight line between two thresholds, so it is drawn as the steps that its average counts.
  const draw = line(xOf, yOf).curve(isRoc ? curveLinear : curveStepBefore);
  const pathOf = (points: Rates[]): string => {
    const all = [{ falseAlarmRate: 0, recall: 0, precision: points[0].precision }, ...points];
    return (
      draw(isLog ? all.flatMap((point, at) => (at > 0 ? between(all[at - 1], point) : point)) : all) ?? ''
    );
  };
  const strokeOf = (each: Scorer): keyof typeof STROKES =>
    each === scorer ? 'selected' : each.kind === 'baseline' ? 'baseline' : 'other';

  function nearest(
    event: Pick<PointerEvent, 'currentTarget' | 'nativeEvent'>,
  ): { scorer: Scorer; point: CurvePoint } | undefined {
    const [px, py] = pointer(event.nativeEvent, event.currentTarget);
    const all = [scorer, ...scorers].flatMap((each) =>
      (each.curve?.points ?? []).map((point) => ({ scorer: each, point })),
    );
    return least(all, ({ point }) => Math.hypot(xOf(point) - px, yOf(point) - py));
  }

  const area = scorer.curve ? formatArea(isRoc ? scorer.curve.auc : scorer.curve.averagePrecision) : '';
  return (
    <svg
      {...size}
      role="img"
      aria-label={`${isRoc ? 'ROC curve' : 'Precision-recall curve'} of ${scorer.title}, area ${area}`}
    >
      <g
        transform={`translate(${Math.max(12, size.width - 316)},12)`}
        fontSize={10.5}
        fill="var(--text-soft)"
      >
        {KEY.map(([stroke, label, at]) => (
          <g key={stroke} transform={`translate(${at},0)`}>
            <path d="M0,0H14" {...STROKES[stroke]} />
            <text x={19} dy="0.35em">
              {label}
            </text>
          </g>
        ))}
      </g>
      <g transform={`translate(${MARGIN.left},${MARGIN.top})`}>
        <LeftAxis
          ticks={numberTicks(y, formatShare, 32)}
          width={width}
          height={height}
          title={isRoc ? 'Attack flows caught' : 'Precision'}
        />
        <BottomAxis
          ticks={numberTicks(x, formatShare)}
          width={width}
          height={height}
          title={isRoc ? 'Normal flows flagged' : 'Attack flows caught'}
        />
        <g fill="none" strokeLinejoin="round">
          <path
            d={pathOf([{ falseAlarmRate: 1, recall: 1, precision: attacks / (attacks + normals) }])}
            {...STROKES.chance}
          />
          {[...scorers.filter((each) => each !== scorer && each.judged > 0), scorer].map(
            (each) =>
              each.curve && <path key={each.id} d={pathOf(each.curve.points)} {...STROKES[strokeOf(each)]} />,
          )}
        </g>
        {!Number.isNaN(yOf(figures)) && (
          <circle
            cx={xOf(figures)}
            cy={yOf(figures)}
            r={4.5}
            fill="var(--flagged)"
            stroke="var(--surface)"
            strokeWidth={1.5}
          />
        )}
        <rect
          width={width}
          height={height}
          fill="transparent"
          cursor="crosshair"
          onPointerMove={(event) => {
            const found = nearest(event);
            if (found) showTip(event, <PointTip {...found} />);
          }}
          onPointerLeave={hideTip}
          onPointerDown={(event) => onSelect(nearest(event)?.scorer.id ?? scorer.id)}
        />
      </g>
    </svg>
  );
}

/** Points along a straight stretch of ROC curve, which bends on a log scale. */
function between(from: Rates, to: Rates): Rates[] {
  const steps = to.falseAlarmRate > 1.5 * from.falseAlarmRate ? 40 : 1;
  return Array.from({ length: steps }, (_, step) => {
    const share = 0.8 ** (steps - 1 - step);
    const mix = (rate: keyof Rates): number => from[rate] + share * (to[rate] - from[rate]);
    return { falseAlarmRate: mix('falseAlarmRate'), recall: mix('recall'), precision: to.precision };
  });
}

export function CurveChart(props: CurveChartProps): ReactElement {
  if (props.scorer.curve) return <Sized>{(size) => <Plot {...props} {...size} />}</Sized>;
  return (
    <Empty
      icon={CircleSlash}
      title={props.evaluation.attacks === 0 ? 'No attacks to catch' : 'No normal flows'}
    >
      A curve needs both attacks and normal flows among those tested.
    </Empty>
  );
}
