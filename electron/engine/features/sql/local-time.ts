import { zoneOffset } from '@shared/base/time';
import type { Analysis } from '../kit/analysis';

const DAY = 86400;

/** DuckDB's own zone rules are a download, so the zone's changes of offset within the capture are spelt out. */
export function localTime({ traffic: { span }, settings }: Analysis, seconds: string): string {
  const offsetAt = (time: number): number => zoneOffset(time, settings.timeZone) || 0;
  const [start, end] = [Math.floor(span?.start ?? 0), span?.end ?? 0];
  const stride = Math.ceil(Math.max(DAY, (end - start) / 2000));
  const changes = [String(offsetAt(start))];
  for (let from = start; from < end; from += stride) {
    let [before, after] = [from, from + stride];
    const change = offsetAt(after) - offsetAt(before);
    if (change === 0) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === offsetAt(before)) before = middle;
      else after = middle;
    }
    changes.push(`if(${seconds} >= ${after}, ${change}, 0)`);
  }
  return `try(make_timestamp(((${seconds} + ${changes.join(' + ')}) * 1e6)::BIGINT))`;
}
