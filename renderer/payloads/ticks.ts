import { largest } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { formatCompact } from '@shared/base/units';
import { logHeights } from '@shared/charts/bars';
import { timeTicks, type Tick } from '@shared/charts/ticks';

/** At the usual spacing, a narrow chart of a day would get a single tick. */
const CROWDING = 1.6;

export function closeTimeTicks(range: TimeRange, width: number, zone: string): Tick[] {
  return timeTicks(range, CROWDING * width, zone).map(({ at, label }) => ({ at: at / CROWDING, label }));
}

/** Powers of ten for bars drawn by `logHeights`. */
export function logCountTicks(counts: number[], height: number): Tick[] {
  const decades = Math.floor(Math.log10(Math.max(1, largest(counts))));
  const step = Math.ceil((decades + 1) / 3);
  const heightOf = logHeights(counts, height);
  return Array.from({ length: Math.floor(decades / step) + 1 }, (_, at) => 10 ** (at * step)).map(
    (count) => ({
      at: height - heightOf(count),
      label: formatCompact(count),
    }),
  );
}
