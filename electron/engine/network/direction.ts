import { isIpv4, type AddressWords } from '@shared/network/addresses';
import { FIRST_USER_PORT } from '@shared/network/protocols';

/** Ports above 1023 on which servers commonly listen. */
const HIGH_SERVICE_PORTS = new Set([
  1080, 1194, 1433, 1521, 1723, 1812, 1813, 1883, 1900, 1935, 2049, 2222, 3128, 3268, 3306, 3389, 3478, 3544,
  4500, 5060, 5061, 5222, 5223, 5228, 5353, 5355, 5432, 5672, 5900, 5985, 5986, 6379, 6667, 6697, 8000, 8008,
  8080, 8443, 8883, 8888, 9200, 11211, 27017,
]);
/** Active FTP connects from this port. */
const FTP_DATA = 20;
/** Where Linux starts its source ports; Windows and macOS start higher. */
export const FIRST_EPHEMERAL_PORT = 32768;

function isServicePort(port: number): boolean {
  return port < FIRST_USER_PORT ? port > 0 && port !== FTP_DATA : HIGH_SERVICE_PORTS.has(port);
}

/** Whether the ports say that the sender is the server. */
export function looksReversed(sport: number, dport: number): boolean {
  if (dport === FTP_DATA) return sport >= FIRST_USER_PORT;
  if (dport < FIRST_USER_PORT || !isServicePort(sport)) return false;
  // Old clients count their ports up from 1024, through the registered ones; NFS clients use low ports.
  return !isServicePort(dport) || sport === 80 || sport === 443 || sport === 53;
}

/** Multicast, or what is a broadcast address in most networks. */
export function isGroupAddress(words: AddressWords): boolean {
  if (!isIpv4(words)) return words[0] >>> 24 === 0xff;
  return words[3] >>> 28 === 0xe || (words[3] & 0xff) === 0xff;
}
