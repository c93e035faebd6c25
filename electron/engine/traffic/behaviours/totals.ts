import { sharedColumn } from '@shared/base/memory';
import type { Groups } from '../../base/columns/groups';
import { serviceOf } from '../../network/ports';
import type { FlowTable } from '../flow-table';
import { SIDE, type Sides } from '../sides';
import { FAILED, SERVED, type Attempts } from './attempts';
import { WAY, type Parties } from './parties';

export const DIRECTION = { outbound: 0, inbound: 1, internal: 2, group: 3 } as const;

/** One row per behaviour. */
export interface Totals {
  src: Uint32Array;
  /** The address of its first flow, which may be only a way to its party. */
  dst: Uint32Array;
  /** 0 where `dst` is the party. */
  party: Uint32Array;
  /** See `serviceOf`. */
  service: Uint32Array;
  /** A DIRECTION, towards the party. Between two outside hosts it is outbound, since home may have been guessed wrong. */
  direction: Uint8Array;
  /** Flows, with retries and slices merged. */
  attempts: Uint32Array;
  /** Flows that got service, and attempts that did not. */
  served: Uint32Array;
  failed: Uint32Array;
  srcPackets: Float32Array;
  dstPackets: Float32Array;
  srcBytes: Float32Array;
  dstBytes: Float32Array;
}

function directionOf(from: number, to: number, way: number): number {
  if (from === SIDE.group || to === SIDE.group) return DIRECTION.group;
  if (to === SIDE.outside || way === WAY.proxy) return DIRECTION.outbound;
  return from === SIDE.outside ? DIRECTION.inbound : DIRECTION.internal;
}

export function addUp(
  flows: FlowTable,
  sides: Sides,
  parties: Parties,
  { count, of }: Groups,
  { result, continues }: Attempts,
): Totals {
  const [src, dst, party, service, attempts, served, failed] = Array.from({ length: 7 }, () =>
    sharedColumn(Uint32Array, count),
  );
  const [srcPackets, dstPackets, srcBytes, dstBytes] = Array.from({ length: 4 }, () =>
    sharedColumn(Float32Array, count),
  );
  const direction = sharedColumn(Uint8Array, count);
  for (let flow = 0; flow < flows.count; flow++) {
    const behaviour = of[flow];
    const isFirst = attempts[behaviour] === 0;
    if (isFirst) {
      src[behaviour] = flows.src[flow];
      dst[behaviour] = flows.dst[flow];
      party[behaviour] = parties.of[flow];
      service[behaviour] = serviceOf(flows.proto[flow], flows.dport[flow]);
      direction[behaviour] = directionOf(sides[flows.src[flow]], sides[flows.dst[flow]], parties.way[flow]);
    }
    const isAttempt = isFirst || !continues[flow];
    if (isAttempt) attempts[behaviour]++;
    if (result[flow] === SERVED) served[behaviour]++;
    else if (result[flow] === FAILED && isAttempt) failed[behaviour]++;
    srcPackets[behaviour] += flows.srcPackets[flow];
    dstPackets[behaviour] += flows.dstPackets[flow];
    srcBytes[behaviour] += flows.srcBytes[flow];
    dstBytes[behaviour] += flows.dstBytes[flow];
  }
  return {
    src,
    dst,
    party,
    service,
    direction,
    attempts,
    served,
    failed,
    srcPackets,
    dstPackets,
    srcBytes,
    dstBytes,
  };
}
