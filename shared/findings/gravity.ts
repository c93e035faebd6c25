import type { Severity } from './finding';

/** A severity as a number that can be compared and kept in a column. 0 stands for no finding. */
export const GRAVITY: Record<Severity, number> = { low: 1, medium: 2, high: 3 };

export const severityOf = (gravity: number): Severity | undefined =>
  ([undefined, 'low', 'medium', 'high'] as const)[gravity];
