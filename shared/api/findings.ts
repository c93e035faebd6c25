export interface FindingsApi {
  /** How many flows of each finding a filter matches, by its place in the set, and how many it matches in all. */
  matchFindings(filter: string): { perFinding: Uint32Array; flows: number };
  /** For a finding of the analyst's own: the filter, or a list of its flows if what it matches could change. */
  lastingFilter(filter: string): string;
  filterOfFlow(flow: number): string;
}
