import type { TimeRange } from '@shared/base/time';
import { parseAddress } from '@shared/network/addresses';
import { TCP } from '@shared/network/protocols';
import type { WarehouseTable } from '../../../ingest/warehouse/open-table';
import { AddressBookBuilder } from '../../../traffic/address-book';
import { createFlowTable } from '../../../traffic/flow-table';
import { inferHomeNetworks, LOCAL } from '../../../traffic/home-networks';

const PAIRS = 20_000;
/** The pairs are drawn from about this many of the day's rows. */
const ROWS = 1_000_000;

/** The home networks, as for files, from an even draw of the pairs of addresses of a day that has `rows` rows. */
export async function inferHome(
  { client, from, flow }: WarehouseTable,
  day: TimeRange,
  rows: number,
): Promise<string[]> {
  const { src, dst, reading } = flow;
  const pairs =
    await client.rows(`SELECT ${reading.addresses.text('h_src')} AS src, ${reading.addresses.text('h_dst')} AS dst, h_answered AS answered
    FROM (SELECT ${src} AS h_src, ${dst} AS h_dst, max(${flow.dstPackets ?? flow.dstBytes ?? 1} > 0) AS h_answered FROM ${from}
      WHERE ${flow.within(day)} AND cityHash64(${src}, ${dst}) % ${Math.ceil(rows / ROWS)} = 0
      GROUP BY h_src, h_dst ORDER BY cityHash64(h_dst, h_src) LIMIT ${PAIRS})`);
  const [book, flows] = [new AddressBookBuilder(), createFlowTable(pairs.length)];
  for (const pair of pairs) {
    const [one, other] = [pair.src, pair.dst].map((text) => parseAddress(text as string));
    if (!one || !other) continue;
    const at = flows.count++;
    [flows.src[at], flows.dst[at]] = [book.add(...one), book.add(...other)];
    [flows.proto[at], flows.srcPackets[at], flows.dstPackets[at]] = [TCP, 1, Number(pair.answered)];
  }
  // A draw may miss a local block that few hosts use.
  return [...new Set([...inferHomeNetworks({ flows, addresses: book.finish() }), ...LOCAL])];
}
