import type { Severity } from '../findings/finding';

export type MomentKind =
  'finding' | 'login' | 'contact' | 'request' | 'download' | 'upload' | 'operation' | 'lease';

/** The first time that a host did one thing. */
export interface Moment {
  time: number;
  kind: MomentKind;
  text: string;
  detail: string;
  /** How often it did so in all. */
  count: number;
  /** What most hosts do, and so is folded away. */
  isRoutine: boolean;
  /** The flow that shows it, or -1. */
  flow: number;
  finding?: { key: string; severity: Severity };
}

/** A stretch of a host's timeline, and how many moments lie on either side of it. */
export interface HostTimeline {
  moments: Moment[];
  earlier: number;
  later: number;
}

export interface HostTimelineApi {
  /** From the whole case, whatever the filter: the stretch around `time`, or else the first. */
  hostTimeline(address: string, time: number | null): HostTimeline;
}
