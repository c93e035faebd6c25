import type { Download } from '../base/handles';
import type { TimeRange } from '../base/time';

export type HostScope = 'all' | 'inside' | 'outside';

/** "Sent" and "received" are as the host in question sees them. */
export interface Volume {
  flows: number;
  flagged: number;
  sent: number;
  received: number;
}

export interface HostRow extends Volume {
  address: string;
  name: string;
  isInside: boolean;
  peers: number;
}

/** The first few of `total`. */
export interface Top<Row> {
  total: number;
  rows: Row[];
}

export interface PeerRow extends Volume {
  address: string;
  name: string;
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

export interface HostProfile extends HostRow {
  role: string;
  names: string[];
  hardware: string[];
  span: TimeRange | null;
  peerList: Top<PeerRow>;
  /** What others called on it, and what it called on others. */
  offered: Top<ServiceRow>;
  used: Top<ServiceRow>;
  asked: Top<Volume & { name: string }>;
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

export interface HostsApi {
  /** Hosts with flagged flows first, then the busiest. `search` is a block, or part of an address or name. */
  hostList(filter: string, scope: HostScope, search: string): Top<HostRow>;
  exportHosts(filter: string, scope: HostScope, search: string): Download;
  /** Null for an address that the case does not have. */
  hostProfile(address: string, filter: string): HostProfile | null;
  /** Looks through the whole case for the addresses, domains, file names, hashes and fingerprints in any text. */
  lookFor(text: string): Lookup;
}
