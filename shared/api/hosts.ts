import type { Download } from '../base/handles';
import type { TimeRange } from '../base/time';
import type { Verdict } from '../case/casework';
import type { TableOrder } from '../network/table-order';
import type { Identity } from '../traffic/identity';
import type { HostTimelineApi } from './host-timeline';

/** A group is a multicast, broadcast or unspecified address. */
export type Side = 'inside' | 'outside' | 'group';
export type HostScope = 'all' | Side;

/** The first rows of a whole table. Its order goes by a field of the rows; with none, the most telling come first. */
export interface RowsWanted {
  order: TableOrder | null;
  count: number;
}

export const FIRST_ROWS: RowsWanted = { order: null, count: 300 };

export interface HostFacts {
  address: string;
  /** The analyst's, or else the traffic's. */
  name: string;
  side: Side;
  verdict: Verdict | '';
  /** Of an outside address, if the location data has it: "Iceland", "AS64500 Example". */
  country: string;
  owner: string;
}

/** "Sent" and "received" are as the host in question sees them. */
export interface Volume {
  flows: number;
  flagged: number;
  sent: number;
  received: number;
}

export interface HostRow extends HostFacts, Volume {
  peers: number;
}

/** The first few of `total`. */
export interface Top<Row> {
  total: number;
  rows: Row[];
}

export interface PeerRow extends HostFacts, Volume {
  /** How many other hosts exchanged flows with this peer, in the whole case. */
  others: number;
}

export interface ServiceRow extends Volume {
  /** "tcp/443", "icmp" */
  port: string;
  service: string;
  peers: number;
  failed: number;
  filter: string;
}

export interface HostTableRows {
  peerList: PeerRow;
  /** What others called on it, and what it called on others. */
  offered: ServiceRow;
  used: ServiceRow;
  asked: Volume & { name: string };
}

export type HostTableName = keyof HostTableRows;
export type HostTableTops = { [Name in HostTableName]: Top<HostTableRows[Name]> };

export interface HostProfile extends HostRow, HostTableTops {
  role: string;
  identity: Identity;
  /** By hardware address. */
  makers: Record<string, string>;
  span: TimeRange | null;
  /** Keys of the listed findings in which it takes part. */
  findings: string[];
}

export interface Indicator {
  /** In its plain form. */
  text: string;
  kind: 'address' | 'network' | 'domain' | 'file' | 'sha256' | 'ja3' | 'ja4';
  /** What the input would need to have for it to be found. */
  lacks?: string;
  flows: number;
  /** The first few of the hosts on the other side, and how many there are. */
  hosts: Top<string>;
  span: TimeRange | null;
  filter: string;
}

export interface Lookup {
  /** Those that were seen come first. */
  indicators: Indicator[];
  /** Lines in which there was nothing to look for, and words that look like an indicator but are none. */
  unread: Top<string>;
}

export interface HostsApi extends HostTimelineApi {
  /** Hosts with flagged flows first, then the busiest. `search` is a block, or part of an address or name. */
  hostList(filter: string, scope: HostScope, search: string, wanted?: RowsWanted): Top<HostRow>;
  exportHosts(filter: string, scope: HostScope, search: string, order: TableOrder | null): Download;
  /** Null for an address that the case does not have. */
  hostProfile(
    address: string,
    filter: string,
    wanted?: Partial<Record<HostTableName, RowsWanted>>,
  ): HostProfile | null;
  exportHostTable(address: string, filter: string, table: HostTableName, order: TableOrder | null): Download;
  /** Looks through the whole case for the addresses, domains, file names, hashes and fingerprints in any text. */
  lookFor(text: string): Lookup;
}
