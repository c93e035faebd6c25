import type { Severity } from './finding';

/** A severity as a number that can be compared and kept in a column. 0 stands for no finding. */
export const GRAVITY: Record<Severity, number> = { low: 1, medium: 2, high: 3 };

export const severityOf = (gravity: number): Severity | undefined =>
  ([undefined, 'low', 'medium', 'high'] as const)[gravity];

/** Each finding of several lists once, the gravest first and then by rank. */
export function findingsOn<Listed extends { severity: Severity; rank: number }>(
  holders: { findings: Listed[] }[],
): Listed[] {
  const byRank = new Map(
    holders.flatMap(({ findings }) => findings).map((finding) => [finding.rank, finding]),
  );
  return [...byRank.values()].sort((a, b) => GRAVITY[b.severity] - GRAVITY[a.severity] || a.rank - b.rank);
}
