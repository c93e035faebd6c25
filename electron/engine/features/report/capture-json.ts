import { isoTime } from '@shared/base/time';
import type { Traffic } from '../../traffic/traffic';

export function captureJson({ packetCount, flows, span, health, files }: Traffic): object {
  return {
    packets: packetCount,
    flows: flows.count,
    start: span && isoTime(span.start),
    end: span && isoTime(span.end),
    skipped: health.skipped,
    malformed: health.malformed,
    warnings: health.warnings,
    files: files.map(({ name, bytes, format, records }) => ({ name, bytes, format, records })),
  };
}
