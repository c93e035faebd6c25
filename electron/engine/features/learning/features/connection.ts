import { sharedColumn } from '@shared/base/memory';
import type { Unit } from '@shared/base/units';
import { ABSENT } from '@shared/network/protocols';
import { describeWindow, WINDOW_QUANTITIES, type WindowSpec } from '@shared/traffic/window-features';
import { openPackets } from '../../../ingest/capture/packet-store';
import type { Dataset, NumericColumn } from '../../../mining/dataset';
import { flowFields } from '../../../traffic/fields/flow-fields';
import type { Traffic } from '../../../traffic/traffic';
import { attributeColumn, unitOf } from './attributes';
import { describingColumns } from './columns';
import { CONTENT_FEATURES, contentFeatures } from './content';
import { LEXICAL_FEATURES, lexicalFeatures } from './lexical';
import { KDD_WINDOWS, windowFeatures } from './windows';

export interface FeatureChoice {
  /** Only what the filter language knows, so that every leaf can be a rule. */
  portable: boolean;
  /** Besides KDD's. */
  windows: WindowSpec[];
}

const INTRINSIC_FEATURES: Record<string, string> = {
  land: 'Source and destination are the same address and port',
  src_bytes_per_packet: 'Mean size of the packets that the source sent',
  dst_bytes_per_packet: 'Mean size of the packets that the destination sent',
  logged_in: 'A cleartext login succeeded',
  num_failed_logins: 'Cleartext logins that failed',
};

function computed(name: string, unit: Unit, rows: number, valueOf: (flow: number) => number): NumericColumn {
  const values = sharedColumn(Float32Array, rows);
  for (let flow = 0; flow < rows; flow++) values[flow] = valueOf(flow);
  return { name, unit, values };
}

function portableFeatures(traffic: Traffic): Dataset {
  const { flows } = traffic;
  return {
    rows: flows.count,
    categorical: (['proto', 'dport', 'service', 'state'] as const).map((name) =>
      attributeColumn(traffic, name),
    ),
    numeric: WINDOW_QUANTITIES.map((name) =>
      computed(name, unitOf(name), flows.count, flowFields(traffic)[name].at),
    ),
  };
}

function intrinsicFeatures({ flows }: Traffic): NumericColumn[] {
  const { count, src, dst, sport, dport } = flows;
  return [
    computed('land', 'count', count, (flow) =>
      Number(src[flow] === dst[flow] && sport[flow] === dport[flow] && sport[flow] !== ABSENT),
    ),
    computed(
      'src_bytes_per_packet',
      'bytes',
      count,
      (flow) => flows.srcBytes[flow] / (flows.srcPackets[flow] || 1),
    ),
    computed(
      'dst_bytes_per_packet',
      'bytes',
      count,
      (flow) => flows.dstBytes[flow] / (flows.dstPackets[flow] || 1),
    ),
  ];
}

function sessionFeatures(traffic: Traffic): NumericColumn[] {
  if (!traffic.provides.payload) return [];
  const { count, logins, failedLogins } = traffic.flows;
  const store = openPackets(traffic);
  try {
    return [
      computed('logged_in', 'count', count, (flow) => Number(logins[flow] > 0)),
      computed('num_failed_logins', 'count', count, (flow) => failedLogins[flow]),
      ...contentFeatures(traffic, store),
    ];
  } finally {
    store.close();
  }
}

/**
 * One row per flow, or the columns of a table without addresses. Addresses, names, source ports and times are
 * never features: a tree would learn who attacked and when, rather than how.
 */
export function connectionFeatures(traffic: Traffic, { portable, windows }: FeatureChoice): Dataset {
  if (traffic.table) return describingColumns(traffic.table);
  const base = portableFeatures(traffic);
  if (portable) return base;
  const extra = windows.filter(({ name }) => !KDD_WINDOWS.some((spec) => spec.name === name));
  return {
    ...base,
    numeric: [
      ...base.numeric,
      ...intrinsicFeatures(traffic),
      ...(traffic.provides.times ? windowFeatures(traffic, [...KDD_WINDOWS, ...extra]) : []),
      ...sessionFeatures(traffic),
      ...lexicalFeatures(traffic),
    ],
  };
}

/** What a feature of flows means. Undefined for those that the filter language knows. */
export function describeFeature(name: string, windows: WindowSpec[]): string | undefined {
  const spec = [...KDD_WINDOWS, ...windows].find((candidate) => candidate.name === name);
  return spec
    ? describeWindow(spec)
    : (INTRINSIC_FEATURES[name] ?? (CONTENT_FEATURES[name] ?? LEXICAL_FEATURES[name])?.about);
}
