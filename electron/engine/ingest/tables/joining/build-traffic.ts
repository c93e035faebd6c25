import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { ABSENT, STATE } from '@shared/network/protocols';
import { EVENT_KIND_NAMES } from '@shared/traffic/event-kinds';
import { ROW_KINDS } from '@shared/traffic/table-mapping';
import { isIcmp } from '../../../network/ports';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { FLOW_COLUMNS, type FlowTable } from '../../../traffic/flow-table';
import { tally, type Traffic, type TrafficFile } from '../../../traffic/traffic';
import { mergeTraffic } from '../../assembly/merge-traffic';
import { MAX_FLOWS, tooLarge } from '../../files/limits';
import { NO_VERDICT } from '../formats/packet-filters';
import { formatNamed } from '../formats/registry';
import { familyOf } from '../reading/read-rows';
import { addTally, reportFaults, startTally, UNREADABLE } from '../reading/stretch';
import type { Plan } from '../rows/plan';
import { UNKNOWN_PORT } from '../rows/row-reader';
import { UNEQUAL_TOTAL } from '../rows/volumes';
import { carryOverMidnight, carryOverNewYear, clockStep, clockWarnings, keepInRange } from './clock';
import { flowsOf, type FileRows } from './join-rows';

const FLAWS = {
  [UNEQUAL_TOTAL]:
    'a total is not the sum of what the two sides sent; the two parts were used, so check which columns they are',
  [NO_VERDICT]:
    'the prefix of the rule does not say, as DROP would, whether the packet passed; it was taken to',
  [UNKNOWN_PORT]: 'a port has a name that Oddflow does not know, and was left empty',
};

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
  const families = new Map<string, FileRows[]>();
  for (const table of tables) {
    const key = `${table.plan.rows} ${familyOf(table.plan)}`;
    if (!families.get(key)?.push(table)) families.set(key, [table]);
  }
  const groups = [...families.values()]
    .sort(([one], [other]) => ROW_KINDS.indexOf(one.plan.rows) - ROW_KINDS.indexOf(other.plan.rows))
    .map((members) => flowsOf(members, files, warnings));
  const traffic = mergeTraffic(groups);
  const { flows, span } = traffic;
  if (flows.count > MAX_FLOWS && span)
    throw tooLarge(files[0].name, { start: span.start, end: flows.start[MAX_FLOWS] });

  files.reduce((first, file) => (file.firstPacket = first) + file.packetCount, 0);
  traffic.health.warnings = warnings;
  if (countFilled(flows.blocked) > 0) settleBlocked(flows);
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
    ...plan.warnings,
    ...reportFaults(plan, rows),
    ...clockWarnings(
      plan,
      evidence,
      parts.map(({ flows }) => flows),
    ),
  );
  for (const [flaw, line] of Object.entries(FLAWS)) {
    const count = sumOf(parts, ({ health }) => health.malformed[flaw] ?? 0);
    if (count > 0 && plan.rows !== 'packet')
      warnings.push(`${plan.file.name}: in ${plural(count, 'row')} ${line}`);
  }
  const carry = evidence.dateless ? carryOverMidnight : evidence.yearless ? carryOverNewYear : undefined;
  carry?.(parts.map(({ flows }) => flows));
  if (carry && range && !stretches[0].ties) for (const part of parts) keepInRange(part, range);

  const kept = parts.map(({ flows }) => flows);
  if (kept.some(({ src }) => src.some((code) => code !== NO_ADDRESS))) {
    const step = Math.max(clockStep(kept), formatNamed(plan.format)?.clockPrecision ?? 0);
    parts[0].health.clockPrecision = plan.columns.start.length > 0 ? step : 0;
  } else if (!kept.some(({ count }) => count > 0) || plan.rows === 'packet') {
    const reasons = new Set(parts.flatMap(({ health }) => Object.keys(health.skipped)));
    warnings.unshift(
      `${plan.file.name}: ${reasons.size ? `no traffic was recognised in it: no row is a flow (${[...reasons].join(', ')})` : 'it has no data rows'}`,
    );
  }
  const packetCount = plan.rows === 'packet' ? sumOf(kept, ({ count }) => count) : 0;
  return { ...trafficFileOf(plan, rows.records), packetCount };
}

/** What a firewall blocked got no answer. */
function settleBlocked({ count, blocked, state, proto, dstPackets }: FlowTable): void {
  for (let flow = 0; flow < count; flow++) {
    if (blocked[flow] && state[flow] === 0 && dstPackets[flow] === 0)
      state[flow] = isIcmp(proto[flow]) ? STATE.OTH : STATE.S0;
  }
}

function countFilled(column: Uint8Array | Uint32Array): number {
  let count = 0;
  for (let row = 0; row < column.length; row++) if (column[row] !== 0) count++;
  return count;
}
