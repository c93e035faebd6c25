import { isObject } from '../cells/json';
import type { TableFormat } from '../rows/format';
import { ROLE } from '../rows/roles';

/**
 * The eighth and ninth parts of a tuple are the decision and the state in logs of network security groups, and the
 * state and the encryption in those of virtual networks. Version 1 of the former ends after the decision.
 */
export const TUPLE_HEADER =
  'Interface,Time,Source IP,Destination IP,Source port,Destination port,Protocol,Direction,Decision or state,State or encryption,Packets sent,Bytes sent,Packets received,Bytes received';

/** Of a resource's path, only its name. */
const wordOf = (value: unknown): string =>
  typeof value === 'string' ? value.slice(value.lastIndexOf('/') + 1).replace(/\W/g, '') : '';

/** The lines of a table under TUPLE_HEADER, from the tuples at any depth of a record. */
export function flowTuples(
  record: unknown,
  lines: string[] = [],
  outer = { mac: '-', group: '' },
  depth = 0,
): string[] {
  if (depth > 20 || typeof record !== 'object' || record === null) return lines;
  const own = isObject(record) ? record : {};
  // The security groups of a subnet and of an interface in it both log that interface's flows.
  const where = {
    mac: wordOf(own.mac ?? own.macAddress) || outer.mac,
    group: wordOf(own.resourceId) || outer.group,
  };
  for (const [key, value] of Object.entries(record)) {
    if (key !== 'flowTuples' || !Array.isArray(value)) flowTuples(value, lines, where, depth + 1);
    else
      for (const tuple of value) {
        const line = String(tuple).replace(/[\n"]/g, '');
        lines.push(`${where.mac}${where.group},${line}${line.split(',').length === 8 ? ',,,,,' : ''}`);
      }
  }
  return lines;
}

/** A connection is logged as it begins, and then with what it carried since, until it ends. */
export const azure: TableFormat = {
  name: 'Azure flow log',
  rows: 'one-way',
  intervals: true,
  telltales: ['Decision or state'],
  columns: {
    observer: ['Interface', 'Direction'],
    start: ['Time'],
    proto: ['Protocol'],
    src: ['Source IP'],
    sport: ['Source port'],
    dst: ['Destination IP'],
    dport: ['Destination port'],
    recordType: ['Decision or state'],
    stage: ['State or encryption'],
    srcPackets: ['Packets sent'],
    dstPackets: ['Packets received'],
    srcBytes: ['Bytes sent'],
    dstBytes: ['Bytes received'],
  },
  complete(row) {
    const [first, second] = [row.word(row.columns.recordType), row.word(row.columns.stage)];
    row.blocked = first === 'D';
    if (/^[CE]$/.test(first === 'A' ? second : first)) row.role = ROLE.part;
  },
};
