import { ACK, FIN, RST, SYN, TCP } from '@shared/network/protocols';
import type { TableFormat } from '../rows/format';
import { octet, type RowReader } from '../rows/row-reader';

const OPEN = SYN | ACK;
/** The flags of originator and responder that each of ra's words for a TCP state stands for. */
const STATE_WORDS = new Map([
  ['REQ', [SYN, 0]],
  ['INT', [SYN, 0]],
  ['ACC', [SYN, OPEN]],
  ['EST', [OPEN, OPEN]],
  ['CON', [OPEN, OPEN]],
  ['FIN', [OPEN | FIN, OPEN | FIN]],
  ['CLO', [OPEN | FIN, OPEN | FIN]],
]);
/** A refusal is a packet each way, perhaps retried twice; more shows that the connection was open. */
const MOST_PACKETS_REFUSED = 6;

/** Reads Argus' State column: a word, or each side's flags ("FSPA_FSA"). */
export function readArgusState(row: RowReader): void {
  const state = row.word(row.columns.state).toUpperCase();
  row.answered ||= state === 'CON';
  if (row.proto !== TCP) return;
  const middle = state.indexOf('_');
  if (middle >= 0) {
    row.srcFlags = row.flagsOf(state.slice(0, middle));
    row.dstFlags = row.flagsOf(state.slice(middle + 1));
  } else if (state === 'RST') {
    const packets = row.count(row.columns.packets) || row.srcPackets + row.dstPackets;
    [row.srcFlags, row.dstFlags] = packets > MOST_PACKETS_REFUSED ? [OPEN | RST, OPEN] : [SYN, RST | ACK];
  } else [row.srcFlags, row.dstFlags] = STATE_WORDS.get(state) ?? [0, 0];
  row.answered ||= row.dstFlags !== 0;
}

export const argus: TableFormat = {
  name: 'Argus',
  rows: 'two-way',
  telltales: ['TotPkts', 'TotBytes', 'SrcPkts', 'Flgs', 'Dur', 'Dir'],
  columns: {
    start: ['StartTime', 'stime'],
    end: ['LastTime', 'ltime'],
    duration: ['Dur'],
    proto: ['Proto'],
    src: ['SrcAddr', 'saddr'],
    sport: ['Sport'],
    dst: ['DstAddr', 'daddr'],
    dport: ['Dport'],
    direction: ['Dir'],
    state: ['State'],
    packets: ['TotPkts', 'pkts'],
    bytes: ['TotBytes', 'bytes'],
    srcPackets: ['SrcPkts', 'spkts'],
    dstPackets: ['DstPkts', 'dpkts'],
    srcBytes: ['SrcBytes', 'sbytes'],
    dstBytes: ['DstBytes', 'dbytes'],
  },
  footer: /^Totalrecords? /i,
  complete(row) {
    row.answered = /^<.>$/.test(row.word(row.columns.direction));
    readArgusState(row);
    // Without a SYN, Argus cannot tell the direction, and says so with a question mark.
    if (row.word(row.columns.direction).includes('?')) {
      row.srcFlags &= ~SYN;
      row.dstFlags &= ~SYN;
    }
    if (!row.isIcmp) return;
    // The source port holds the type in its low byte, and for IPv4 the code in its high byte.
    const packed = Number(row.word(row.columns.sport) || NaN);
    row.icmpType = octet(packed % 256);
    row.icmpCode = octet(Math.floor(packed / 256));
  },
};
