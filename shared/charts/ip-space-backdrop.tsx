import type { ReactElement } from 'react';
import { REGISTRATIONS, registrationOf } from '../network/address-registry';
import { formatBlock, formatNetwork, isIpv4 } from '../network/addresses';
import { hilbertIndex } from './hilbert';
import {
  blockOfNetwork,
  blocksIn,
  finestPrefix,
  frameOf,
  networkOfBlock,
  overlap,
  sideOf,
  type Frame,
  type Square,
} from './ip-space';

interface BackdropProps {
  square: Square;
  /** What is visible. Nothing far outside it is drawn, however large the square. */
  view: Frame;
}

/** Room for a block's name in CIDR notation. */
export const NAMED_SIDE = 96;
const LETTER_WIDTH = 0.57;
const ROWS = [...Array(16).keys()];

const SPECIAL = REGISTRATIONS.filter(({ isSpecial, network }) => isSpecial && isIpv4(network.words)).map(
  ({ name, network }) => ({ name, block: blockOfNetwork(network) }),
);

/** Who holds each /8, by row and column. */
const HOLDERS = ROWS.map((y) =>
  ROWS.map((x) => registrationOf(networkOfBlock({ base: hilbertIndex(x, y, 4) * 2 ** 24, prefix: 8 }))),
);

/** One label for each stretch of neighbouring /8s with the same holder: on its longest row. */
const TERRITORIES = ((): { name: string; x: number; y: number; length: number }[] => {
  const seen = new Set<number>();
  const spread = (x: number, y: number, name: string): [number, number][] => {
    if (HOLDERS[y]?.[x]?.name !== name || seen.has(16 * y + x)) return [];
    seen.add(16 * y + x);
    const neighbours = [spread(x + 1, y, name), spread(x - 1, y, name), spread(x, y + 1, name)];
    return [[x, y], ...neighbours.flat(), ...spread(x, y - 1, name)];
  };
  return HOLDERS.flatMap((row, top) =>
    row.flatMap((holder, left) => {
      if (!holder || holder.isSpecial) return [];
      const runs = spread(left, top, holder.name).map(([x, y]) => {
        let length = 1;
        while (HOLDERS[y][x + length]?.name === holder.name) length++;
        return { name: holder.name, x, y, length };
      });
      return runs.sort((a, b) => b.length - a.length).slice(0, 1);
    }),
  );
})();

/** All of IPv4 always shows its /8s. */
function gridPrefix(square: Square): number {
  return Math.max(square.prefix === 0 ? 8 : 0, finestPrefix(square, NAMED_SIDE));
}

/** Cut to just beyond the view, as drawing fails with coordinates in the millions. */
export function clipped({ x, y, width, height }: Frame, view: Frame): Frame {
  const [left, top] = [Math.max(x, view.x - 4), Math.max(y, view.y - 4)];
  return {
    x: left,
    y: top,
    width: Math.max(0, Math.min(x + width, view.x + view.width + 4) - left),
    height: Math.max(0, Math.min(y + height, view.y + view.height + 4) - top),
  };
}

function specialIn({ square, view }: BackdropProps): { name: string; frame: Frame }[] {
  if (square.prefix > 0) return [];
  return SPECIAL.map(({ name, block }) => ({ name, frame: frameOf(square, block) }))
    .filter(({ frame }) => frame.width >= 1 && overlap(frame, view))
    .map(({ name, frame }) => ({ name, frame: clipped(frame, view) }));
}

function gridLines({ square, view }: BackdropProps, prefix: number): string {
  const { x, y, width, height } = clipped(frameOf(square, square), view);
  const side = sideOf(square, prefix);
  const steps = (origin: number, from: number, length: number): string[] => {
    const first = Math.ceil((from - origin) / side);
    const count = Math.floor((from + length - origin) / side + 1e-6) - first + 1;
    return Array.from({ length: count }, (_, step) => (origin + (first + step) * side).toFixed(1));
  };
  const down = steps(square.x, x, width).map((at) => `M${at},${y.toFixed(1)}v${height.toFixed(1)}`);
  const across = steps(square.y, y, height).map((at) => `M${x.toFixed(1)},${at}h${width.toFixed(1)}`);
  return [...down, ...across].join('');
}

function borders({ square, view }: BackdropProps): string {
  const side = sideOf(square, 8);
  const line = (column: number, row: number, width: number, height: number): string => {
    const whole = { x: square.x + column * side, y: square.y + row * side, width, height };
    if (!overlap(whole, view)) return '';
    const part = clipped(whole, view);
    return `M${part.x.toFixed(1)},${part.y.toFixed(1)}l${part.width.toFixed(1)},${part.height.toFixed(1)}`;
  };
  const edges = HOLDERS.flatMap((row, y) =>
    row.map(
      (holder, x) =>
        (x > 0 && row[x - 1]?.name !== holder?.name ? line(x, y, 0, side) : '') +
        (y > 0 && HOLDERS[y - 1][x]?.name !== holder?.name ? line(x, y, side, 0) : ''),
    ),
  );
  return edges.join('');
}

/** The lines between blocks. All of IPv4 also gets the borders between holders, and its special blocks shaded. */
export function IpSpaceGrid(props: BackdropProps): ReactElement {
  const { square, view } = props;
  const prefix = gridPrefix(square);
  const finer = Math.min(32, finestPrefix(square, NAMED_SIDE / 4));
  return (
    <g fill="none" shapeRendering="crispEdges">
      {specialIn(props).map(({ frame }, at) => (
        <rect key={at} {...frame} fill="var(--line)" fillOpacity={0.55} />
      ))}
      {finer > prefix && <path d={gridLines(props, finer)} stroke="var(--line)" strokeOpacity={0.45} />}
      <path d={gridLines(props, prefix)} stroke="var(--line)" strokeOpacity={square.prefix ? 1 : 0.7} />
      {square.prefix === 0 && <path d={borders(props)} stroke="var(--line-strong)" />}
      <rect {...clipped(frameOf(square, square), view)} stroke="var(--line-strong)" />
    </g>
  );
}

function holdersIn({ square, view }: BackdropProps): { name: string; frame: Frame }[] {
  const side = sideOf(square, 8);
  if (square.prefix > 0) return [];
  if (side >= NAMED_SIDE) {
    return blocksIn(square, view, 8).flatMap((block) => {
      const holder = registrationOf(networkOfBlock(block));
      return !holder || holder.isSpecial
        ? []
        : { name: holder.name, frame: clipped(frameOf(square, block), view) };
    });
  }
  return TERRITORIES.map(({ name, x, y, length }) => ({
    name,
    frame: { x: square.x + x * side, y: square.y + y * side, width: length * side, height: side },
  })).filter(({ frame }) => overlap(frame, view));
}

/** Each block's address in its corner, and the names of holders and special blocks where they fit and nothing is `taken`. */
export function IpSpaceLabels(props: BackdropProps & { taken?: Frame[] }): ReactElement {
  const { square, view, taken = [] } = props;
  const isFree = (frame: Frame): boolean => !taken.some((other) => overlap(frame, other));
  const prefix = gridPrefix(square);
  const side = sideOf(square, prefix);
  const cornerSize = side < 48 ? 8 : 9.5;
  const special = specialIn(props);
  const isOnSpecial = ({ x, y, width, height }: Frame): boolean =>
    special.some(({ frame }) => overlap(frame, { x: x + width / 2, y: y + height / 2, width: 0, height: 0 }));
  const holders = holdersIn(props).filter(({ frame }) => !isOnSpecial(frame));
  // Names keep to the lower part of a row of blocks, clear of the addresses in the corners.
  const baseline = (y: number): number =>
    square.y + (Math.ceil((y - square.y) / side - 1e-6) - 0.5) * side + 7;
  return (
    <g fill="var(--text-faint)">
      {square.prefix > 0 && square.y > 0 && (
        <text
          x={Math.max(4, square.x)}
          y={square.y - 4}
          fill="var(--text-soft)"
          fontSize={11}
          fontWeight={600}
        >
          {formatNetwork(networkOfBlock(square))}
        </text>
      )}
      <g fontSize={cornerSize} fillOpacity={side < 48 ? 0.6 : 0.85}>
        {prefix > square.prefix &&
          side >= 22 &&
          blocksIn(square, view, prefix).map((block) => {
            const { x, y } = frameOf(square, block);
            if (!isFree({ x, y, width: Math.min(side, NAMED_SIDE), height: cornerSize + 2 })) return null;
            return (
              <text key={block.base} x={(x + 2.5).toFixed(1)} y={(y + cornerSize + 1).toFixed(1)}>
                {side < NAMED_SIDE ? block.base / 2 ** 24 : formatBlock(networkOfBlock(block))}
              </text>
            );
          })}
      </g>
      <g textAnchor="middle" fillOpacity={0.8}>
        {[...holders, ...special].map(({ name, frame: { x, y, width, height } }, at) => {
          const fitting = Math.floor((2 * (width - 1)) / (LETTER_WIDTH * name.length)) / 2;
          const size = Math.min(height < 48 ? 8.5 : 12, fitting);
          const length = size * LETTER_WIDTH * name.length;
          const line = height < side ? y + height / 2 + 4 : baseline(y + height / 2);
          return (
            size >= 6 &&
            height >= 14 &&
            isFree({ x: x + width / 2 - length / 2, y: line - size, width: length, height: size }) && (
              <text key={at} x={(x + width / 2).toFixed(1)} y={line.toFixed(1)} fontSize={size}>
                {name}
              </text>
            )
          );
        })}
      </g>
    </g>
  );
}
