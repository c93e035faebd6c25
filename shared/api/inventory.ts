import type { TimeRange } from '../base/time';

export const POLICY_KINDS = {
  vpn: 'VPN',
  tunnel: 'Tunnel or proxy',
  remote: 'Remote control',
  sharing: 'Peer-to-peer',
  login: 'Cleartext login',
} as const;
export type PolicyKind = keyof typeof POLICY_KINDS;

/** One host's use of something that a site may have a rule about. It need not be unusual. */
export interface PolicyUse {
  kind: PolicyKind;
  /** "WireGuard" */
  what: string;
  /** How it was recognised. A port alone is a guess. */
  knownBy: 'content' | 'name' | 'behaviour' | 'port';
  host: string;
  /** The host is the server. */
  offers: boolean;
  /** The busiest one, and how many there are in all. */
  peer: string;
  peerCount: number;
  flows: number;
  bytes: number;
  span: TimeRange;
  filter: string;
}

export interface Inventory {
  /** The largest, kind by kind. */
  uses: PolicyUse[];
  leftOut: number;
}

export interface InventoryApi {
  policyInventory(filter: string): Inventory;
  /** Matches, within `filter`, just the flows that the use counts. */
  inventoryFilter(filter: string, use: PolicyUse): string;
}
