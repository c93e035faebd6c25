import type { NetworkVerdict, Signature } from '@shared/case/network';
import { keyOf } from './rows';

export const MOST_MEMBERS = 16;

/** The share of the smaller one's behaviours that the other has too. */
export function overlapOf(one: Signature, other: Signature): number {
  const keys = new Set(one.members.map(keyOf));
  const shared = other.members.filter((member) => keys.has(keyOf(member))).length;
  return shared && shared / Math.min(one.members.length, other.members.length);
}

/** A scan or a crowd, whose members are others each day. */
export const isWide = ({ members }: Signature): boolean => members.length >= MOST_MEMBERS;

/** Whether two findings, of different days or cases, are the same thing going on. */
export function isSameFinding(one: Signature, other: Signature): boolean {
  if (one.kind !== other.kind) return false;
  if (overlapOf(one, other) >= 0.5) return true;
  if (one.subject !== other.subject) return false;
  if (one.members.length + other.members.length === 0) return true;
  const services = new Set(one.members.map(({ service }) => service));
  return isWide(one) && isWide(other) && other.members.some(({ service }) => services.has(service));
}

/** An attack is one under any name. To be benign, it must be the same kind of finding, and not much more than was judged. */
export function verdictAmong(verdicts: NetworkVerdict[], finding: Signature): NetworkVerdict | undefined {
  return (
    verdicts.findLast((judged) => judged.verdict === 'attack' && overlapOf(judged, finding) >= 0.5) ??
    verdicts.findLast(
      (judged) => isSameFinding(judged, finding) && finding.members.length <= 2 * judged.members.length,
    )
  );
}
