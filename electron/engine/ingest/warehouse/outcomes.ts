import { ABSENT, ACK, FAILED_STATES, SYN, TCP } from '@shared/network/protocols';
import { HEADER_BYTES, USUAL_SYNS } from '../../traffic/behaviours/attempts';
import type { FlowColumns } from './flow-columns';
import { isAmong } from './sql';

export const ECHO_REQUESTS = [8, 128];

export function carriesData({ srcPackets, srcBytes }: FlowColumns): string {
  return srcPackets && srcBytes
    ? `(${srcPackets} >= 3 AND ${srcBytes} > ${HEADER_BYTES} * ${srcPackets})`
    : '0';
}

export function isBareSyn({ proto, flags }: FlowColumns): string {
  return flags ? `(${proto} = ${TCP} AND bitAnd(${flags}, ${SYN | ACK}) = ${SYN})` : '0';
}

/**
 * Whether a row that holds both directions got service, or failed to; a stray did neither. This is what
 * `judgeAttempts` finds of a flow in memory, and a test holds the two together.
 */
export function outcomeOf(flow: FlowColumns, isOneSided: boolean): { served: string; failed: string } {
  const { proto, state, srcPackets, dstPackets, icmpType, isBlocked } = flow;
  const answer = dstPackets ?? flow.dstBytes;
  const answered = answer ? `${answer} > 0` : '0';
  const isTcp = `${proto} = ${TCP}`;
  const data = carriesData(flow);

  const isUnsized = srcPackets === null && flow.srcBytes === null;
  const persists = isOneSided && srcPackets ? `${srcPackets} > ${USUAL_SYNS}` : `${Number(isOneSided)}`;
  const stateless = isUnsized ? `NOT ${isBareSyn(flow)}` : `(${answered} OR ${persists})`;
  let tcpFailed = `NOT (${stateless})`;
  let tcpStray = '0';
  if (state) {
    const [sent, back] = [srcPackets ?? '1', dstPackets ?? '1'];
    const closedAlone = `(${state} = 'SH' AND ${sent} >= 3)`;
    tcpFailed = `(${isAmong(state, FAILED_STATES)} OR (${state} = '' AND ${tcpFailed}))`;
    tcpStray = `(${closedAlone} OR (${isAmong(state, ['OTH', 'SHR', 'RSTRH'])} AND NOT (${answered} AND ${sent} + ${back} > 2)))`;
  }
  const isSilent = isOneSided
    ? state && !answer
      ? isAmong(state, FAILED_STATES)
      : '0'
    : `NOT (${answered})`;
  const isNotice = icmpType
    ? `(${flow.isIcmp} AND NOT ${isAmong(icmpType, [...ECHO_REQUESTS, ABSENT])})`
    : '0';

  const stray = `((${isTcp} AND ${tcpStray} AND NOT ${data}) OR ${isNotice})`;
  const vain = `((${isTcp} AND ${tcpFailed} AND NOT ${data}) OR (NOT ${isTcp} AND ${isSilent})${isBlocked ? ` OR ${isBlocked}` : ''})`;
  return { served: `(NOT ${stray} AND NOT ${vain})`, failed: `(NOT ${stray} AND ${vain})` };
}
