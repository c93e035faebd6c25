/** A set of behaviours, each a hash of client, party and service. */
export interface Behaviours {
  count: number;
  /** The lowest few, which are a fair sample of any set. */
  sample: number[];
}

/** What it takes to know a finding again, after a rerun, with other files or in a later release. */
export interface Identity {
  kind: string;
  /** The address of the host that the finding is about; empty where the input has none. */
  subject: string;
  behaviours: Behaviours;
}

const KEY = /\b[\da-f]{16}\b/g;

/** The keys of findings that occur in a text, such as a filter. */
export function keysIn(text: string): string[] {
  return text.match(KEY) ?? [];
}

/** A copy of plain data in which every key of a finding is replaced. */
export function replaceKeys<Data>(data: Data, replace: (key: string) => string): Data {
  return JSON.parse(JSON.stringify(data).replace(KEY, replace)) as Data;
}

export function goesBy(finding: { key: string; formerKeys?: string[] }, key: string): boolean {
  return finding.key === key || !!finding.formerKeys?.includes(key);
}
