import type { Traffic } from '@engine/traffic/traffic';
import { formatTime } from '@shared/base/time';
import { formatCount, formatDuration, plural } from '@shared/base/units';
import { printable } from './terminal';

export function describeTraffic(
  { files, packetCount, flows, span, health, table }: Traffic,
  zone: string,
): void {
  const source = files.length === 1 ? `${files[0].name} (${files[0].format})` : plural(files.length, 'file');
  const size = table
    ? plural(flows.count, 'record')
    : `${packetCount === 0 && flows.count > 0 ? '' : `${plural(packetCount, 'packet')}, `}${plural(flows.count, 'flow')}`;
  const time = span
    ? `, ${formatDuration(span.end - span.start)} from ${formatTime(span.start, zone)} ${zone}`
    : '';
  console.log(printable(`${source}: ${size}${time}`));
  const skipped = Object.entries(health.skipped).map(([reason, count]) => `${formatCount(count)} ${reason}`);
  if (skipped.length > 0) console.log(printable(`Joined no flow: ${skipped.join(', ')}`));
}
