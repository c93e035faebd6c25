import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { EVENT_KIND_NAMES } from '@shared/traffic/event-kinds';
import { hasPacketCounts, type FlowTable } from '../../../traffic/flow-table';
import { tally, type Traffic, type TrafficFile } from '../../../traffic/traffic';
import { countEvents, orderEventsByTime } from '../../assembly/merge-events';
import { concatTraffic, orderByStart } from '../../assembly/merge-traffic';
import { concatTies, type Ties } from '../cells/ties';
import type { TimeEvidence } from '../cells/times';
import { describeFlows } from '../events/describe-flows';
import type { EventTies } from '../events/event-collector';
import { shareFacts } from '../events/share-facts';
import { familyOf, type StretchRows } from '../reading/read-rows';
import type { Plan } from '../rows/plan';
import { joinConnections } from './connections';
import { markCopies } from './observers';
import { assemblePackets } from './packet-list';
import { joinIntervals, pairRows } from './pairing';

export interface FileRows {
  plan: Plan;
  /** In the order of the file. */
  stretches: StretchRows[];
  evidence: TimeEvidence;
}

export function spanOf({ start, duration, count }: FlowTable): TimeRange | null {
  const span = { start: Infinity, end: -Infinity };
  for (let row = 0; row < count; row++) {
    span.start = Math.min(span.start, start[row]);
    span.end = Math.max(span.end, start[row] + duration[row]);
  }
  return count > 0 ? span : null;
}

/** Makes flows of the rows of tables that are all of one kind and family. */
export function flowsOf(tables: FileRows[], files: TrafficFile[], warnings: string[]): Traffic {
  const { plan } = tables[0];
  const family = familyOf(plan);
  const parts = tables.flatMap(({ stretches }) => stretches);
  const ties = concatTies(
    family === 'plain' ? [] : parts.map(({ traffic, ties }) => ({ rows: traffic.flows.count, ties })),
  );
  const eventTies = eventTiesOf(parts);
  let traffic = concatTraffic(parts.map((part) => part.traffic));
  const span = spanOf(traffic.flows);
  if (plan.rows === 'packet') {
    const { count } = traffic.flows;
    const withGaps = count < sumOf(parts, ({ records }) => records);
    return { ...assemblePackets(orderByStart(traffic), withGaps), span, packetCount: count };
  }

  if (family === 'identified') {
    // A log that was cut down to a few columns may have lost the identifiers, which leaves ends and times to go by.
    if (tables.some(({ plan: { columns } }) => columns.src.length > 0 && columns.connection.length === 0))
      ties.keys.fill(0);
    traffic = connectionsOf(
      { ...traffic, events: shareFacts(traffic.events, eventTies) },
      ties,
      files,
      warnings,
    );
  } else if (family !== 'plain') {
    const { flows, health } = traffic;
    const copies = markCopies(flows, ties.keys);
    const count = copies.reduce((sum, copy) => sum + copy, 0);
    if (count > 0) tally(health.skipped, 'duplicate', count);
    traffic.flows =
      family === 'intervals'
        ? joinIntervals(flows, ties.roles, copies)
        : pairRows(flows, health.clockPrecision, copies);
  } else if (plan.rows === 'one-way') traffic.flows = pairRows(traffic.flows, traffic.health.clockPrecision);

  const { count, srcPackets, dstPackets } = traffic.flows;
  let packetCount = 0;
  for (let row = 0; row < count; row++)
    if (hasPacketCounts(traffic.flows, row)) packetCount += srcPackets[row] + dstPackets[row];
  return {
    ...traffic,
    span: family === 'identified' ? widened(spanOf(traffic.flows), traffic) : span,
    packetCount,
  };
}

/** An event may be logged outside the time of any flow. */
function widened(span: TimeRange | null, { events }: Traffic): TimeRange | null {
  const times = EVENT_KIND_NAMES.flatMap((kind) =>
    events[kind].count > 0 ? [events[kind].time[0], events[kind].time[events[kind].count - 1]] : [],
  );
  if (times.length === 0) return span;
  return {
    start: Math.min(span?.start ?? Infinity, ...times),
    end: Math.max(span?.end ?? -Infinity, ...times),
  };
}

function eventTiesOf(parts: StretchRows[]): EventTies {
  const entries = EVENT_KIND_NAMES.map((kind) => [
    kind,
    concatTies(
      parts.map((part) => ({ rows: part.traffic.events[kind].count, ties: part.eventTies?.[kind] })),
    ),
  ]);
  return Object.fromEntries(entries) as EventTies;
}

function connectionsOf(rows: Traffic, ties: Ties, files: TrafficFile[], warnings: string[]): Traffic {
  if (!ties.keys.some(Boolean) && !ties.roles.some(Boolean)) return rows;
  const { traffic, mentioned } = joinConnections(rows, ties);
  const { flows, events } = traffic;
  if (mentioned.length > 0) {
    const which =
      mentioned.length === flows.count
        ? 'the connections are'
        : plural(mentioned.length, 'connection is', 'connections are');
    warnings.push(
      `${files[flows.file[mentioned[0]]].name}: ${which} known only from events, with no record of size, length or outcome`,
    );
  }
  return countEvents(events) > 0 ? describeFlows({ ...traffic, events: orderEventsByTime(events) }) : traffic;
}
