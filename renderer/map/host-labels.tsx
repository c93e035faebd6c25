import type { ZoomTransform } from 'd3';
import type { ReactElement } from 'react';
import type { MapPin } from '@shared/api/map';
import { blockAt, frameWithin, overlap, type Frame, type Square } from '@shared/charts/ip-space';
import { NAMED_SIDE } from '@shared/charts/ip-space-backdrop';
import type { Severity } from '@shared/findings/finding';
import { formatIpv4 } from '@shared/network/addresses';
import type { Mark } from './marks';

/** With more lit marks than this in view, their labels would be clutter. */
const MOST_MARKS = 30;
const LETTER_WIDTH = 6.2;
const LINE_HEIGHT = 12;
export const PIN_RADIUS = 7;

export interface PlacedPin extends MapPin {
  x: number;
  y: number;
}

export interface HostLabel extends Frame {
  text: string;
  severity?: Severity;
}

export function placePins(pins: MapPin[], squares: Square[], view: Frame): PlacedPin[] {
  return pins.flatMap((pin) =>
    squares.flatMap((square) => {
      const frame = frameWithin(square, blockAt(pin.address, 32));
      return frame && overlap(frame, view)
        ? { ...pin, x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 }
        : [];
    }),
  );
}

export const around = ({ x, y }: { x: number; y: number }, reach: number): Frame => ({
  x: x - reach,
  y: y - reach,
  width: 2 * reach,
  height: 2 * reach,
});

/** The hosts of high and medium findings get their addresses first; where few hosts are lit, so do the others. `taken` is all that this covers. */
export function placeHostLabels(
  pins: PlacedPin[],
  marks: Mark[],
  transform: ZoomTransform,
  view: Frame,
): { labels: HostLabel[]; taken: Frame[] } {
  const lit = marks.filter(({ outcome }) => outcome !== 'unlit').reverse();
  const few = (lit.length > MOST_MARKS ? [] : lit).map(({ x, y, side, block }) => ({
    x: transform.applyX(x),
    y: transform.applyY(y),
    address: block.prefix === 32 && side * transform.k < NAMED_SIDE ? block.base : undefined,
    severity: undefined,
  }));
  const [grave, low] = [false, true].map((isLow) =>
    pins
      .map((pin) => ({ ...pin, severity: pin.findings[0].severity }))
      .filter(({ severity }) => (severity === 'low') === isLow),
  );
  const taken = grave.map((pin) => around(pin, PIN_RADIUS));
  const lesser = [...low, ...few].map((mark) => around(mark, 4));
  const labels: HostLabel[] = [];
  for (const { x, y, address, severity } of [...grave, ...(few.length > 0 ? [...low, ...few] : [])]) {
    const avoided = severity && severity !== 'low' ? taken : [...taken, ...lesser];
    const text = address === undefined ? '' : formatIpv4(address);
    if (text === '' || labels.some((label) => label.text === text)) continue;
    const [width, gap] = [text.length * LETTER_WIDTH + 4, PIN_RADIUS + 2];
    const place = [
      [x + gap, y - LINE_HEIGHT / 2],
      [x - gap - width, y - LINE_HEIGHT / 2],
      [x - width / 2, y - gap - LINE_HEIGHT],
      [x - width / 2, y + gap],
    ]
      .map(([left, top]) => ({ x: left, y: top, width, height: LINE_HEIGHT }))
      .find(
        (at) =>
          at.x > 0 &&
          at.x + width < view.width &&
          at.y > 0 &&
          at.y + LINE_HEIGHT < view.height &&
          !avoided.some((other) => overlap(at, other)),
      );
    if (!place) continue;
    taken.push(place);
    labels.push({ ...place, text, severity });
  }
  return { labels, taken };
}

export function PinShape({
  x = 0,
  y = 0,
  severity,
}: {
  x?: number;
  y?: number;
  severity: Severity;
}): ReactElement {
  const reach = severity === 'low' ? PIN_RADIUS - 2 : PIN_RADIUS;
  return (
    <path
      data-pin={severity}
      d={`M${x.toFixed(1)},${(y - reach).toFixed(1)}l${reach},${reach}l${-reach},${reach}l${-reach},${-reach}z`}
      fill={`var(--${severity})`}
      stroke="var(--surface)"
      strokeWidth={1.5}
    />
  );
}

export function HostLabels({ pins, labels }: { pins: PlacedPin[]; labels: HostLabel[] }): ReactElement {
  return (
    <>
      {labels.map(({ text, severity, ...frame }) => (
        <g key={text} fontSize={10.5} fontWeight={severity ? 650 : 500} textAnchor="middle">
          <rect {...frame} rx={3} fill="var(--surface)" fillOpacity={0.92} />
          <text x={frame.x + frame.width / 2} y={frame.y + 10} fill={`var(--${severity ?? 'text-soft'})`}>
            {text}
          </text>
        </g>
      ))}
      {pins.toReversed().map(({ address, x, y, findings }) => (
        <PinShape key={address} {...{ x, y }} severity={findings[0].severity} />
      ))}
    </>
  );
}
