import type { TableFormat } from '../rows/format';
import { icmpFromPort } from './icmp-in-port';

/** The output of `rwcut`, which shortens a title to its column's width. */
export const silk: TableFormat = {
  name: 'SiLK rwcut',
  rows: 'one-way',
  telltales: ['sTime', 'eTime', 'pro', 'sen'],
  columns: {
    start: ['sTime', 'sTime+msec'],
    end: ['eTime', 'eTime+msec'],
    duration: ['duration', 'dur', 'durat', 'dur+msec'],
    proto: ['pro', 'protocol', 'proto'],
    src: ['sIP'],
    sport: ['sPort'],
    dst: ['dIP'],
    dport: ['dPort'],
    icmpType: ['iType', 'iTy'],
    icmpCode: ['iCode', 'iCo'],
    flags: ['flags'],
    srcPackets: ['packets', 'pkts'],
    srcBytes: ['bytes'],
  },
  complete: icmpFromPort,
};
