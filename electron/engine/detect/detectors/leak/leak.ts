import type { Severity } from '@shared/findings/finding';
import type { Rows } from '../../../base/columns/rows';
import type { BehaviourId } from '../../../traffic/ids';
import type { Clue } from '../../kit/define';

/** Data that one inside host sends to one outside party. */
export interface Leak {
  behaviour: BehaviourId;
  flows: Rows;
  way: 'mail' | 'FTP' | 'HTTP';
  /** Reads on from the host and ends before the party: "posted an archive to". */
  did: string;
  clues: Clue[];
  stake: Severity;
  /** It is too little to be the loot. */
  isCheckIn?: boolean;
}

/** By the name of its own that a host puts on what it sends. */
export const LABEL_BITS = { machine: 9, account: 4 };
