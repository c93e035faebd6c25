import { networks } from '@shared/network/addresses';
import { endsIn255, isWithin, type AddressForm } from '../../../ingest/warehouse/addresses';
import { GROUP_NETWORKS } from '../../../network/groups';
import { HEADING } from '../summary/rows';

export type HeadingOf = (client: string, server: string, isServed: string) => string;

/** A HEADING as SQL, once in a query. What is no address counts among the flows of others. */
export function headingsIn(addresses: AddressForm, home: string[]): HeadingOf {
  const blocks = networks(...home);
  return (client, server, isServed) => {
    const [from, to] = ['client_bytes', 'server_bytes'];
    // An alias may be given within an expression, which keeps the query short with many home networks.
    const isGroup = (end: string, alias: string): string =>
      isWithin(alias, GROUP_NETWORKS).replace(alias, () => `(${addresses.bytes(end)} AS ${alias})`);
    const isUnreadable = `${addresses.isUnreadable(client, from)} OR ${addresses.isUnreadable(server, to)}`;
    const [isFromHome, isToHome] = [from, to].map((end) => isWithin(end, blocks));
    const isBroadcast = `${isToHome} AND ${endsIn255(to)} AND NOT (${isServed})`;
    return `multiIf(${isGroup(client, from)} OR ${isUnreadable}, ${HEADING.external},
      ${isGroup(server, to)} OR (${isBroadcast}), if(${isFromHome}, ${HEADING.group}, ${HEADING.external}),
      ${isFromHome}, if(${isToHome}, ${HEADING.internal}, ${HEADING.outbound}),
      ${isToHome}, ${HEADING.inbound}, ${HEADING.external})`;
  };
}
