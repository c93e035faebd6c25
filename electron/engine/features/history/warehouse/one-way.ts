import { ACK, FIN, FIRST_USER_PORT, PSH, RST, SYN, TCP, UDP } from '@shared/network/protocols';
import type { WarehouseTable } from '../../../ingest/warehouse/open-table';
import { ECHO_REQUESTS, isBareSyn } from '../../../ingest/warehouse/outcomes';
import { isAmong } from '../../../ingest/warehouse/sql';
import { FIRST_EPHEMERAL_PORT, isServicePort } from '../../../network/direction';
import { HEADER_BYTES, USUAL_SYNS } from '../../../traffic/behaviours/attempts';
import type { FlowRelation, FlowRows } from '../summary/definition';
import { HEADING } from '../summary/rows';
import type { HeadingOf } from './headings';

const PORTS = 65536;
const KNOWN_PORTS = [...Array(FIRST_EPHEMERAL_PORT).keys()].filter(
  (port) => port >= FIRST_USER_PORT && isServicePort(port),
);
/** Datagrams of no more packets are an exchange of their own, even from a port that was used before. */
const EXCHANGE_PACKETS = 8;

/** Of two ports, the server's ranks lower. */
const rankOf = (port: string): string =>
  `(${port} + ${PORTS} * (${port} >= ${FIRST_USER_PORT} AND NOT ${isAmong(port, KNOWN_PORTS)}))`;

/**
 * Rows of one direction each, as flows. Pairing each with its reply would take the server as much memory as the day
 * has flows. So the ports turn each row, and rows are summed up per behaviour. Its calls are its distinct client
 * ports, so that the slices into which an exporter cuts a long connection count once, and are no rhythm.
 */
export function oneWayRows(
  { from, flow, isOneSided }: WarehouseTable,
  { where, second }: { where: string; second: string },
  headingOf: HeadingOf,
): FlowRows & Pick<FlowRelation, 'calls'> {
  const { src, dst, proto, flags, srcPackets, srcBytes, isIcmp } = flow;
  const [sport, dport, packets] = [flow.sport ?? '0', flow.dport ?? '0', srcPackets ?? '1'];
  const isTcp = `${proto} = ${TCP}`;
  const isOpening = isBareSyn(flow);
  // Where ports cannot tell, the lower address stands in as the client until both directions are summed up.
  const isTie = `((${sport} = ${dport} OR NOT ${isAmong(proto, [TCP, UDP])}) AND NOT ${isOpening})`;
  const portsSayReply = `(NOT ${isTie} AND NOT ${isOpening} AND ${rankOf(sport)} < ${rankOf(dport)})`;
  const isReply = `(${portsSayReply} OR (${isTie} AND ${src} > ${dst}))`;
  const service = flow.service(flow.dport && `if(${portsSayReply}, ${sport}, ${dport})`);
  const isLasting = `(${isTcp} OR ${packets} > ${EXCHANGE_PACKETS}) AND ${flow.sport ? 1 : 0}`;
  const call = `toUInt64(if(${portsSayReply}, ${dport}, ${sport})) + ${PORTS} * toUInt64(if(${isLasting}, 0, ${second} + 1))`;

  // NetFlow writes the ICMP type and code as the destination port.
  const isEcho = `(${isIcmp} AND ${isAmong(
    dport,
    ECHO_REQUESTS.map((type) => 256 * type),
  )})`;
  const isRefusal = flags ? `(${isTcp} AND bitAnd(${flags}, ${SYN | FIN | PSH | RST}) = ${RST})` : '0';
  const isLate = flags ? `(${isTcp} AND bitAnd(${flags}, ${ACK | RST | FIN}) > 0)` : '0';
  const isSampled = `${flow.rate} > 1`;
  const hasData = srcBytes
    ? `${srcBytes} > ${HEADER_BYTES} * ${packets} AND (${packets} >= 3 OR ${isSampled})`
    : '0';
  /** The row shows service by itself. */
  const isProof = `if(${isTcp}, (${hasData})${isOneSided ? ` OR ${packets} > ${USUAL_SYNS}` : ''}, ${isOneSided ? `NOT ${isIcmp} OR ${isEcho}` : 0})`;
  /** With no answer the row is a failure, and not an error notice, a late packet, or one that was sampled by chance. */
  const isAttempt = `(${isOpening} OR (NOT ${isSampled} AND NOT ${isLate} AND (NOT ${isIcmp} OR ${isEcho})))`;

  const sums = (side: string, is: string): string =>
    `uniqIf(${call}, ${is} AND NOT ${isRefusal}) AS w_calls_${side}, sumIf(${flow.whole(srcBytes)}, ${is}) AS w_bytes_${side},
      max(${is} AND ${isEcho}) AS w_echo_${side}`;
  const summed = `SELECT if(${isReply}, ${dst}, ${src}) AS w_one, if(${isReply}, ${src}, ${dst}) AS w_other,
      ${service} AS w_service, ${sums('one', `NOT ${isReply}`)}, ${sums('other', isReply)}, min(${isTie}) AS w_tie,
      max(${isProof}) AS w_proof, max(${isAttempt}) AS w_attempt, min(${second}) AS w_first, max(${second}) AS w_last
    FROM ${from} WHERE ${where} GROUP BY w_one, w_other, w_service`;

  // Of a tie, the client is who spoke alone, else who sent the echo request, else the end at home.
  const isTurned = `w_tie AND multiIf(w_calls_one = 0 OR w_calls_other = 0, w_calls_one = 0,
    w_echo_one != w_echo_other, w_echo_other, ${headingOf('w_one', 'w_other', '1')} = ${HEADING.inbound})`;
  const turned = `SELECT if((${isTurned}) AS w_turned, w_other, w_one) AS f_client, if(w_turned, w_one, w_other) AS w_server,
      if(w_turned, w_calls_other, w_calls_one) AS w_calls, if(w_turned, w_calls_one, w_calls_other) AS w_answers,
      if(w_turned, w_bytes_other, w_bytes_one) AS f_sent, if(w_turned, w_bytes_one, w_bytes_other) AS f_received,
      w_service AS f_service, w_first AS f_second, w_last, w_proof, w_attempt
    FROM (${summed})`;

  const flows = `greatest(${isOneSided ? 'greatest(w_calls, w_answers)' : 'if(w_calls > 0, w_calls, w_answers)'}, 1)`;
  const served = isOneSided
    ? `if(w_proof OR (w_calls > 0 AND w_answers > 0), ${flows}, 0)`
    : 'least(w_calls, greatest(w_answers, w_proof))';
  const asSent = (one: string, other: string): string => `if(${portsSayReply}, ${other}, ${one})`;
  return {
    from: `(${turned})`,
    columns: {
      f_party: 'w_server',
      f_server: 'w_server',
      f_flows: flows,
      f_served: served,
      f_failed: `if(w_attempt AND w_calls > ${served}, toUInt64(w_calls - ${served}), 0)`,
      f_last: 'w_last',
      f_duration: `if(${flows} = 1, w_last - f_second, 0)`,
    },
    calls: {
      from,
      where,
      columns: {
        f_client: asSent(src, dst),
        f_party: asSent(dst, src),
        f_service: service,
        f_second: second,
        f_call: call,
        f_served: '1',
        f_failed: '0',
      },
    },
  };
}
