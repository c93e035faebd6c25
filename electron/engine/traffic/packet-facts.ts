import { ABSENT } from '@shared/network/protocols';

/** What flow assembly needs to know of a packet. Readers fill one instance anew for every packet. */
export class PacketFacts {
  time = NaN;
  /** Index into `Traffic.files`, and the frame number or data row in that file. */
  file = 0;
  record = 0;
  wireBytes = 0;
  /** Whether `src` and `dst` are address codes. Plain IPv4 values spare two look-ups for each packet. */
  coded = true;
  src = 0;
  dst = 0;
  proto = ABSENT;
  sport = ABSENT;
  dport = ABSENT;
  icmpType = ABSENT;
  icmpCode = ABSENT;
  tcpFlags = 0;
  sequence = 0;
  ipBytes = 0;
  payloadBytes = 0;
  /** More than 1 for a datagram that came in fragments. */
  packets = 1;
  /** Equal in two copies of one packet; 0 where the input cannot tell. */
  fingerprint = 0;

  /** Set by the assembler: 0 if the sender of the flow's first packet sent this one too, otherwise 1. */
  side = 0;
  /** Set by the assembler. */
  opensFlow = false;
}
