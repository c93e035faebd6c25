import { ABSENT, ICMP } from '@shared/network/protocols';

function counterparts(...pairs: [request: number, reply: number][]): Int16Array {
  const table = new Int16Array(256).fill(ABSENT);
  for (const [request, reply] of pairs) [table[request], table[reply]] = [reply, request];
  return table;
}

// The pairs that Zeek and the Community ID specification treat as the two directions of one flow.
const VERSION_4 = counterparts([8, 0], [13, 14], [15, 16], [10, 9], [17, 18]);
const VERSION_6 = counterparts([128, 129], [133, 134], [135, 136], [130, 131], [139, 140], [144, 145]);

/** The type that answers, or is answered by, an ICMP or ICMPv6 type; ABSENT for one-way messages. */
export function icmpCounterpart(proto: number, type: number): number {
  return (proto === ICMP ? VERSION_4 : VERSION_6)[type];
}

/** What stands for the sender's port in the key of a flow. It lies above every code. */
export const icmpSourcePort = (type: number): number => 256 + type;

/** The same for the receiver, such that a request and its reply have one key. */
export function icmpDestinationPort(proto: number, type: number, code: number): number {
  const counterpart = icmpCounterpart(proto, type);
  return counterpart === ABSENT ? code : icmpSourcePort(counterpart);
}
