import type { Assessed } from '@engine/features/kit/analysis';
import { formatTime } from '@shared/base/time';
import { printable } from './terminal';

const PRINTED_NETWORKS = 8;

/** Where home is, what was judged and what could not be, and the peaks that belong to no listed finding. */
export function describeExamined({ findings, scene, settings, listed }: Assessed): void {
  const { extent, limits, doubt, peaks } = findings.set.examined;
  const { homeNetworks, traffic } = scene;
  const home =
    homeNetworks.slice(0, PRINTED_NETWORKS).join(', ') +
    (homeNetworks.length > PRINTED_NETWORKS ? ' and more' : '');
  const ordinary = peaks.filter(({ finding }) => !listed.some(({ index }) => index === finding));
  const lines = [
    traffic.provides.addresses &&
      `Home: ${home}${settings.home.length === 0 ? ' (inferred; --home sets it)' : ''}`,
    [extent, listed.length > 0 && doubt, ...limits].filter(Boolean).join(' '),
    ...ordinary.map(
      ({ size, span, cause, explanation }) =>
        `Peak of ${size} at ${formatTime(span.start, settings.timeZone)}: ${cause} ${explanation}`,
    ),
  ];
  for (const line of lines) if (line) console.log(printable(line));
}
