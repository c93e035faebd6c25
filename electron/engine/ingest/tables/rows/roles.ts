import { ABSENT, TCP } from '@shared/network/protocols';
import { stateFromFlags } from '../../../network/tcp-state';

/** What a row is to its connection, from the most telling to the least. */
export const ROLE = {
  whole: 0,
  /** One direction or one interval, to be added to the others. */
  part: 1,
  /** All of it so far. */
  snapshot: 2,
  /** A record of something that happened in it, and one that may name the responder first. */
  mention: 3,
  unsure: 4,
} as const;
export type Role = (typeof ROLE)[keyof typeof ROLE];

/** The state of a flow, or 0 for TCP whose flags were not recorded. */
export function knownState(proto: number, srcFlags: number, dstFlags: number, answered: boolean): number {
  if (proto === ABSENT || (proto === TCP && (srcFlags | dstFlags) === 0)) return 0;
  return stateFromFlags(proto, srcFlags, dstFlags, answered);
}
