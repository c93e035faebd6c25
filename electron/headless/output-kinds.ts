export interface OutputKind {
  /** As a message calls it. */
  name: string;
  /** How a file of this kind begins, from this release or an earlier one. */
  start: RegExp;
  /** Oddflow reads it as traffic, so inside a folder of inputs it is an input. */
  isTraffic?: boolean;
  /** Its permissions, where they are not the user's usual ones. */
  mode?: number;
}

/** Everything that the command line writes. */
export const OUTPUT_KINDS = {
  result: { name: 'JSON result', start: /^\{\s*"(capture|network)": (\{|")/ },
  evaluation: { name: 'evaluation', start: /^\{\s*"labels": \{\s*"attacks":/ },
  flows: { name: 'list of flows', start: /^record,file,start,duration,proto,/, isTraffic: true },
  events: { name: 'list of events', start: /^\{"kind":"[^"]+","record":\d/, isTraffic: true },
  verdicts: { name: 'list of verdicts', start: /^record,known,verdict,/, isTraffic: true },
  slice: { name: 'slice of a warehouse', start: /^"start_time","/, isTraffic: true, mode: 0o600 },
  baseline: { name: 'baseline', start: /^\{\s*"oddflow": "baseline"/, mode: 0o600 },
  html: {
    name: 'HTML report',
    start: /^<!doctype html>[^]*(>Oddflow · \d|name="generator" content="Oddflow)/,
  },
  md: { name: 'Markdown report', start: /^# .*\n\nMade with Oddflow on / },
  json: { name: 'JSON report', start: /^\{\s*"oddflow": "report"/ },
  csv: { name: 'list of findings', start: /^(rank|kind),[a-z_,]*severity,bits,title,/, isTraffic: true },
  indicators: { name: 'list of indicators', start: /^type,value,status,first_seen,/, isTraffic: true },
  stix: { name: 'STIX bundle', start: /^\{\n "type": "bundle",\n "id": "bundle--/ },
} satisfies Record<string, OutputKind>;

export type OutputName = keyof typeof OUTPUT_KINDS;
