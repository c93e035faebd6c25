import type { Evidence } from '@shared/findings/finding';
import type { Assessment, Claim, Detector } from '../kit/detector';

/** A detector that has run, with what it found. */
export interface Run {
  detector: Detector;
  assessment: Assessment;
}

/** The claim that leads a finding, with the evidence of all that agree. No two drafts share a flow. */
export interface Draft extends Omit<Claim, 'score' | 'bits' | 'reasons'> {
  evidence: Evidence[];
  exampleFlow?: number;
}
