import { range, scaleSymlog } from 'd3';
import type { PointerEvent, ReactElement } from 'react';
import type { CategoryProfile, ClusterProfile, NumberProfile } from '@shared/api/clusters';
import { FORMAT, formatCompact, formatCount, formatShare } from '@shared/base/units';
import { BottomAxis } from '@shared/charts/axis';
import { barsPath } from '@shared/charts/bars';
import type { Tick } from '@shared/charts/ticks';
import { hideTip, showTip } from '../widgets/chart-tip';
import { Legend } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import styles from './clusters.module.css';
import { SERIES } from './standing';

const COLOURS = ['var(--traffic)', ...SERIES];
const PLOT_HEIGHT = 40;
const AXIS_HEIGHT = 18;
const TICK_SPACING = 40;
const ROUND_NUMBERS = [0, ...range(13).map((power) => 10 ** power)];
const ROUND_SECONDS = [0, 0.01, 0.1, 1, 10, 600, 3 * 3600, 24 * 3600];

/** Round values, as far as there is room; the ends if those are too few. */
function ticksOf({ edges, constant, unit }: NumberProfile, width: number): Tick[] {
  const [low, high] = [edges[0], edges[edges.length - 1]];
  const scale = scaleSymlog([low, high], [0, width]).constant(constant);
  const round = (unit === 'seconds' ? ROUND_SECONDS : ROUND_NUMBERS).filter(
    (value) => value >= low && value <= high * 1.001 && (value === 0 || value >= constant),
  );
  const format = unit === 'count' || unit === 'number' ? formatCompact : FORMAT[unit];
  const ticks: Tick[] = [];
  for (const value of round.length > 1 ? round : [low, high]) {
    const at = scale(value);
    // A label at the right edge is set flush with it, and so reaches further left.
    if (Math.min(at, width - TICK_SPACING / 2) - (ticks.at(-1)?.at ?? -Infinity) >= TICK_SPACING)
      ticks.push({ at, label: format(value) });
  }
  return ticks;
}

function Histogram({
  profile,
  names,
  width,
}: {
  profile: NumberProfile;
  names: string[];
  width: number;
}): ReactElement {
  const { name, unit, edges, shares } = profile;
  function onPointerMove(event: PointerEvent): void {
    const part = (event.clientX - event.currentTarget.getBoundingClientRect().left) / width;
    const bin = Math.max(0, Math.min(edges.length - 2, Math.floor(part * (edges.length - 1))));
    showTip(
      event,
      <>
        <b>
          {FORMAT[unit](edges[bin])} to {FORMAT[unit](edges[bin + 1])}
        </b>
        {shares.map((bins, at) => (
          <p key={at}>
            {names[at]}: {formatShare(Math.round(bins[bin] * 1e9) / 1e9)}
          </p>
        ))}
      </>,
    );
  }
  return (
    <svg
      width={width}
      height={PLOT_HEIGHT + AXIS_HEIGHT}
      role="img"
      aria-label={name}
      overflow="visible"
      onPointerMove={onPointerMove}
      onPointerLeave={hideTip}
    >
      {shares.map((bins, at) => (
        <path
          key={at}
          d={barsPath(bins, width, PLOT_HEIGHT, (share) => PLOT_HEIGHT * Math.sqrt(share))}
          fill={COLOURS[at]}
          fillOpacity={at === 0 ? 0.7 : 0.75}
        />
      ))}
      <BottomAxis ticks={ticksOf(profile, width)} width={width} height={PLOT_HEIGHT} />
    </svg>
  );
}

function NumberChart({ profile, names }: { profile: NumberProfile; names: string[] }): ReactElement {
  const [usual, ...own] = profile.medians.map(FORMAT[profile.unit]);
  return (
    <figure>
      <figcaption>
        <div className="soft">{profile.name}</div>
        <div className="row">
          {own.map((median, at) => (
            <b key={at} style={{ color: SERIES[at] }}>
              {median}
            </b>
          ))}
          <span className="faint">all: {usual}</span>
        </div>
      </figcaption>
      <Sized height={PLOT_HEIGHT + AXIS_HEIGHT}>
        {({ width }) => <Histogram {...{ profile, names, width }} />}
      </Sized>
    </figure>
  );
}

function Categories({ categories, names }: { categories: CategoryProfile[]; names: string[] }): ReactElement {
  const order = [...range(1, names.length), 0];
  return (
    <table className={styles.categories}>
      <thead>
        <tr className="faint">
          <th colSpan={2}>Commonest values</th>
          {order.map((at) => (
            <th key={at} className="number" style={at > 0 ? { color: COLOURS[at] } : undefined}>
              {['All', 'This', 'Other'][at]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {categories.flatMap(({ name, values }) =>
          values.map(({ text, shares }, place) => (
            <tr key={`${name} ${place}`}>
              <td className="faint">{place === 0 && name}</td>
              <td>{text}</td>
              {order.map((at) => (
                <td key={at} className={at > 0 ? 'number' : 'number faint'}>
                  {formatShare(shares[at])}
                </td>
              ))}
            </tr>
          )),
        )}
      </tbody>
    </table>
  );
}

/** `titles` name the clusters of the profile. */
export function FeatureCharts({
  profile,
  titles,
  isSampled,
}: {
  profile: ClusterProfile;
  titles: string[];
  isSampled: boolean;
}): ReactElement {
  const names = ['All traffic', ...titles];
  return (
    <>
      <section className="stack">
        <div className="row wrap" style={{ justifyContent: 'space-between' }}>
          <h3 className="eyebrow">What sets it apart</h3>
          <Legend items={Object.fromEntries(names.map((name, at) => [name, COLOURS[at]]))} />
        </div>
        <div className={styles.multiples}>
          {profile.numbers.map((number) => (
            <NumberChart key={number.name} profile={number} names={names} />
          ))}
        </div>
      </section>
      {profile.categories.length > 0 && <Categories categories={profile.categories} names={names} />}
      <small className="faint">
        Figures above the charts are medians. Bars show shares of flows, on a square-root scale.
        {isSampled && ` They rest on samples of up to ${formatCount(profile.sampled)} flows.`}
      </small>
    </>
  );
}
