import type { TimeRange } from '@shared/base/time';
import { formatAddress, parseAddress } from '@shared/network/addresses';
import { FAILED_STATES, TCP } from '@shared/network/protocols';
import type { WarehouseTable } from '../../../ingest/warehouse/open-table';
import { outcomeOf } from '../../../ingest/warehouse/outcomes';
import { isAmong } from '../../../ingest/warehouse/sql';
import type { FlowRows } from '../summary/definition';
import type { SummarySource } from '../summary/summarise';
import { headingsIn } from './headings';
import { oneWayRows } from './one-way';

const DNS_PORT = 53;

function twoWayRows(
  { from, flow, isOneSided }: WarehouseTable,
  { where, second }: { where: string; second: string },
): FlowRows {
  const { served, failed } = outcomeOf(flow, isOneSided);
  const { name, dport, dst } = flow;
  const asked = `if(${dport ?? 0} = ${DNS_PORT}, cutToFirstSignificantSubdomain(concat('http://', ${name})), ${name})`;
  // A sensor logs a repeated SYN, and each piece of a connection with long pauses, as a flow from the same port.
  const isUnopened = flow.state ? isAmong(flow.state, [...FAILED_STATES, 'OTH', '']) : '1';
  const isPiece = `${flow.proto} = ${TCP} AND ${flow.sport ?? 0} > 0 AND ${isUnopened}`;
  return {
    from,
    where,
    columns: {
      f_second: second,
      f_client: flow.src,
      f_server: dst,
      f_party: name ? `if(${asked} = '', ${flow.reading.addresses.text(dst)}, ${asked})` : dst,
      f_service: flow.service(dport),
      f_flows: '1',
      f_served: served,
      f_failed: failed,
      f_duration: flow.duration ?? '0',
      f_call: `if(${isPiece}, -toInt64(${flow.sport ?? 0}), toInt64(${second}))`,
      f_sent: flow.whole(flow.srcBytes),
      f_received: flow.whole(flow.dstBytes),
    },
  };
}

function readText(text: string): string {
  const words = text.includes(':') ? parseAddress(text.replace(/^::ffff:(?=[\d.]+\.\d+$)/i, '')) : null;
  return words ? formatAddress(words) : text;
}

/** One day of a table, in ClickHouse's words. */
export function warehouseSource(table: WarehouseTable, day: TimeRange, home: string[]): SummarySource {
  const { client, flow, isOneWay } = table;
  const { addresses, columns } = flow.reading;
  const direction = headingsIn(addresses, home);
  const since = `${flow.began} - ${day.start}`;
  const rows = {
    where: flow.within(day),
    second: `toUInt32(${columns.began ? `greatest(${since}, 0)` : since})`,
  };
  const hasNames = flow.name !== null && !isOneWay;
  return {
    ...(isOneWay ? oneWayRows(table, rows, direction) : twoWayRows(table, rows)),
    direction,
    text: (value, column) => (column === 'party' && hasNames ? value : addresses.text(value)),
    hash: (values) => `cityHash64(${values.join(', ')})`,
    digits: (value) => `toString(${value})`,
    lowest: (value, count) =>
      `arrayStringConcat(arrayMap(item -> toString(item), arraySlice(arraySort(groupUniqArray(${value})), 1, ${count})), ' ')`,
    query: (sql) => client.rows(sql),
    read: readText,
  };
}
