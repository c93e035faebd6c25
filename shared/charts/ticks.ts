import { formatTime, zoneOffset, type TimeRange } from '../base/time';

export interface Tick {
  /** In pixels along the axis. */
  at: number;
  label: string;
}

interface NumericScale {
  (value: number): number;
  ticks(count: number): number[];
  range(): number[];
}

/** Round values of a d3 scale, thinned to at least `spacing` pixels apart. */
export function numberTicks(scale: NumericScale, format: (value: number) => string, spacing = 56): Tick[] {
  const [from, to] = scale.range();
  let values = scale.ticks(Math.max(2, Math.abs(to - from) / spacing));
  const decades = values.filter((value) => Number.isInteger(Math.log10(value)));
  if ('base' in scale && decades.length > 1) values = decades;
  const ticks: Tick[] = [];
  for (const value of values) {
    const [tick, last] = [{ at: scale(value), label: format(value) }, ticks.at(-1)];
    if (!last || (Math.abs(tick.at - last.at) >= 0.6 * spacing && tick.label !== last.label))
      ticks.push(tick);
  }
  return ticks;
}

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const TIME_STEPS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28].map((count) => count * DAY),
];

/** Round times on the clocks of a zone, which d3's time scales cannot give. */
export function timeTicks({ start, end }: TimeRange, width: number, zone: string): Tick[] {
  if (!(end > start)) return [{ at: width / 2, label: formatTime(start, zone) }];
  const least = (end - start) / Math.max(1, width / 96);
  const step = TIME_STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / DAY) * DAY;
  const style = step < 1 ? 'fineClock' : step < MINUTE ? 'clock' : 'shortClock';
  const ticks: Tick[] = [];
  for (let count = Math.ceil((start + zoneOffset(start, zone)) / step); ; count++) {
    const onClock = count * step;
    const time = onClock - zoneOffset(onClock - zoneOffset(start, zone), zone);
    if (time > end) return ticks;
    const label =
      step > 28 * DAY
        ? formatTime(time, zone).slice(0, 10)
        : formatTime(time, zone, onClock % DAY === 0 ? 'day' : style);
    ticks.push({ at: ((time - start) / (end - start)) * width, label });
  }
}
