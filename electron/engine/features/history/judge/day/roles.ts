import { FIRST_USER_PORT, TCP } from '@shared/network/protocols';
import {
  DESKTOP,
  FILE_SHARING,
  HOUSEKEEPING,
  isKnown,
  kindOfPort,
  portOf,
  protoOf,
} from '../../../../network/ports';
import { CHORES, FEW_PARTIES } from '../../../../traffic/behaviours/census';
import { isSwarm } from '../../../../traffic/behaviours/roles';
import { HEADING, type SummaryRow } from '../../summary/rows';

/** What a row's conduct and its host's show it to be, as far as sums tell. As in a scene, a role earns a discount. */
export type Role = 'plain' | 'housekeeping' | 'peer' | 'standing link';

export const BULK_BYTES = 1e7;

export const isOddPort = (service: number): boolean =>
  ['unlisted', 'inside only'].includes(kindOfPort(service));

/** Games and calls use any UDP port, so only over TCP does an odd one look like an infection. */
export const isOddConnection = (service: number): boolean => isOddPort(service) && protoOf(service) === TCP;

const isOnUserPort = (service: number): boolean => portOf(service) >= FIRST_USER_PORT && !isKnown(service);

class Host {
  doesChores = false;
  isDesktop = false;
  /** Outside behaviours that were answered, apart from housekeeping. */
  strangers = 0;
  /** Of its outside behaviours on ports that users choose. */
  tried = 0;
  readonly peers = new Set<string>();
  readonly ports = new Set<number>();

  take({ service, served, direction, behaviours, server }: SummaryRow): void {
    this.doesChores ||= CHORES.has(service);
    this.isDesktop ||= DESKTOP.has(service) && (served > 0 || direction === HEADING.group);
    if (direction !== HEADING.outbound) return;
    if (served > 0 && !HOUSEKEEPING.has(service)) this.strangers++;
    if (!isOnUserPort(service)) return;
    this.tried += behaviours;
    if (served === 0) return;
    this.peers.add(server);
    this.ports.add(service);
  }
}

export function rolesAmong(rows: SummaryRow[]): (row: SummaryRow) => Role {
  const hosts = new Map<string, Host>();
  for (const row of rows) {
    if (!row.client || row.direction === HEADING.inbound) continue;
    if (!hosts.has(row.client)) hosts.set(row.client, new Host());
    hosts.get(row.client)?.take(row);
  }
  return ({ client, server, service, direction, sent, served, failed }) => {
    const isOutbound = direction === HEADING.outbound;
    const host = hosts.get(isOutbound ? client : server);
    if (HOUSEKEEPING.has(service) && sent < BULK_BYTES && (protoOf(service) !== TCP || served >= failed))
      return 'housekeeping';
    const swarms = !!host && isSwarm(host.tried, host.peers.size, host.ports.size);
    if ((swarms && isOnUserPort(service)) || (isOutbound && FILE_SHARING.has(service))) return 'peer';
    const isAppliance = !!host && host.doesChores && !host.isDesktop && host.strangers <= FEW_PARTIES;
    return isAppliance && isOutbound && !isOddConnection(service) && sent < BULK_BYTES
      ? 'standing link'
      : 'plain';
  };
}
