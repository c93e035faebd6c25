import { IPV4_MARK, IPV4_PREFIX, type Network } from '../network/addresses';
import { hilbertIndex, hilbertPoint } from './hilbert';

/** A block of IPv4, with a prefix from 0 to 32. On a Hilbert curve it is a square if the prefix is even. */
export interface Block {
  base: number;
  prefix: number;
}

/** A block to be given a square. A minor one has few of the hosts and flows, and gets a small one. */
export interface WeightedBlock extends Block {
  isMinor?: boolean;
}

export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A block with an even prefix, laid along its own curve. */
export interface Square extends Block {
  x: number;
  y: number;
  size: number;
}

export const ALL_IPV4: Block = { base: 0, prefix: 0 };

const GAP = 8;
const TITLE_HEIGHT = 16;
/** The column or row of minor blocks: wide enough for a title. */
const MINOR_WIDTH = 128;
const MOST_MINOR = 3;

export const addressesIn = (prefix: number): number => 2 ** (32 - prefix);

export function blockAt(address: number, prefix: number): Block {
  return { base: address - (address % addressesIn(prefix)), prefix };
}

export function blockCovers(outer: Block, inner: Block): boolean {
  return outer.prefix <= inner.prefix && blockAt(inner.base, outer.prefix).base === outer.base;
}

export function networkOfBlock({ base, prefix }: Block): Network {
  return { words: [0, 0, IPV4_MARK, base], prefix: IPV4_PREFIX + prefix };
}

export function blockOfNetwork({ words, prefix }: Network): Block {
  return { base: words[3], prefix: prefix - IPV4_PREFIX };
}

export function overlap(one: Frame, other: Frame): boolean {
  const across = one.x < other.x + other.width && other.x < one.x + one.width;
  return across && one.y < other.y + other.height && other.y < one.y + one.height;
}

/** Lays blocks out in a grid, as large as they can be. Home networks get room for a title. */
function inGrid(blocks: Block[], { x, y, width, height }: Frame): Square[] {
  const title = blocks.at(0)?.prefix === 0 ? 0 : TITLE_HEIGHT;
  const rowsFor = (columns: number): number => Math.ceil(blocks.length / columns);
  const sizeFor = (columns: number): number =>
    Math.min((width - GAP) / columns - GAP, (height - GAP) / rowsFor(columns) - GAP - title);
  const columns = blocks.reduce((best, _, at) => (sizeFor(at + 1) > sizeFor(best) ? at + 1 : best), 1);
  const size = Math.max(1, Math.floor(sizeFor(columns)));
  const left = Math.round(x + (width - columns * (size + GAP) + GAP) / 2);
  const top = Math.round(y + (height - rowsFor(columns) * (size + GAP + title) + GAP) / 2) + title;
  return blocks.map((block, at) => ({
    base: block.base,
    prefix: block.prefix,
    x: left + (at % columns) * (size + GAP),
    y: top + Math.floor(at / columns) * (size + GAP + title),
    size,
  }));
}

export function layOut(blocks: WeightedBlock[], view: Frame): Square[] {
  const minor = blocks.filter(({ isMinor }) => isMinor);
  if (minor.length === 0 || minor.length > MOST_MINOR) return inGrid(blocks, view);
  const major = blocks.filter(({ isMinor }) => !isMinor);
  if (view.height > view.width + MINOR_WIDTH / 2) {
    const height = view.height - MINOR_WIDTH;
    return [
      ...inGrid(major, { ...view, height }),
      ...inGrid(minor, { ...view, y: height - GAP, height: MINOR_WIDTH }),
    ];
  }
  const width = view.width - MINOR_WIDTH;
  return [
    ...inGrid(major, { ...view, width }),
    ...inGrid(minor, { ...view, x: width - GAP, width: MINOR_WIDTH }),
  ];
}

/** The side of a block with an even prefix. */
export function sideOf(square: Square, prefix: number): number {
  return square.size / 2 ** ((prefix - square.prefix) / 2);
}

/** The longest even prefix whose blocks are at least so wide. */
export function finestPrefix(square: Square, leastSide: number): number {
  const halvings = Math.max(0, Math.floor(Math.log2(square.size / leastSide)));
  return Math.min(32, square.prefix + 2 * halvings);
}

/** Where a block within the square lies. With an odd prefix, it is two squares side by side. */
export function frameOf(square: Square, { base, prefix }: Block): Frame {
  const even = prefix + (prefix % 2);
  const [side, order] = [sideOf(square, even), (even - square.prefix) / 2];
  const index = (base - square.base) / addressesIn(even);
  const [x, y] = hilbertPoint(index, order);
  const [lastX, lastY] = even === prefix ? [x, y] : hilbertPoint(index + 1, order);
  return {
    x: square.x + side * Math.min(x, lastX),
    y: square.y + side * Math.min(y, lastY),
    width: x === lastX ? side : 2 * side,
    height: y === lastY ? side : 2 * side,
  };
}

/** Where the part of a block that the square holds lies, if any. */
export function frameWithin(square: Square, block: Block): Frame | undefined {
  if (blockCovers(block, square)) return frameOf(square, square);
  return blockCovers(square, block) ? frameOf(square, block) : undefined;
}

/** The blocks of an even prefix that a frame touches, in ascending order. */
export function blocksIn(square: Square, frame: Frame, prefix: number): Block[] {
  const [side, order] = [sideOf(square, prefix), (prefix - square.prefix) / 2];
  const span = (from: number, length: number): [number, number] => [
    Math.max(0, Math.floor(from / side)),
    Math.min(2 ** order - 1, Math.floor((from + length) / side)),
  ];
  const [[left, right], [top, bottom]] = [
    span(frame.x - square.x, frame.width),
    span(frame.y - square.y, frame.height),
  ];
  const blocks: Block[] = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++)
      blocks.push({ base: square.base + hilbertIndex(x, y, order) * addressesIn(prefix), prefix });
  }
  return blocks.sort((a, b) => a.base - b.base);
}

/** The same addresses as the ascending, disjoint `blocks`, in as few blocks as can be. */
export function mergeBlocks(blocks: Block[]): Block[] {
  const merged: Block[] = [];
  for (let block of blocks) {
    for (let last = merged.at(-1); last?.prefix === block.prefix; last = merged.at(-1)) {
      const parent = blockAt(block.base, block.prefix - 1);
      if (parent.base !== last.base) break;
      block = parent;
      merged.pop();
    }
    merged.push(block);
  }
  return merged;
}
