import type { ReactElement } from 'react';
import { largest } from '../base/statistics';
import { frameWithin, layOut, type Block, type WeightedBlock } from './ip-space';
import { IpSpaceGrid, IpSpaceLabels } from './ip-space-backdrop';

/** A block of IPv4 that has traffic. */
export interface BlockCount extends Block {
  flows: number;
  flagged: number;
}

/** One side of the IP map. */
export interface IpSpace {
  title: string;
  /** Each gets a square. */
  blocks: WeightedBlock[];
  cells: BlockCount[];
}

/** The IP map as a still picture, with a dot per cell. */
export function IpSpaceChart({ title, blocks, cells, size }: IpSpace & { size: number }): ReactElement {
  const view = { x: 0, y: 0, width: size, height: size };
  const squares = layOut(blocks, view);
  const top = Math.log1p(largest(cells.map(({ flows }) => flows)));
  const dots = (count: (cell: BlockCount) => number, least: number): string =>
    cells
      .filter((cell) => count(cell) > 0)
      .flatMap((cell) => {
        const radius = (least + (3.5 * Math.log1p(count(cell))) / top).toFixed(1);
        return squares
          .flatMap((square) => frameWithin(square, cell) ?? [])
          .map(({ x, y, width }) =>
            [x + width / 2, y + width / 2 - Number(radius)].map((at) => at.toFixed(1)),
          )
          .map((start) => `M${start}a${radius},${radius} 0 1 0 .01,0z`);
      })
      .join('');
  return (
    <svg viewBox={`0 0 ${size} ${size}`} width={size} height={size} role="img" aria-label={title}>
      {squares.map((square) => (
        <g key={square.base}>
          <IpSpaceGrid {...{ square, view }} />
          <IpSpaceLabels {...{ square, view }} />
        </g>
      ))}
      <path d={dots(({ flows }) => flows, 1.5)} fill="var(--traffic)" />
      <path d={dots(({ flagged }) => flagged, 1.5)} fill="var(--flagged)" fillOpacity={0.85} />
    </svg>
  );
}
