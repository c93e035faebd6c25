import { FIRST_USER_PORT, TCP, UDP } from '@shared/network/protocols';
import { isKnown, serviceOf } from './ports';

/** Active FTP connects from this port. */
const FTP_DATA = 20;
/** Where Linux starts its source ports; Windows and macOS start higher. */
export const FIRST_EPHEMERAL_PORT = 32768;

export function isServicePort(port: number): boolean {
  if (port < FIRST_USER_PORT) return port > 0 && port !== FTP_DATA;
  return port < FIRST_EPHEMERAL_PORT && (isKnown(serviceOf(TCP, port)) || isKnown(serviceOf(UDP, port)));
}

/** Whether the ports say that the sender is the server. */
export function looksReversed(sport: number, dport: number): boolean {
  if (dport === FTP_DATA) return sport >= FIRST_USER_PORT;
  if (dport < FIRST_USER_PORT || !isServicePort(sport)) return false;
  // Old clients count their ports up from 1024, through the registered ones; NFS clients use low ports.
  return !isServicePort(dport) || sport === 80 || sport === 443 || sport === 53;
}
