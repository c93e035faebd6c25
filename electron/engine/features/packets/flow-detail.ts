import type { FlowDetail, FlowEnd } from '@shared/api/packets';
import { ABSENT, protocolName, STATE_NAMES, TUNNEL_NAMES } from '@shared/network/protocols';
import { addressText } from '../../traffic/address-book';
import { communityId } from '../../traffic/community-id';
import { flowFields } from '../../traffic/fields/flow-fields';
import { flowKey } from '../../traffic/flow-identity';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import { icmpName, replyName } from './names';

export function flowDetail(traffic: Traffic, flow: number): FlowDetail {
  const { flows, addresses, texts } = traffic;
  const file = traffic.files[flows.file[flow]];
  const end = (side: 'src' | 'dst', port: number): FlowEnd => ({
    address: addressText(addresses, flows[side][flow]),
    port: port === ABSENT ? null : port,
    packets: flowFields(traffic)[`${side}_packets`].at(flow),
    bytes: flowFields(traffic)[`${side}_bytes`].at(flow),
  });
  const [accepted, refused] = [flows.logins[flow], flows.failedLogins[flow]];
  const outerEnds = [flows.outerSrc[flow], flows.outerDst[flow]].map((code) => addressText(addresses, code));
  return {
    flow,
    key: flowKey(traffic, flow),
    file: file.name,
    record: flows.record[flow],
    start: traffic.provides.times ? flows.start[flow] : NaN,
    duration: flows.duration[flow],
    proto: protocolName(flows.proto[flow]),
    ends: [end('src', flows.sport[flow]), end('dst', flows.dport[flow])],
    state: STATE_NAMES[flows.state[flow]],
    service: textAt(texts, flows.service[flow]),
    name: textAt(texts, flows.name[flow]),
    more: {
      Message:
        flows.icmpType[flow] === ABSENT || traffic.table
          ? ''
          : icmpName(flows.proto[flow], flows.icmpType[flow]),
      Request: textAt(texts, flows.url[flow]),
      Reply: replyName(flows.reply[flow]),
      Logins: accepted + refused > 0 ? `${accepted} accepted, ${refused} refused` : '',
      Tunnel: flows.tunnel[flow] ? `${TUNNEL_NAMES[flows.tunnel[flow]]}, ${outerEnds.join(' → ')}` : '',
      Label: textAt(texts, flows.label[flow]),
    },
    communityId: communityId(traffic, flow),
    evidence: file.layout ? 'bytes' : file.packetCount > 0 ? 'rows' : 'none',
  };
}
