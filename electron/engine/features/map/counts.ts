import type { MapOverview } from '@shared/api/map';
import { ALL_IPV4, networkOfBlock } from '@shared/charts/ip-space';
import { heaviest } from '../../base/columns/heaviest';
import { NO_ADDRESS } from '../../traffic/address-book';
import { FAILED } from '../../traffic/behaviours/attempts';
import type { FlowTable } from '../../traffic/flow-table';
import { LIT, type Atlas, type Shown } from './atlas';

const [AS_SOURCE, AS_DESTINATION] = [1, 2];
const LISTED_PORTS = 30;

/** The lit flows, and their distinct addresses. */
export function countLit(
  { flows, results, addresses, order }: Atlas,
  shown: Shown,
): Omit<MapOverview, 'homeBlocks'> {
  const [{ src, dst }, { marks, from, to }, { places }] = [flows, shown, order];
  const { low, high } = order.placesIn(networkOfBlock(ALL_IPV4));
  const hasIpv6 = high - low + 1 < addresses.count - 1;
  const roles = new Uint8Array(addresses.count);
  // With no address there is nothing to count.
  roles[NO_ADDRESS] = AS_SOURCE | AS_DESTINATION;
  let [lit, failures, sources, destinations, ipv6Flows] = [0, 0, 0, 0, 0];
  for (let flow = from; flow < to; flow++) {
    if ((marks[flow] & LIT) !== LIT) continue;
    lit++;
    if (results[flow] === FAILED) failures++;
    if (!(roles[src[flow]] & AS_SOURCE)) {
      roles[src[flow]] |= AS_SOURCE;
      sources++;
    }
    if (!(roles[dst[flow]] & AS_DESTINATION)) {
      roles[dst[flow]] |= AS_DESTINATION;
      destinations++;
    }
    const place = hasIpv6 ? places[src[flow] || dst[flow]] : NO_ADDRESS;
    if (place !== NO_ADDRESS && (place < low || place > high)) ipv6Flows++;
  }
  return { flows: lit, failures, sources, destinations, ipv6Flows };
}

export function busiestPorts({ dport }: FlowTable, selected: Uint32Array): { port: number; flows: number }[] {
  const counts = new Uint32Array(65536);
  for (let at = 0; at < selected.length; at++) if (dport[selected[at]] >= 0) counts[dport[selected[at]]]++;
  const { rows } = heaviest(counts.length, (port) => counts[port], LISTED_PORTS);
  return rows.map((port) => ({ port, flows: counts[port] }));
}
