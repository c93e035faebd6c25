import type { TimeRange } from '@shared/base/time';
import type { Account, Evidence } from '@shared/findings/finding';
import type { Rows } from '../../base/columns/rows';
import type { Assessment, Detector } from '../kit/detector';

/** A detector that has run, with what it found. */
export interface Witness {
  detector: Detector;
  assessment: Assessment;
}

/** A finding before it has been counted and given its key. No two drafts share a flow. */
export interface Draft {
  identity: string;
  kind: string;
  account: Account;
  evidence: Evidence[];
  flows: Rows;
  span?: TimeRange;
  exampleFlow?: number;
}
