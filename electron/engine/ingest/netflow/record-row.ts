import { formatAddress, formatIpv4 } from '@shared/network/addresses';
import { ICMP, ICMP6 } from '@shared/network/protocols';
import { ELEMENT as E, REVERSE, type ExportedRecord } from './export-reader';

/** As nfdump names them. */
export const HEADER = 'ts,te,sa,da,sp,dp,pr,flg,ipkt,ibyt,opkt,obyt\n';
const NTP_TO_1970 = 2_208_988_800;
const UPTIME_WRAP = 2 ** 32 / 1000;
const LATEST_TIME = 2 ** 33;

function addressOf(record: ExportedRecord, element4: number, element6: number): string | undefined {
  const [short, long] = [record.bytesOf(element4), record.bytesOf(element6)];
  // A template may hold both, and leave the other zero.
  if (long?.length === 16 && (!short || long.some(Boolean)))
    return formatAddress([
      long.readInt32BE(0),
      long.readInt32BE(4),
      long.readInt32BE(8),
      long.readInt32BE(12),
    ]);
  return short?.length === 4 ? formatIpv4(short.readInt32BE()) : undefined;
}

/** `later` is 0 for the start and 1 for the end, whose element follows the start's. */
function timeOf(record: ExportedRecord, later: number): number {
  const value = (element: number): number => record.numberOf(element) ?? NaN;
  const booted = value(E.bootMilliseconds) / 1000 || record.bootedAt;
  const byUptime = booted + value(later ? E.endUptime : E.startUptime) / 1000;
  const readings = [
    value(E.startMilliseconds + later) / 1000,
    value(E.startMicroseconds + later) / 2 ** 32 - NTP_TO_1970,
    value(E.startNanoseconds + later) / 2 ** 32 - NTP_TO_1970,
    value(E.startSeconds + later),
    record.sentAt - value(E.startDelta + later) / 1e6,
    // Uptime starts again every 49 days, and a flow is reported soon after it.
    byUptime + UPTIME_WRAP * Math.round((record.sentAt - byUptime) / UPTIME_WRAP),
    value(E.observedMilliseconds) / 1000,
  ];
  return readings.find((time) => time > 0 && time < LATEST_TIME) ?? record.sentAt;
}

/** Undefined for a record without addresses. */
export function rowOf(record: ExportedRecord): string | undefined {
  const [src, dst] = [addressOf(record, E.src4, E.src6), addressOf(record, E.dst4, E.dst6)];
  if (!src || !dst) return undefined;
  const first = (...elements: number[]): number | undefined =>
    elements.map((element) => record.numberOf(element)).find((value) => value !== undefined);
  const [proto, flags] = [first(E.proto), first(E.flags) ?? 0];
  const icmpApart =
    256 * (first(E.icmpType4, E.icmpType6) ?? 0) + (first(E.icmpType4 + 1, E.icmpType6 + 1) ?? 0);
  const icmp = (proto === ICMP || proto === ICMP6) && (first(E.icmp4, E.icmp6) || icmpApart);
  const start = timeOf(record, 0);
  const cells = [
    ...[start, Math.max(start, timeOf(record, 1))].map((time) =>
      new Date(Math.round(1000 * time)).toISOString(),
    ),
    src,
    dst,
    first(E.sport),
    icmp || first(E.dport),
    proto,
    [...'UAPRSF'].map((letter, at) => (flags & (0x20 >> at) ? letter : '.')).join(''),
    first(E.packets, E.initiatorPackets, E.totalPackets),
    first(E.bytes, E.initiatorBytes, E.totalBytes),
    first(REVERSE + E.packets, E.responderPackets, REVERSE + E.totalPackets, E.packetsOut) ?? 0,
    first(REVERSE + E.bytes, E.responderBytes, REVERSE + E.totalBytes, E.bytesOut) ?? 0,
  ];
  return `${cells.join()}\n`;
}
