export interface FindingsApi {
  /** How many flows of each finding a filter matches, by its place in the set, and how many it matches in all. */
  matchFindings(filter: string): { perFinding: Uint32Array; flows: number };
  /** For a finding of the analyst's own. `lasting` is the filter, or a list of its flows if those could change. */
  flowsForFinding(filter: string): { flows: number; messages: number; start: number; lasting: string };
  filterOfFlow(flow: number): string;
}
