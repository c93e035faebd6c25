import { DateTime } from 'luxon';
import { describeRange, isoTime, type TimeRange } from '@shared/base/time';
import { rangeKey, type Casework, type Settings } from '@shared/case/casework';
import { isSame } from '@shared/case/merge';
import type { Runner } from '../../base/pool/runner';
import type { TrafficFile } from '../../traffic/traffic';

/** Gives the time at which the same traffic lies after a correction. */
export type ClockShift = (time: number) => number;

/** How the traffic moves from one of these settings to the other. It does only if its times name no zone. */
export async function clockShift(
  files: TrafficFile[],
  before: Settings,
  after: Settings,
  { runner, scratchFolder }: { runner: Runner; scratchFolder: string },
): Promise<ClockShift | undefined> {
  const isAsBefore = before.timeZone === after.timeZone && isSame(before.mappings, after.mappings);
  // Beside a capture, whose times stay, there is no telling which of the two a time was meant for.
  if (isAsBefore || files.length === 0 || files.some(({ layout }) => layout)) return undefined;
  const [from, to] = await Promise.all(
    [before, after].map(async (settings) => {
      const preview = await runner
        .run('tables', 'previewTable', { file: files[0], options: { ...settings, scratchFolder } })
        .catch(() => undefined);
      return { zone: preview?.mapping.timeZone, first: preview?.flows[0]?.start };
    }),
  );
  if (!from.first || !to.first || from.first === to.first || from.zone === to.zone) return undefined;
  return (time) => {
    const whole = Math.floor(time);
    const moved = DateTime.fromSeconds(whole, { zone: from.zone }).setZone(to.zone, { keepLocalTime: true });
    return time + (moved.toSeconds() - whole);
  };
}

export const shiftRange = ({ start, end }: TimeRange, shift: ClockShift): TimeRange => ({
  start: shift(start),
  end: shift(end),
});

/** Moves the notes on times, and the times in the filters of pins, along with their traffic. */
export function followClock(work: Casework, shift: ClockShift, zone: string): Casework {
  const inFilter = <Holder extends { filter: string }>(holder: Holder): Holder => ({
    ...holder,
    filter: holder.filter.replace(
      /(\d{4}-\d\d-\d\dT[\d:]{8})(\.\d+)?Z/g,
      (_, whole: string, fraction = '0') => isoTime(shift(Date.parse(`${whole}Z`) / 1000 + Number(fraction))),
    ),
  });
  const annotations = work.annotations.map((note) => {
    if (note.kind !== 'range') return note;
    const [start, end] = note.key.split('/').map(Number);
    const range = shiftRange({ start, end }, shift);
    return { ...inFilter(note), key: rangeKey(range), title: `${describeRange(range, zone)} ${zone}` };
  });
  return { ...work, annotations, pins: work.pins.map(inFilter), ownFindings: work.ownFindings.map(inFilter) };
}
