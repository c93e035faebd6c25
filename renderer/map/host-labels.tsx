import type { ZoomTransform } from 'd3';
import type { ReactElement } from 'react';
import { overlap, type Frame } from '@shared/charts/ip-space';
import { NAMED_SIDE } from '@shared/charts/ip-space-backdrop';
import { formatIpv4 } from '@shared/network/addresses';
import styles from './map.module.css';
import type { Mark } from './marks';

/** With more lit marks than this in view, labels would be clutter. */
const MOST_MARKS = 40;
const LETTER_WIDTH = 6.2;
const LINE_HEIGHT = 12;
const OFFSET = 12;

export interface HostLabel extends Frame {
  text: string;
  /** Whether it stands to the right of its mark. */
  isAfter: boolean;
}

/** Where few hosts are lit, their addresses go beside them, as far as there is room. */
export function placeHostLabels(marks: Mark[], transform: ZoomTransform, view: Frame): HostLabel[] {
  const lit: { mark: Mark; frame: Frame }[] = [];
  for (const mark of marks.toReversed()) {
    const frame = { x: transform.applyX(mark.x) - 4, y: transform.applyY(mark.y) - 4, width: 8, height: 8 };
    if (mark.outcome !== 'unlit' && overlap(frame, view) && lit.push({ mark, frame }) > MOST_MARKS) return [];
  }
  const taken = lit.map(({ frame }) => frame);
  return lit.flatMap(({ mark, frame }) => {
    if (mark.block.prefix < 32 || mark.side * transform.k >= NAMED_SIDE) return [];
    const text = formatIpv4(mark.block.base);
    const width = text.length * LETTER_WIDTH;
    const place = [frame.x + 4 + OFFSET, frame.x + 4 - OFFSET - width]
      .map((x) => ({ x, y: frame.y - 2, width, height: LINE_HEIGHT }))
      .find((at) => at.x > 0 && at.x + width < view.width && !taken.some((other) => overlap(at, other)));
    if (!place) return [];
    taken.push(place);
    return { ...place, text, isAfter: place.x > frame.x };
  });
}

export function HostLabels({ labels }: { labels: HostLabel[] }): ReactElement {
  return (
    <g className={styles.halo} fontSize={10.5} fontWeight={500} strokeWidth={3}>
      {labels.map(({ text, x, y, width, isAfter }) => (
        <text key={text} x={isAfter ? x : x + width} y={y + 10} textAnchor={isAfter ? 'start' : 'end'}>
          {text}
        </text>
      ))}
    </g>
  );
}
