export const WINDOW_ATTRIBUTES = ['src', 'dst', 'sport', 'dport', 'proto', 'service', 'state'] as const;
export type WindowAttribute = (typeof WINDOW_ATTRIBUTES)[number];

export const WINDOW_QUANTITIES = [
  'duration',
  'src_packets',
  'dst_packets',
  'src_bytes',
  'dst_bytes',
] as const;
export type WindowQuantity = (typeof WINDOW_QUANTITIES)[number];

export type WindowMeasure =
  | { kind: 'count' }
  /** The share with one of these values, written as in a filter; without `values`, with the flow's own. */
  | { kind: 'share'; of: WindowAttribute; values?: string[] }
  /** Distinct values over flows, or 0 where all agree. */
  | { kind: 'variety'; of: WindowAttribute }
  | { kind: 'mean'; of: WindowQuantity };

/** A feature of a flow: a measure of the recent flows, itself included, that share its reference attribute. */
export interface WindowSpec {
  name: string;
  reference: WindowAttribute;
  window: { seconds: number } | { flows: number };
  measure: WindowMeasure;
}

const NOUNS: Record<WindowAttribute, string> = {
  src: 'source',
  dst: 'destination',
  sport: 'source port',
  dport: 'destination port',
  proto: 'protocol',
  service: 'service',
  state: 'state',
};

/** "Share with state S0, among the flows with the same destination in the last 2 s" */
export function describeWindow({ reference, window, measure }: WindowSpec): string {
  const same = `with the same ${NOUNS[reference]}`;
  const flows =
    'seconds' in window
      ? `flows ${same} in the last ${window.seconds} s`
      : `last ${window.flows} flows ${same}`;
  switch (measure.kind) {
    case 'count':
      return `Number of the ${flows}`;
    case 'share': {
      const noun = NOUNS[measure.of];
      return `Share with ${measure.values ? `${noun} ${measure.values.join(', ')}` : `this ${noun}`}, among the ${flows}`;
    }
    case 'variety':
      return `Distinct ${NOUNS[measure.of]}s per flow, among the ${flows}`;
    case 'mean':
      return `Mean ${measure.of} of the ${flows}`;
  }
}
