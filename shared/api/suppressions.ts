import type { Suppression } from '../case/casework';
import type { Severity } from '../findings/finding';

export interface AffectedFinding {
  key: string;
  title: string;
  severity: Severity;
  /** The part of its flows that is suppressed. */
  share: number;
}

/** What one suppression does to the findings that would be listed without any. */
export interface SuppressionEffect {
  flows: number;
  hidden: AffectedFinding[];
  /** Findings that it touches, but that have other flows or other evidence and so stay listed. */
  spared: AffectedFinding[];
  /** Why it matches nothing here. */
  problem?: string;
}

export interface SuppressionsApi {
  /** By id. */
  suppressionEffects(): Record<string, SuppressionEffect>;
  /** What it would hide that is still listed now. */
  previewSuppression(suppression: Suppression): SuppressionEffect;
  /** Those with which every new case starts. */
  standingSuppressions(): Suppression[];
  /** Adds to them or, with `keep` false, removes from them, and returns them all. */
  keepSuppression(suppression: Suppression, keep: boolean): Suppression[];
}
