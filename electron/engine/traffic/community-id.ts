import { hash } from 'node:crypto';
import { isIpv4 } from '@shared/network/addresses';
import { ABSENT, ICMP, ICMP6, SCTP, TCP, UDP } from '@shared/network/protocols';
import { icmpCounterpart } from '../network/icmp';
import { addressWords, NO_ADDRESS } from './address-book';
import type { Traffic } from './traffic';

const WITH_PORTS = [TCP, UDP, SCTP, ICMP, ICMP6];
/** Its first two bytes are the seed. */
const tuple = Buffer.alloc(40);

/**
 * Version 1 with seed 0, as in https://github.com/corelight/community-id-spec.
 * Empty where the input lacks a part of the flow's tuple.
 */
export function communityId({ flows, addresses }: Traffic, flow: number): string {
  const proto = flows.proto[flow];
  if (proto === ABSENT || flows.src[flow] === NO_ADDRESS || flows.dst[flow] === NO_ADDRESS) return '';
  let ports = [flows.sport[flow], flows.dport[flow]];
  let oneWay = false;
  if (proto === ICMP || proto === ICMP6) {
    const type = flows.icmpType[flow];
    const counterpart = icmpCounterpart(proto, type) ?? ABSENT;
    oneWay = counterpart === ABSENT;
    ports = [type, oneWay ? flows.icmpCode[flow] : counterpart];
  }
  const hasPorts = WITH_PORTS.includes(proto);
  if (hasPorts && ports.includes(ABSENT)) return '';

  const ends = [addressWords(addresses, flows.src[flow]), addressWords(addresses, flows.dst[flow])];
  const differing = ends[0].findIndex((word, at) => word !== ends[1][at]);
  const descending = differing < 0 ? ports[0] > ports[1] : ends[0][differing] > ends[1][differing];
  if (descending && !oneWay) for (const pair of [ends, ports]) pair.reverse();

  const firstWord = ends.every(isIpv4) ? 3 : 0;
  let at = 2;
  for (const words of ends)
    for (let word = firstWord; word < 4; word++) at = tuple.writeUInt32BE(words[word], at);
  at = tuple.writeUInt16BE((proto & 0xff) << 8, at);
  if (hasPorts) for (const port of ports) at = tuple.writeUInt16BE(port & 0xffff, at);
  return `1:${hash('sha1', tuple.subarray(0, at), 'base64')}`;
}
