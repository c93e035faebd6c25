import { plural } from '@shared/base/units';
import type { Summary, SummaryLine } from '@shared/methods/patterns';
import { protocolName } from '@shared/network/protocols';
import { countMatches, rowsWith } from '../../mining/patterns/items';
import { summarise } from '../../mining/patterns/summaries';
import { addressText } from '../../traffic/address-book';
import type { Traffic } from '../../traffic/traffic';
import { conditionOf, fieldsOf, filterOf, type FlowField, type FlowItem } from './fields';
import { countSides, totalsOf, type Sides } from './sides';

export interface SummaryJob {
  traffic: Traffic;
  addressSides: Uint8Array;
  scores: Float32Array;
  sides: Sides;
  of: 'anomalous' | 'normal';
  /** Highest mean score first. Otherwise the largest line leads. */
  byScore: boolean;
}

/**
 * An anomaly is told by who did it to whom, and normal traffic by its service. An address also names its subnet.
 * States and sizes are worth nothing, so a scan is not split by how its probes ended.
 */
const WEIGHTS: Record<SummaryJob['of'], Partial<Record<string, number>>> = {
  anomalous: { src: 3, dst: 3, src_subnet: 1, dst_subnet: 1, proto: 1, dport: 3, icmp_type: 3, sport: 1 },
  normal: { src: 0.5, dst: 0.5, proto: 0.5, dport: 4, icmp_type: 4, service: 0.5, direction: 0.5 },
};
/** A line must name one of these. "TCP, unanswered" sums up nothing. */
const ANCHORS = ['src', 'dst', 'src_subnet', 'dst_subnet', 'dport', 'sport', 'icmp_type'];
const IN_DESCRIPTION = ['src', 'dst', 'proto', 'dport'];
const IMPLIED_BY: Partial<Record<string, string[]>> = {
  src_subnet: ['src'],
  dst_subnet: ['dst'],
  direction: ['src', 'dst'],
};
const MOST_LINES = { anomalous: 40, normal: 20 };
const LEAST_NORMAL_SHARE = 0.005;
const MOST_CLASSES = 5;
/** A table's line is described by its first conditions. */
const TITLE_ITEMS = 3;

const itemNamed = (items: FlowItem[], name: string): FlowItem | undefined =>
  items.find(({ field }) => field.name === name);

function withoutImplied(items: FlowItem[]): FlowItem[] {
  return items.filter(({ field }) => !IMPLIED_BY[field.name]?.every((name) => itemNamed(items, name)));
}

/** Codes start at ABSENT, which is not counted. */
function countDistinct(codes: Uint32Array | Int32Array, levels: number, rows: Uint32Array): number {
  const isMet = new Uint8Array(levels);
  let distinct = 0;
  for (let at = 0; at < rows.length; at++) {
    const code = codes[rows[at]];
    if (code >= 0 && isMet[code] === 0) distinct += isMet[code] = 1;
  }
  return distinct;
}

function describeFlows({ flows, addresses }: Traffic, items: FlowItem[], rows: Uint32Array): string {
  const [from, to] = (['src', 'dst'] as const).map((end) => {
    const hosts = itemNamed(items, end) ? 1 : countDistinct(flows[end], addresses.count, rows);
    return hosts === 1 ? addressText(addresses, flows[end][rows[0]]) || 'no address' : plural(hosts, 'host');
  });
  const [proto, port] = [itemNamed(items, 'proto')?.low, itemNamed(items, 'dport')?.low];
  const ports = port === undefined ? countDistinct(flows.dport, 2 ** 16, rows) : 0;
  const service = [
    ports > 0 && `${plural(ports, 'port')}${proto === undefined ? '' : ' of'}`,
    proto !== undefined && protocolName(proto).toUpperCase().replace(/^\d/, 'protocol $&'),
    port !== undefined && `port ${port}`,
  ];
  return [`${from} → ${to}`, service.filter(Boolean).join(' ')].filter(Boolean).join(', ');
}

function classesOf({ classes, ofFlow }: Sides, rows: Uint32Array): SummaryLine['classes'] {
  const counts = new Uint32Array(classes.length);
  for (let at = 0; at < rows.length; at++) counts[ofFlow[rows[at]]]++;
  return classes
    .map((name, place) => ({ place, name, flows: counts[place] }))
    .filter(({ place, flows }) => place > 0 && flows > 0)
    .sort((a, b) => b.flows - a.flows)
    .slice(0, MOST_CLASSES);
}

function meanOf(scores: Float32Array, rows: Uint32Array): number {
  let sum = 0;
  for (let at = 0; at < rows.length; at++) sum += scores[rows[at]];
  return sum / rows.length;
}

/** The flows of one side in a few lines. */
export function summaryOf({ traffic, addressSides, scores, sides, of, byScore }: SummaryJob): Summary {
  const isTable = traffic.table !== null;
  const fields = fieldsOf(traffic, addressSides).filter(({ name }) => isTable || name !== 'duration');
  const found = summarise(fields, sides[of], {
    weightOf: ({ name, levels = 1 }: FlowField) => (isTable ? Math.log2(levels) : (WEIGHTS[of][name] ?? 0)),
    accepts: (items) =>
      isTable || items.some(({ field }) => ANCHORS.includes(field.name) && WEIGHTS[of][field.name]),
    against: of === 'anomalous' ? sides.normal : undefined,
    mostLines: MOST_LINES[of],
    leastRows: Math.max(2, of === 'normal' ? LEAST_NORMAL_SHARE * sides.normal.length : 0),
  });
  const patterns = found.map(({ items }) => (isTable ? items : withoutImplied(items)));
  const counts = countSides(patterns, { ...sides, [of]: new Uint32Array() });
  // A line took all that it matched of what was left, so only the rows of earlier lines can match it too.
  found.forEach(({ rows }, line) => {
    counts[line][of] += rows.length;
    countMatches(patterns.slice(line + 1), rows).forEach(
      (count, later) => (counts[line + 1 + later][of] += count),
    );
  });
  const lines = patterns.map((items, at): SummaryLine => {
    const own = found[at].rows;
    const rows = counts[at][of] === own.length ? own : rowsWith(sides[of], items);
    const conditions = items.map(conditionOf);
    return {
      ...counts[at],
      conditions,
      filter: filterOf(items),
      description: isTable
        ? conditions.slice(0, TITLE_ITEMS).join(', ')
        : describeFlows(traffic, items, rows),
      details: conditions.filter((_, place) =>
        isTable ? place >= TITLE_ITEMS : !IN_DESCRIPTION.includes(items[place].field.name),
      ),
      own: own.length,
      bits: meanOf(scores, rows),
      classes: classesOf(sides, rows),
    };
  });
  return {
    lines: lines.sort((a, b) => (byScore ? b.bits - a.bits : b.own - a.own)),
    totals: totalsOf(sides),
    left: lines.reduce((left, { own }) => left - own, sides[of].length),
  };
}
