import type { TimeRange } from '@shared/base/time';
import { NeedsAnswer } from '../../base/needs-answer';

/** Past these, a case would take well over 8 GB. */
export const MAX_FLOWS = 11_000_000;
export const MAX_PACKETS = 110_000_000;
/** What the flow table's `file` column can number. */
export const MAX_FILES = 65_535;

/** The refusal of traffic past the limits, which offers the part that `fits`. */
export function tooLarge(name: string, fits: TimeRange): NeedsAnswer {
  const [from, to] = [Math.floor(fits.start), Math.max(Math.floor(fits.end), Math.floor(fits.start) + 1)];
  const option = (seconds: number): string => new Date(1000 * seconds).toISOString().replace('.000', '');
  return new NeedsAnswer(
    `${name}: a case holds at most ${MAX_FLOWS / 1e6} million flows and ${MAX_PACKETS / 1e6} million packets; ` +
      `open a time range, such as --from ${option(from)} --to ${option(to)}`,
    { kind: 'range', fits: { start: from, end: to } },
  );
}
