import { useMemo, type MouseEvent, type PointerEvent, type ReactElement, type SVGProps } from 'react';
import type { RankedRow, Region } from '@shared/api/map';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import { useZoom } from '../widgets/use-zoom';
import { ZoomButtons } from '../widgets/zoom-buttons';
import { useChoices } from './choices';
import { WORLD, type Country } from './countries';
import { LEGEND_HEIGHT, ShadeLegend } from './legend';
import styles from './map.module.css';
import { shadeScale, useShades } from './shades';
import { TotalsText } from './tips';

const MARGIN = 8;
const FINE_FROM_SCALE = 2.5;
/** A country with traffic and fewer square pixels than this is shown as a dot. */
const LEAST_AREA = 20;
const DOT_RADIUS = 3;

interface WorldMapProps {
  countries: Country[];
  rows: RankedRow[];
  /** The key of the selected country. */
  picked?: string;
  size: Size;
  onPick: (region: Region) => void;
}

export function WorldMap({ countries, rows, picked, size, onPick }: WorldMapProps): ReactElement {
  const [{ width }, height] = [size, Math.max(1, size.height - LEGEND_HEIGHT)];
  const measure = useChoices((now) => now.measure);
  const shades = useShades();
  const ramp = measure === 'failures' ? shades.failed : shades.succeeded;
  const zoom = useZoom({ name: 'world', width, height, maxScale: 24 });
  const placed = useMemo(() => {
    const fit = Math.max(
      0.01,
      Math.min((width - 2 * MARGIN) / WORLD.width, (height - 2 * MARGIN) / WORLD.height),
    );
    return zoom.transform
      .translate(width / 2, height / 2)
      .scale(fit)
      .translate(-WORLD.width / 2, -WORLD.height / 2);
  }, [zoom.transform, width, height]);
  const { byKey, scale } = useMemo(() => {
    const known = rows.filter(({ key }) => key !== '');
    const values = known.filter(({ flows }) => flows > 0).map((row) => row[measure]);
    return { byKey: new Map(known.map((row) => [row.key, row])), scale: shadeScale(values) };
  }, [rows, measure]);
  const dotted = useMemo(() => {
    const isSmall = ({ area }: Country): boolean => area * placed.k ** 2 < LEAST_AREA;
    const visible = new Set(countries.filter((country) => !isSmall(country)).map(({ key }) => key));
    return countries.filter(({ key }) => byKey.has(key) && !visible.has(key));
  }, [countries, byKey, placed.k]);

  const [[left, top], [right, bottom]] = [placed.invert([0, 0]), placed.invert([width, height])];
  const inView = countries
    .filter(({ bounds: [[x0, y0], [x1, y1]] }) => x1 > left && x0 < right && y1 > top && y0 < bottom)
    .sort((a, b) => Number(a.key === picked) - Number(b.key === picked));

  function paintOf({
    key,
    name,
  }: Country): SVGProps<SVGPathElement & SVGCircleElement> & { 'data-country': string } {
    const row = byKey.get(key);
    return {
      'data-country': name,
      fill: !row ? 'var(--line)' : row.flows > 0 ? ramp[scale.stepOf(row[measure])] : shades.unlit,
      ...(key === picked && { stroke: 'var(--text)', strokeWidth: 1.5 / placed.k }),
    };
  }

  const countryAt = ({ target }: MouseEvent): Country | undefined =>
    countries.find(({ name }) => name === (target as SVGElement).dataset.country);

  function onPointerMove(event: PointerEvent<HTMLElement>): void {
    const country = event.buttons > 0 ? undefined : countryAt(event);
    const row = country && byKey.get(country.key);
    event.currentTarget.style.cursor = row ? 'pointer' : '';
    showTip(
      event,
      country && (
        <>
          <b>{(row ?? country).name}</b>
          {row ? <TotalsText totals={row} /> : <p className="faint">No flows</p>}
        </>
      ),
    );
  }

  function onClick(event: MouseEvent): void {
    const row = byKey.get(countryAt(event)?.key ?? '');
    if (row) onPick(row);
  }

  return (
    <>
      <div
        ref={zoom.attach}
        className={styles.layers}
        style={{ height }}
        role="application"
        aria-label="Map of the world. Arrow keys pan; plus and minus zoom."
        tabIndex={0}
        onKeyDown={zoom.onKeyDown}
        onPointerLeave={hideTip}
        onWheelCapture={hideTip}
        {...{ onPointerMove, onClick }}
      >
        <svg
          {...{ width, height }}
          style={{ pointerEvents: 'auto' }}
          role="img"
          aria-label={`${byKey.size} countries with traffic`}
        >
          <g
            transform={String(placed)}
            stroke="var(--surface)"
            strokeWidth={0.6 / placed.k}
            strokeLinejoin="round"
          >
            {inView.map((country) => (
              <path
                key={country.name}
                d={placed.k < FINE_FROM_SCALE ? country.coarse : country.fine}
                {...paintOf(country)}
              />
            ))}
            {dotted.map((country) => (
              <circle
                key={country.name}
                cx={country.centre[0]}
                cy={country.centre[1]}
                r={DOT_RADIUS / placed.k}
                {...paintOf(country)}
              />
            ))}
          </g>
        </svg>
      </div>
      <ShadeLegend {...{ measure, scale }} ramps={[ramp]}>
        <span>Where an address is registered, which need not be where it is. No score uses it.</span>
      </ShadeLegend>
      <div className={styles.zoom} data-not-in-figure>
        <ZoomButtons zoom={zoom} />
      </div>
    </>
  );
}
