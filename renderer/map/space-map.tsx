import { pointer } from 'd3';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { KeyboardEvent, MouseEvent, PointerEvent, ReactElement } from 'react';
import type { MapArea, MapQuery } from '@shared/api/map';
import {
  blockAt,
  blockCovers,
  blockOfNetwork,
  blocksIn,
  finestPrefix,
  frameOf,
  frameWithin,
  layOut,
  networkOfBlock,
  overlap,
  sideOf,
  type Block,
  type Frame,
  type WeightedBlock,
} from '@shared/charts/ip-space';
import { IpSpaceGrid, IpSpaceLabels } from '@shared/charts/ip-space-backdrop';
import { formatBlock, isIpv4, type Network } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { hideTip, showTip } from '../widgets/chart-tip';
import type { Size } from '../widgets/sized';
import { Failure } from '../widgets/states';
import { useZoom } from '../widgets/use-zoom';
import { ZoomButtons } from '../widgets/zoom-buttons';
import { useChoices, type Pane } from './choices';
import { around, HostLabels, PIN_RADIUS, placeHostLabels, placePins, type PlacedPin } from './host-labels';
import { LEGEND_HEIGHT, OutcomeLegend } from './legend';
import { MarkLayer, marksInView, showsDensity } from './mark-layer';
import styles from './map.module.css';
import { markAt, placeMarks } from './marks';
import { Outlines } from './outlines';
import { clearPick, homeNetworks, pickBlocks, usePickedBlocks } from './picks';
import { areasToFetch, blocksOfBox, zoomed } from './squares';
import { BlockTip } from './tips';
import { useBox } from './use-box';

/** The side of one address at the deepest zoom, and where a search ends. */
const HOST_PIXELS = { most: 130, found: 28 };
const TIP_BLOCK_PIXELS = 24;

const ipv4Blocks = (networks: Network[]): Block[] =>
  networks.filter(({ words }) => isIpv4(words)).map(blockOfNetwork);

interface SpaceMapProps {
  pane: Pane;
  query: MapQuery;
  /** Each gets a square. */
  blocks: WeightedBlock[];
  size: Size;
}

/** Blocks of IPv4 on Hilbert curves, with the cells in view. */
export function SpaceMap({ pane, query, blocks, size }: SpaceMapProps): ReactElement {
  const [{ side }, { width }, height] = [pane, size, Math.max(1, size.height - LEGEND_HEIGHT)];
  const [measure, target] = [useChoices((now) => now.measure), useChoices((now) => now.target)];
  const view = useMemo(() => ({ x: 0, y: 0, width, height }), [width, height]);
  const laidOut = useMemo(() => layOut(blocks, view), [blocks, view]);
  const hostSide = Math.min(...laidOut.map((square) => sideOf(square, 32)));
  const zoom = useZoom({
    name: `${pane.origin} ${side.realm}`,
    width,
    height,
    maxScale: Math.max(1, HOST_PIXELS.most / hostSide),
    shiftSelects: true,
  });
  const { transform } = zoom;
  const squares = laidOut.map((square) => zoomed(square, transform));
  const visible = squares.filter((square) => overlap(frameOf(square, square), view));

  const areas = JSON.stringify(areasToFetch(squares, view));
  const cells = useEngine(
    () => api.mapCells(query, side, measure, JSON.parse(areas) as MapArea[]),
    [query, side, measure, areas],
  );
  const { marks, scale } = useMemo(() => placeMarks(cells.data, laidOut), [cells.data, laidOut]);
  const inView = marksInView(marks, transform, view);
  const pins = placePins(useEngine(() => api.mapPins(query, side), [query, side]).data ?? [], squares, view);
  const pinAt = ([x, y]: [number, number]): PlacedPin | undefined =>
    pins.find((pin) => Math.hypot(pin.x - x, pin.y - y) <= PIN_RADIUS);

  const sought = target?.realm === side.realm ? ipv4Blocks([target.network]) : [];
  const reveal = useEffectEvent(() => {
    const frame = laidOut
      .flatMap((square) => sought.flatMap((block) => frameWithin(square, block) ?? []))
      .at(0);
    if (!frame) return;
    const wanted = sought[0].prefix === 32 ? HOST_PIXELS.found : 0.6 * Math.min(width, height);
    zoom.zoomTo(
      frame.x + frame.width / 2,
      frame.y + frame.height / 2,
      wanted / Math.max(frame.width, frame.height),
    );
  });
  // A search from another tab must wait until the zoom has its element.
  const [isMounted, setMounted] = useState(false);
  useEffect(() => (isMounted ? reveal() : setMounted(true)), [target, isMounted]);

  const pickBox = (frame: Frame): void => pickBlocks(pane, blocksOfBox(squares, frame).map(networkOfBlock));
  const box = useBox(pickBox);
  const homes = side.realm === 'outside' ? ipv4Blocks(homeNetworks()) : [];
  const chosen = ipv4Blocks(usePickedBlocks(pane));
  // A selection of inside hosts may be left from another direction, and must not show in a pin of the outside.
  const picked = chosen.every((block) => homes.some((home) => blockCovers(home, block))) ? [] : chosen;

  function onPointerMove(event: PointerEvent<HTMLElement>): void {
    box.onPointerMove(event);
    if (event.buttons > 0) return;
    const [x, y] = pointer(event);
    const [pin, mark] = [pinAt([x, y]), markAt(marks, transform, [x, y])];
    const under = squares.flatMap((square) =>
      blocksIn(square, { x, y, width: 0, height: 0 }, finestPrefix(square, TIP_BLOCK_PIXELS)),
    );
    const block = pin ? blockAt(pin.address, 32) : (mark?.block ?? under.at(0));
    event.currentTarget.style.cursor = pin || mark ? 'pointer' : '';
    if (!block) return hideTip();
    const network = networkOfBlock(block);
    showTip(
      event,
      <BlockTip key={formatBlock(network)} block={network} side={side} findings={pin?.findings} />,
    );
  }

  function onClick(event: MouseEvent): void {
    const pin = pinAt(pointer(event));
    const block = pin ? blockAt(pin.address, 32) : markAt(marks, transform, pointer(event))?.block;
    if (block && !event.shiftKey) pickBlocks(pane, [networkOfBlock(block)]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') pickBox({ x: 1, y: 1, width: width - 2, height: height - 2 });
    else if (event.key === 'Escape') clearPick(pane);
    else zoom.onKeyDown(event);
  }

  // Zoomed in on a home network, the labels of its neighbours would say which it is.
  const isOverHome =
    transform.k > 1 && homes.some((home) => overlap(frameWithin(squares[0], home) ?? view, view));
  const isDense = showsDensity(inView, transform.k);
  const { labels, taken } = placeHostLabels(pins, inView, transform, view);
  // Over density a label stays readable, but it would hide a mark.
  if (!isDense)
    taken.push(...inView.map(({ x, y }) => around({ x: transform.applyX(x), y: transform.applyY(y) }, 3)));
  return (
    <>
      <div
        ref={zoom.attach}
        className={styles.layers}
        style={{ height }}
        role="application"
        aria-label={`Map of ${pane.title.toLowerCase()}. Arrow keys pan, plus and minus zoom, Enter selects what is in view.`}
        aria-busy={!cells.data && cells.loading}
        tabIndex={0}
        data-reveals-addresses={side.realm === 'home' || isOverHome || undefined}
        onPointerDown={box.onPointerDown}
        onPointerUp={box.onPointerUp}
        onPointerCancel={box.onPointerCancel}
        onPointerLeave={hideTip}
        onWheelCapture={hideTip}
        {...{ onPointerMove, onClick, onKeyDown }}
      >
        <svg {...{ width, height }} aria-hidden>
          {visible.map((square) => (
            <IpSpaceGrid key={square.base} {...{ square, view }} />
          ))}
          <MarkLayer marks={inView} {...{ pins, transform }} />
          <g className={styles.halo} strokeWidth={2.5}>
            {visible.map((square) => (
              <IpSpaceLabels key={square.base} {...{ square, view, taken }} />
            ))}
          </g>
          <HostLabels {...{ pins, labels }} />
          <Outlines
            blocks={box.frame ? blocksOfBox(squares, box.frame) : picked}
            {...{ squares, view }}
            fill="var(--accent-wash)"
            stroke="var(--accent)"
            data-picked
          />
        </svg>
        {/* It has no box of its own, so a report that withholds the frame leaves no blank over the map. */}
        <div style={{ display: 'contents' }} data-reveals-addresses>
          <svg {...{ width, height }} aria-hidden>
            <Outlines blocks={homes} {...{ squares, view }} stroke="var(--good)" strokeDasharray="3 2" />
          </svg>
        </div>
        <svg {...{ width, height }} aria-hidden data-not-in-figure>
          <Outlines blocks={sought} {...{ squares, view }} stroke="var(--text)" strokeWidth={2} data-found />
        </svg>
      </div>
      {cells.data?.first.length === 0 && transform.k === 1 && (
        <p className={styles.notice}>No flow that passes the filter has an IPv4 address on this side.</p>
      )}
      {cells.error && (
        <div className={styles.cover}>
          <Failure message={cells.error} />
        </div>
      )}
      <OutcomeLegend {...{ measure, scale }} isDense={isDense}>
        {homes.length > 0 && (
          <span>
            <i className={styles.homeKey} />
            Home
          </span>
        )}
      </OutcomeLegend>
      <div className={styles.zoom} data-not-in-figure>
        <ZoomButtons zoom={zoom} />
      </div>
    </>
  );
}
