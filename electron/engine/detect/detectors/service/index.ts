import { formatBytes, formatCount, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import type { PortName } from '@shared/network/port-table';
import { distinct, selectRows, splitRows, sum } from '../../../base/columns/rows';
import { portOf, servicesNamed } from '../../../network/ports';
import { SERVED } from '../../../traffic/behaviours/attempts';
import { WAY } from '../../../traffic/behaviours/parties';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowId } from '../../../traffic/ids';
import { findText } from '../../../traffic/text-dictionary';
import { isInbound, isOutbound } from '../../kit/channels';
import { behaviourDetector, clue, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, behavioursOf, over, endsOf } from '../../kit/words';

const tcpPorts = (...names: PortName[]): number[] => [...servicesNamed(...names)].map(portOf);

/** Where each protocol belongs. Web protocols run anywhere, and only count on a port that is another's. */
const HOME_PORTS: Record<string, readonly number[]> = {
  ssh: tcpPorts('ssh', 'other ssh', 'netconf'),
  telnet: tcpPorts('telnet'),
  ftp: tcpPorts('ftp'),
  smtp: tcpPorts('smtp'),
  irc: tcpPorts('irc'),
  rdp: tcpPorts('rdp'),
  smb: tcpPorts('smb'),
  http: tcpPorts('http'),
  tls: tcpPorts('tls', 'smtp', 'mailbox'),
  dns: tcpPorts('dns'),
};
const ROAMING = new Set(['http', 'tls', 'dns']);
/** Ports that firewalls leave open, which is why other protocols hide on them. */
const LEFT_OPEN = new Set([22, 53, 80, 123, 443]);

function find(scene: Scene): Candidate[] {
  const { flows: table, texts } = scene.traffic;
  const { service, dport, dst, src, srcBytes, dstBytes, dstPackets } = table;
  const names = new Map(Object.keys(HOME_PORTS).map((name) => [findText(texts, name), name]));
  const isMisplaced = (flow: FlowId): boolean => {
    const name = service[flow] === 0 ? undefined : names.get(service[flow]);
    if (!name || dport[flow] < 0 || HOME_PORTS[name].includes(dport[flow])) return false;
    if (scene.parties.way[flow] === WAY.proxy) return false;
    if (scene.census.result[flow] !== SERVED || dstPackets[flow] === 0) return false;
    // Outsiders try every protocol on every port; that says nothing about what is served there.
    return !ROAMING.has(name) || (LEFT_OPEN.has(dport[flow]) && !isInbound(scene, scene.behaviours.of[flow]));
  };

  return splitRows(
    selectRows(table.count, isMisplaced),
    1,
    dst,
    (flow) => 65536 * service[flow] + dport[flow],
  ).map((flows) => {
    const [first] = flows;
    const name = names.get(service[first]) ?? '';
    const label = name.toUpperCase();
    const port = dport[first];
    const behaviour = scene.behaviours.of[first];
    const hidden = LEFT_OPEN.has(port) && !ROAMING.has(name);
    const clients = distinct(flows, src);
    return {
      host: isOutbound(scene, behaviour) ? src[first] : dst[first],
      flows,
      clues: [
        clue(
          hidden ? 14 : 9,
          () =>
            `${label} belongs on port ${HOME_PORTS[name][0]}${LEFT_OPEN.has(port) ? `, and port ${port} is one that firewalls leave open` : ''}.`,
        ),
        clue(-doublings(clients, 2, 2), () => `${formatCount(clients)} hosts use it there.`),
      ],
      describe() {
        const { from, on } = endsOf(scene, behavioursOf(scene, flows));
        const server = address(scene, dst[first]);
        const perPort = new Uint32Array(65536);
        for (let flow = 0; flow < table.count; flow++)
          if (service[flow] === service[first] && dport[flow] >= 0) perPort[dport[flow]]++;
        const compare = comparer(`${label} flows per port`, 'ports', 'count', () => perPort.filter(Boolean));
        return {
          identity: `${name} at ${server} ${on.first}`,
          kind: 'misplaced-service',
          title: `${from.words} spoke ${label} with ${server} on ${on.words}`,
          why: `${plural(flows.length, 'flow')} with ${formatBytes(sum(flows, srcBytes) + sum(flows, dstBytes))}${over(scene, flows)}. The content is ${label}, which usually runs on port ${HOME_PORTS[name][0]}.`,
          couldAlsoBe: 'A service that its owner moved to another port, or one behind port forwarding.',
          checkNext: [
            `Ask who set up ${label} on ${server}.`,
            'Read the first bytes of a flow, which often name the software.',
          ],
          severity: hidden ? 'high' : 'medium',
          comparison: compare(perPort[port]),
          subject: isOutbound(scene, behaviour) ? from.first : server,
          filter: allOf(`dst = ${server}`, on.filter, `service = "${name}"`),
        };
      },
    };
  });
}

export const serviceDetector = behaviourDetector({
  id: 'service',
  title: 'Services out of place',
  description: 'A protocol, known by its content, on a port where it does not belong.',
  family: 'service',
  implies: ['payload'],
  needs: ['addresses', 'ports'],
  find,
});
