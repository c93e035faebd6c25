import { sharedColumn } from '@shared/base/memory';
import { ABSENT, ACK, FIN, ICMP, STATE, SYN, TCP } from '@shared/network/protocols';
import type { Groups } from '../../base/columns/groups';
import { isIcmp } from '../../network/ports';
import { hasFailed, type FlowTable } from '../flow-table';

export const SERVED = 0;
export const FAILED = 1;
/** Neither: a late packet of an earlier connection, backscatter, an ICMP notice. */
export const STRAY = 2;
/** The sensor recorded that it began, and no more. */
export const UNKNOWN = 3;

/** The most that IP and TCP headers take, options included. Beyond it, packets carry data. */
export const HEADER_BYTES = 80;
/** Linux, the most patient, repeats a SYN for 127 s. */
const RETRY_SECONDS = 130;
/** A TCP port is not used again for a new connection sooner than this. */
const TIME_WAIT_SECONDS = 60;
/** Most clients send a SYN no more often than this. */
export const USUAL_SYNS = 3;
const FEWEST_DIALOGUES = 5;

export function isEchoRequest({ proto, icmpType }: FlowTable, flow: number): boolean {
  return icmpType[flow] === (proto[flow] === ICMP ? 8 : 128);
}

const carriesData = (packets: number, bytes: number): boolean =>
  packets >= 3 && bytes > HEADER_BYTES * packets;

/** TCP carries data only in dialogue. Where hardly any such flow shows an answer, the sensor cannot see answers. */
export const hidesAnswers = (dialogues: number, answered: number): boolean =>
  dialogues >= FEWEST_DIALOGUES && 10 * answered < dialogues;

function isOneSided({ count, proto, srcPackets, srcBytes, dstPackets }: FlowTable): boolean {
  let [dialogues, answered] = [0, 0];
  for (let flow = 0; flow < count; flow++) {
    if (proto[flow] !== TCP && proto[flow] !== ABSENT) continue;
    if (!carriesData(srcPackets[flow], srcBytes[flow])) continue;
    dialogues++;
    if (dstPackets[flow] > 0) answered++;
  }
  return hidesAnswers(dialogues, answered);
}

function resultOfUnsized(flows: FlowTable, flow: number): number {
  if (hasFailed(flows, flow)) return FAILED;
  const state = flows.state[flow];
  const isOpened = state !== 0 && state !== STATE.OTH && state !== STATE.RSTRH;
  return isOpened || flows.dstPackets[flow] > 0 ? SERVED : UNKNOWN;
}

/** Zeek does not count packets with a bad checksum, which offloading gives to all that a host sends. */
function resultOfUncounted(flows: FlowTable, flow: number): number {
  const [state, answers] = [flows.state[flow], flows.dstPackets[flow]];
  if (state !== 0 && hasFailed(flows, flow)) return FAILED;
  if (answers === 0) return UNKNOWN;
  if (isIcmp(flows.proto[flow])) return STRAY;
  const tookLeave =
    state === STATE.SHR && answers > 1 && (flows.dstFlags[flow] === 0 || (flows.dstFlags[flow] & FIN) !== 0);
  return flows.proto[flow] !== TCP || tookLeave || carriesData(answers, flows.dstBytes[flow])
    ? SERVED
    : STRAY;
}

function resultOf(flows: FlowTable, flow: number, oneSided: boolean): number {
  const sent = flows.srcPackets[flow];
  const answered = flows.dstPackets[flow] > 0;
  const withoutHandshake = answered || oneSided ? SERVED : FAILED;
  if (flows.unsized[flow]) return resultOfUnsized(flows, flow);
  if (sent === 0) return resultOfUncounted(flows, flow);
  if (isIcmp(flows.proto[flow])) {
    if (flows.icmpType[flow] !== ABSENT && !isEchoRequest(flows, flow)) return STRAY;
    return withoutHandshake;
  }
  if (flows.proto[flow] !== TCP) return withoutHandshake;
  // Data is only sent after a handshake, even if the sensor saw just one direction.
  const state = flows.state[flow];
  const sentData = carriesData(sent, flows.srcBytes[flow]) || (oneSided && state === 0 && sent > USUAL_SYNS);
  if (state === STATE.OTH || state === STATE.SHR || state === STATE.RSTRH) {
    return sentData || (answered && sent + flows.dstPackets[flow] > 2) ? SERVED : STRAY;
  }
  if (!hasFailed(flows, flow) || sentData) return SERVED;
  const acknowledged = !answered && (flows.srcFlags[flow] & (SYN | ACK)) === (SYN | ACK);
  return acknowledged || (state === STATE.SH && sent >= 3) ? STRAY : FAILED;
}

export interface Attempts {
  /** Per flow: SERVED, FAILED, STRAY or UNKNOWN. */
  result: Uint8Array;
  /** Per flow, 1 if it only carries on an earlier one: a repeated SYN, or a slice of one long connection. */
  continues: Uint8Array;
  /** The input shows one direction only, or adds both up, so that a missing answer says nothing. */
  oneSided: boolean;
}

/** Sensors cut one attempt into several flows. Counted apart, the pieces would look like a beacon. */
export function judgeAttempts(flows: FlowTable, { count, offsets, members }: Groups): Attempts {
  const result = sharedColumn(Uint8Array, flows.count);
  const continues = sharedColumn(Uint8Array, flows.count);
  const oneSided = isOneSided(flows);
  for (let flow = 0; flow < flows.count; flow++) result[flow] = resultOf(flows, flow, oneSided);

  const { sport, start, duration, proto, state } = flows;
  // Per source port, the latest flow and the start of its attempt. Index 0 serves flows without ports.
  const latest = new Int32Array(65537).fill(-1);
  const begun = new Float64Array(65537);
  const owner = new Int32Array(65537).fill(-1);
  for (let conversation = 0; conversation < count; conversation++) {
    if (offsets[conversation + 1] - offsets[conversation] < 2) continue;
    for (let at = offsets[conversation]; at < offsets[conversation + 1]; at++) {
      const flow = members[at];
      const port = sport[flow] + 1;
      if (owner[port] === conversation) {
        const earlier = latest[port];
        const pause = start[flow] - start[earlier] - duration[earlier];
        let same = pause <= 1;
        if (proto[flow] === TCP && port > 0) {
          if (result[earlier] === FAILED) same = start[flow] - begun[port] < RETRY_SECONDS;
          else same = pause < TIME_WAIT_SECONDS || state[flow] === STATE.OTH || state[flow] === 0;
        }
        if (same) continues[flow] = 1;
      }
      if (!continues[flow]) begun[port] = start[flow];
      owner[port] = conversation;
      latest[port] = flow;
    }
  }
  return { result, continues, oneSided };
}
