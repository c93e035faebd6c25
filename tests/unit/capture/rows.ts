import { addressText } from '@engine/traffic/address-book';
import { textAt } from '@engine/traffic/text-dictionary';
import type { Traffic } from '@engine/traffic/traffic';
import { STATE_NAMES, TUNNEL_NAMES } from '@shared/network/protocols';
import { readCapture } from '../../support/captures';
import { EPOCH } from '../../support/traffic';

export const WEB = { src: '10.0.0.1', dst: '192.0.2.1', dport: 80 };

/** Flows as plain objects. */
export function rowsOf({ flows, addresses, texts }: Traffic) {
  return Array.from({ length: flows.count }, (_, flow) => ({
    record: flows.record[flow],
    start: Number((flows.start[flow] - EPOCH).toFixed(6)),
    proto: flows.proto[flow],
    src: addressText(addresses, flows.src[flow]),
    sport: flows.sport[flow],
    dst: addressText(addresses, flows.dst[flow]),
    dport: flows.dport[flow],
    state: STATE_NAMES[flows.state[flow]],
    packets: [flows.srcPackets[flow], flows.dstPackets[flow]],
    bytes: [flows.srcBytes[flow], flows.dstBytes[flow]],
    service: textAt(texts, flows.service[flow]),
    name: textAt(texts, flows.name[flow]),
    url: textAt(texts, flows.url[flow]),
    reply: flows.reply[flow],
    logins: [flows.logins[flow], flows.failedLogins[flow]],
    tunnel: TUNNEL_NAMES[flows.tunnel[flow]],
    outer: [addressText(addresses, flows.outerSrc[flow]), addressText(addresses, flows.outerDst[flow])],
  }));
}

export const readRows = async (content: Parameters<typeof readCapture>[0]) =>
  rowsOf(await readCapture(content));
