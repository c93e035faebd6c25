import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { ABSENT } from '@shared/network/protocols';
import { EVENT_KIND_NAMES } from '@shared/traffic/event-kinds';
import { ROW_KINDS, type RowKind } from '@shared/traffic/table-mapping';
import { NO_ADDRESS } from '../../traffic/address-book';
import { FLOW_COLUMNS, type FlowTable } from '../../traffic/flow-table';
import { tally, type Traffic, type TrafficFile } from '../../traffic/traffic';
import { countEvents, orderEventsByTime } from '../assembly/merge-events';
import { concatTraffic, mergeTraffic, orderByStart } from '../assembly/merge-traffic';
import { MAX_FLOWS, tooLarge } from '../files/limits';
import type { TimeEvidence } from './cells/times';
import { carryOverMidnight, clockStep, clockWarnings } from './clock';
import { joinConnections } from './connections';
import { describeFlows } from './events/describe-flows';
import type { EventTies } from './events/event-collector';
import { shareFacts } from './events/share-facts';
import { formatNamed } from './formats/registry';
import { assemblePackets } from './packet-list';
import { pairRows } from './pairing';
import type { Plan } from './planning/plan';
import type { StretchRows } from './rows/read-rows';
import { addTally, reportFaults, startTally, UNREADABLE } from './rows/stretch';
import { concatTies } from './ties';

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

export function trafficFileOf(plan: Plan, records: number): TrafficFile {
  const { file, format, features } = plan;
  const name = plan.log && !plan.sequel?.length ? `${format} ${plan.log}.log` : format;
  const unknown = features ? 'table without addresses' : 'table';
  return {
    ...file,
    format:
      format && features && plan.columns.src.length > 0
        ? `${name}, with numbers in place of addresses`
        : (name ?? unknown),
    records,
    firstPacket: 0,
    packetCount: 0,
  };
}

/** Makes one case of the rows of all files. */
export function buildTraffic({ tables, range }: { tables: FileRows[]; range?: TimeRange }): Traffic {
  const warnings: string[] = [];
  const files = tables.map((table, index) => settleFile(table, index, warnings, range));
  const groups = ROW_KINDS.flatMap((kind) => {
    const members = tables.filter(({ plan }) => plan.rows === kind);
    const parts = members.flatMap(({ stretches }) => stretches);
    const records = files.reduce(
      (sum, file, at) => sum + (tables[at].plan.rows === kind ? file.records : 0),
      0,
    );
    const [tied, plain] = [parts.filter(({ ties }) => ties), parts.filter(({ ties }) => !ties)];
    const byIdentifier = members.every(
      ({ plan, stretches }) =>
        !stretches[0].ties || plan.columns.src.length === 0 || plan.columns.connection.length > 0,
    );
    return [
      ...(tied.length > 0
        ? [flowsOf(connectionsOf(tied, byIdentifier, files, warnings), kind, records)]
        : []),
      ...(plain.length > 0
        ? [flowsOf(concatTraffic(plain.map(({ traffic }) => traffic)), kind, records)]
        : []),
    ];
  });
  const traffic = mergeTraffic(groups);
  const { flows, span } = traffic;
  if (flows.count > MAX_FLOWS && span)
    throw tooLarge(files[0].name, { start: span.start, end: flows.start[MAX_FLOWS] });

  files.reduce((first, file) => (file.firstPacket = first) + file.packetCount, 0);
  traffic.health.warnings = warnings;
  const filled = tables.filter(({ stretches }) => stretches.some((part) => part.traffic.flows.count > 0));
  const times = filled.some(({ plan }) => plan.columns.start.length > 0);
  return {
    ...traffic,
    files,
    span: times ? span : null,
    provides: {
      addresses: true,
      ports: flows.dport.some((port) => port !== ABSENT),
      times,
      // UDP has a state without any flags, so the rest must have one too.
      states: countFilled(flows.state) > flows.count / 2,
      sizes: countFilled(flows.unsized) <= flows.count / 2,
      packets: traffic.packets.count > 0,
      payload: false,
      labels: countFilled(flows.label) > 0,
    },
  };
}

/** Gives the rows of a file's stretches their place in the file, and says what was wrong with it. */
function settleFile(
  { plan, stretches, evidence }: FileRows,
  index: number,
  warnings: string[],
  range?: TimeRange,
): TrafficFile {
  const parts = stretches.map(({ traffic }) => traffic);
  let rows = startTally(plan);
  for (const stretch of stretches) {
    const { flows, health } = stretch.traffic;
    const columns = FLOW_COLUMNS.map((name) => [name, flows[name].subarray(0, flows.count)]);
    Object.assign(flows, Object.fromEntries(columns));
    if (index > 0) flows.file.fill(index);
    for (let row = 0; row < flows.count; row++) flows.record[row] += rows.records;
    for (const kind of stretch.eventTies ? EVENT_KIND_NAMES : []) {
      const { file, record, count } = stretch.traffic.events[kind];
      file.fill(index);
      for (let row = 0; row < count; row++) record[row] += rows.records;
    }
    if (stretch.unreadable > 0) tally(health.skipped, UNREADABLE, stretch.unreadable);
    rows = addTally(rows, stretch);
  }
  warnings.push(
    ...reportFaults(plan, rows),
    ...clockWarnings(
      plan,
      evidence,
      parts.map(({ flows }) => flows),
    ),
  );
  if (evidence.dateless) carryOverMidnight(parts, stretches[0].ties ? undefined : range);

  const kept = parts.map(({ flows }) => flows);
  if (kept.some(({ src }) => src.some((code) => code !== NO_ADDRESS))) {
    const step = Math.max(clockStep(kept), formatNamed(plan.format)?.clockPrecision ?? 0);
    parts[0].health.clockPrecision = plan.columns.start.length > 0 ? step : 0;
  } else if (!kept.some(({ count }) => count > 0) || plan.rows === 'packet') {
    const reasons = new Set(parts.flatMap(({ health }) => Object.keys(health.skipped)));
    warnings.push(
      `${plan.file.name}: ${reasons.size ? `no row is a flow (${[...reasons].join(', ')})` : 'it has no data rows'}`,
    );
  }
  const packetCount = plan.rows === 'packet' ? sumOf(kept, ({ count }) => count) : 0;
  return { ...trafficFileOf(plan, rows.records), packetCount };
}

/** Joins the rows of logs that identify their connections, and the events that they tell. */
function connectionsOf(
  parts: StretchRows[],
  byIdentifier: boolean,
  files: TrafficFile[],
  warnings: string[],
): Traffic {
  const ties = concatTies(parts.map(({ traffic, ties }) => ({ rows: traffic.flows.count, ties })));
  const eventTies = EVENT_KIND_NAMES.map((kind) => [
    kind,
    concatTies(
      parts.map((part) => ({ rows: part.traffic.events[kind].count, ties: part.eventTies?.[kind] })),
    ),
  ]);
  const rows = concatTraffic(parts.map(({ traffic }) => traffic));
  if (!byIdentifier) ties.keys.fill(0);
  if (!ties.keys.some(Boolean) && !ties.roles.some(Boolean)) return rows;
  rows.events = shareFacts(rows.events, Object.fromEntries(eventTies) as EventTies);
  const { traffic, mentioned } = joinConnections(rows, ties);
  if (mentioned > 0) {
    const { name } = files[traffic.flows.file[traffic.flows.unsized.lastIndexOf(1)]];
    const which =
      mentioned === traffic.flows.count
        ? 'the connections are'
        : plural(mentioned, 'connection is', 'connections are');
    warnings.push(`${name}: ${which} known only from events, with no record of size, length or outcome`);
  }
  return countEvents(traffic.events) > 0
    ? describeFlows({ ...traffic, events: orderEventsByTime(traffic.events) })
    : traffic;
}

function flowsOf(traffic: Traffic, kind: RowKind, records: number): Traffic {
  const { flows } = traffic;
  const span = spanOf(flows);
  if (kind === 'packet')
    return {
      ...assemblePackets(orderByStart(traffic), flows.count < records),
      span,
      packetCount: flows.count,
    };
  let packetCount = 0;
  for (let row = 0; row < flows.count; row++) packetCount += flows.srcPackets[row] + flows.dstPackets[row];
  return {
    ...traffic,
    span,
    packetCount,
    flows: kind === 'one-way' ? pairRows(flows, traffic.health.clockPrecision) : flows,
  };
}

function countFilled(column: Uint8Array | Uint32Array): number {
  let count = 0;
  for (let row = 0; row < column.length; row++) if (column[row] !== 0) count++;
  return count;
}
