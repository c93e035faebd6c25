import type { Comparison } from '@shared/findings/finding';
import type { Rows } from '../../../base/columns/rows';
import type { Clue } from '../../kit/define';

/** A sender that gets nothing back and does not slow down has no use for an answer. */
export const ONE_WAY_BITS = 6;

export interface Flood {
  chosen: Rows;
  flows: Rows;
  /** "4,000 connection attempts" */
  load: string;
  /** "up to 400 a second" */
  pace: string;
  /** Its requests get real answers, as those of a busy client do. */
  isServed?: boolean;
  clues: Clue[];
  comparison: () => Comparison | null;
}
