import { sharedColumn } from '@shared/base/memory';
import type { WindowAttribute, WindowMeasure, WindowSpec } from '@shared/traffic/window-features';
import { groupByCode, type Groups } from '../../../base/columns/groups';
import { slideWindow } from '../../../base/columns/sliding-window';
import type { NumericColumn } from '../../../mining/dataset';
import { flowFields } from '../../../traffic/fields/flow-fields';
import type { Traffic } from '../../../traffic/traffic';
import { attributeOf, unitOf, type Attribute } from './attributes';

const COUNT: WindowMeasure = { kind: 'count' };
const SYN_ERRORS: WindowMeasure = { kind: 'share', of: 'state', values: ['S0', 'S1', 'S2', 'S3', 'SH'] };
const REJECTIONS: WindowMeasure = { kind: 'share', of: 'state', values: ['REJ', 'RSTO', 'RSTR'] };

function kddWindows(prefix: string, window: WindowSpec['window']): WindowSpec[] {
  const spec = (name: string, reference: WindowAttribute, measure: WindowMeasure): WindowSpec => ({
    name: prefix + name,
    reference,
    window,
    measure,
  });
  return [
    spec('count', 'dst', COUNT),
    spec('serror_rate', 'dst', SYN_ERRORS),
    spec('rerror_rate', 'dst', REJECTIONS),
    spec('same_srv_rate', 'dst', { kind: 'share', of: 'dport' }),
    spec('diff_srv_rate', 'dst', { kind: 'variety', of: 'dport' }),
    spec('srv_count', 'dport', COUNT),
    spec('srv_serror_rate', 'dport', SYN_ERRORS),
    spec('srv_rerror_rate', 'dport', REJECTIONS),
    spec('srv_diff_host_rate', 'dport', { kind: 'variety', of: 'dst' }),
    ...('flows' in window ? [spec('same_src_port_rate', 'dst', { kind: 'share', of: 'sport' })] : []),
  ];
}

/** The 19 traffic features of the KDD Cup 1999 data, under their names there. Its "service" is the port. */
export const KDD_WINDOWS: readonly WindowSpec[] = [
  ...kddWindows('', { seconds: 2 }),
  ...kddWindows('dst_host_', { flows: 100 }),
];

/** Keeps a measure up to date as flows enter a window (+1) and leave it (-1). */
interface Gauge {
  change(flow: number, step: 1 | -1): void;
  read(flow: number, size: number): number;
}

function meanOf(valueOf: (flow: number) => number): Gauge {
  let sum = 0;
  return {
    change: (flow, step) => void (sum += step * valueOf(flow)),
    read(flow, size) {
      // Starting afresh keeps the rounding errors of earlier windows out.
      if (size === 1) sum = valueOf(flow);
      return sum / size;
    },
  };
}

function gaugeOf(
  measure: WindowMeasure,
  traffic: Traffic,
  attribute: (name: WindowAttribute) => Attribute,
): Gauge {
  if (measure.kind === 'count') return { change: () => {}, read: (_, size) => size };
  if (measure.kind === 'mean') {
    return meanOf(flowFields(traffic)[measure.of].at);
  }
  const { codes, levels, textOf } = attribute(measure.of);
  if (measure.kind === 'share' && measure.values) {
    const { values } = measure;
    const wanted = new Uint8Array(levels).map((_, code) => Number(values.includes(textOf(code))));
    return meanOf((flow) => wanted[codes[flow]]);
  }
  const counts = new Int32Array(levels);
  let distinct = 0;
  return {
    change(flow, step) {
      if ((counts[codes[flow]] += step) === (step > 0 ? 1 : 0)) distinct += step;
    },
    read:
      measure.kind === 'share'
        ? (flow, size): number => counts[codes[flow]] / size
        : (_, size): number => (distinct > 1 ? distinct / size : 0),
  };
}

function slide(
  groups: Groups,
  start: Float64Array,
  window: WindowSpec['window'],
  gauge: Gauge,
): Float32Array {
  const limits = {
    seconds: 'seconds' in window ? window.seconds : Infinity,
    rows: 'flows' in window ? window.flows - 1 : Infinity,
  };
  const values = sharedColumn(Float32Array, start.length);
  slideWindow(groups, start, limits, {
    leave: (flow) => gauge.change(flow, -1),
    enter(flow, earlier) {
      gauge.change(flow, 1);
      values[flow] = gauge.read(flow, earlier + 1);
    },
  });
  return values;
}

function cached<Value>(make: (name: WindowAttribute) => Value): (name: WindowAttribute) => Value {
  const kept: Partial<Record<WindowAttribute, Value>> = {};
  return (name) => (kept[name] ??= make(name));
}

/** One column per spec. A window looks only back, so a later flow never changes an earlier one's features. */
export function windowFeatures(traffic: Traffic, specs: readonly WindowSpec[]): NumericColumn[] {
  const attribute = cached((name) => attributeOf(traffic, name));
  const groups = cached((name) =>
    groupByCode(new Int32Array(attribute(name).codes.buffer), attribute(name).levels),
  );
  return specs.map(({ name, reference, window, measure }) => ({
    name,
    unit: measure.kind === 'mean' ? unitOf(measure.of) : measure.kind === 'count' ? 'count' : 'share',
    values: slide(groups(reference), traffic.flows.start, window, gaugeOf(measure, traffic, attribute)),
  }));
}
