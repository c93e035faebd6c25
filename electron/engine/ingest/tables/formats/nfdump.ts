import type { TableFormat } from '../rows/format';
import { icmpFromPort } from './icmp-in-port';

/** Both the 48 columns of `-o csv` up to version 1.7.4, and the named columns of later versions. */
export const nfdump: TableFormat = {
  name: 'nfdump CSV',
  rows: 'one-way',
  telltales: ['ipkt', 'ibyt', 'td', 'firstSeen'],
  columns: {
    start: ['ts', 'firstSeen'],
    end: ['te', 'lastSeen'],
    duration: ['td', 'duration'],
    proto: ['pr', 'proto'],
    src: ['sa', 'srcAddr'],
    sport: ['sp', 'srcPort'],
    dst: ['da', 'dstAddr'],
    dport: ['dp', 'dstPort'],
    icmpType: ['icmpType'],
    icmpCode: ['icmpCode'],
    flags: ['flg', 'flags'],
    srcPackets: ['ipkt', 'pkt', 'inPackets', 'packets'],
    srcBytes: ['ibyt', 'byt', 'inBytes', 'bytes'],
    dstPackets: ['opkt', 'outPackets'],
    dstBytes: ['obyt', 'outBytes'],
    name: ['sniName'],
  },
  footer: /^(Summary\b.*|flows bytes packets .*|\d+( \d+){5}|No match\w+ flows)$/i,
  complete: icmpFromPort,
};
