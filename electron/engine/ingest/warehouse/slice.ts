import { UserError } from '@shared/base/errors';
import type { TimeRange } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import type { Network } from '@shared/network/addresses';
import { ABSENT } from '@shared/network/protocols';
import type { Content } from '../../base/stored/replace-file';
import { MAX_FLOWS } from '../files/limits';
import { MOST_PACKETS } from '../tables/rows/volumes';
import { isWithin } from './addresses';
import type { WarehouseTable } from './open-table';
import { anyOf, literal } from './sql';

export interface Slice {
  range: TimeRange;
  /** Only the flows with an end in one of these; all if there is none. */
  hosts: Network[];
}

/** No line break and no space, so that no cell reads like the report of a fault. */
const plain = (text: string): string => `replaceRegexpAll(${text}, ${literal('[^\\w.,:/*-]')}, '_')`;

/** Under names that the reader of tables knows. Volumes are scaled by the sampling rate. */
function sliceColumns({ flow, isOneWay }: WarehouseTable): Record<string, string | null> {
  const { addresses, columns } = flow.reading;
  const bytes = (volume: string | null): string | null => volume && flow.whole(volume);
  const packets = (volume: string | null): string | null =>
    volume && `least(toUInt64(${flow.whole(volume)}), ${MOST_PACKETS})`;
  return {
    start_time: flow.began,
    duration: flow.duration,
    protocol: columns.proto ? `if(${flow.proto} = ${ABSENT}, '', toString(${flow.proto}))` : null,
    src_ip: plain(addresses.text(flow.src)),
    src_port: flow.sport,
    dst_ip: plain(addresses.text(flow.dst)),
    dst_port: flow.dport,
    conn_state: flow.state && plain(flow.state),
    tcp_flags: flow.flags,
    action: flow.isBlocked && `if(${flow.isBlocked}, 'deny', 'allow')`,
    service: columns.service ? plain(columns.service.sql) : null,
    server_name: flow.name && plain(flow.name),
    src_packets: packets(flow.srcPackets),
    src_bytes: bytes(flow.srcBytes),
    dst_packets: isOneWay ? null : packets(flow.dstPackets),
    dst_bytes: isOneWay ? null : bytes(flow.dstBytes),
  };
}

function conditionOf({ flow }: WarehouseTable, { range, hosts }: Slice): string {
  const ends = [flow.src, flow.dst].map((end) => isWithin(flow.reading.addresses.bytes(end), hosts));
  return flow.within(range) + (hosts.length > 0 ? ` AND ${anyOf(ends)}` : '');
}

/** The flows of a slice as a CSV file that opens as a case. They are fetched when the content is written. */
export async function sliceOf(table: WarehouseTable, slice: Slice, most = MAX_FLOWS): Promise<Content> {
  const { client, from, name } = table;
  const rows = `${from} WHERE ${conditionOf(table, slice)}`;
  const count = Number((await client.rows(`SELECT count() AS found FROM ${rows}`))[0]?.found ?? 0);
  if (count === 0) throw new UserError(`${name}: it holds no such flows`);
  if (count > most)
    throw new UserError(
      `${name}: that is ${formatCount(count)} rows, and a case holds ${formatCount(most)}; choose a host or fewer hours`,
    );
  // The table may use the same names, and in ClickHouse an alias hides a column even within its own value.
  const columns = Object.entries(sliceColumns(table)).filter(([, sql]) => sql !== null);
  const inner = columns.map(([column, sql]) => `${sql} AS s_${column}`).join(', ');
  const outer = columns.map(([column]) => `s_${column} AS ${column}`).join(', ');
  const sql = `SELECT ${outer} FROM (SELECT ${inner} FROM ${rows})`;
  return (out) => client.writeCsv(sql, out);
}
