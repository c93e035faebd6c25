import { ABSENT } from '@shared/network/protocols';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { keyOf } from '../cells/ties';
import type { EventLog } from './format';
import { ROLE } from './roles';
import type { RowReader } from './row-reader';

/** Reads what a record of events tells of its connection. Some tell nothing, as that of a certificate. */
export function readMention(row: RowReader, log: EventLog): void {
  const { record, columns } = row;
  row.role = log.eitherWay ? ROLE.unsure : ROLE.mention;
  row.start = row.time(columns.logged.length > 0 ? columns.logged : columns.start);
  if (Number.isNaN(row.start)) row.fault ||= 'the row has no time';
  row.readEndpoints();
  const id = row.connection === 0 && log.connection?.(record);
  if (id) row.connection = keyOf(Buffer.from(id));
  if (row.skip) {
    const ends = (log.ends?.(record) ?? []).map((text) => row.endpointOf(text ?? ''));
    const [src, dst] = ends.map((end) => (end ? row.addresses.add(...end.words) : NO_ADDRESS));
    [row.src, row.dst] = src && dst ? [src, dst] : [NO_ADDRESS, NO_ADDRESS];
    row.skip = '';
  }
  if (row.proto === ABSENT) row.proto = log.proto ?? ABSENT;
  row.duration = row.state = row.srcFlags = row.dstFlags = row.srcBytes = row.dstBytes = 0;
  row.srcPackets = 1;
  row.dstPackets = log.answered?.(record) ? 1 : 0;
  row.unsized = true;
  row.service = log.service ?? '';
  row.name = row.label = '';
  row.signature = log.signature?.(record) ?? '';
}
