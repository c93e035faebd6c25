import { formatBytes, formatDuration, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { STATE, TCP } from '@shared/network/protocols';
import { selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { isKnown, portOf, protoOf, tcp } from '../../../network/ports';
import { FAILED, HEADER_BYTES, SERVED } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { firstFlow } from '../../kit/channels';
import { behaviourDetector, clue, doublings, type Habits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, endsOf, serviceWords } from '../../kit/words';

/** FTP, the portmappers and the remote shells agree on a fresh port for each session. */
const NEGOTIATING = new Set(tcp(21, 111, 135, 513, 514));
const FTP_DATA = 20;
/** A host with more open ports than this opens them as it goes. */
const FEW_PORTS = 12;
/** A service that restarts refuses connections for less than this. */
const RESTART_SECONDS = 300;

/** The behaviours with each TCP port on which an inside host accepted a connection, host by host. */
function listeners(scene: Scene): Rows[][] {
  const { src, dst, service, role, served, dstPackets } = scene.census;
  const accepts = (behaviour: BehaviourId): boolean => served[behaviour] > 0 && dstPackets[behaviour] > 0;
  const isServer = new Uint8Array(scene.inside.length);
  const isTcp = (behaviour: BehaviourId): boolean =>
    role[behaviour] === ROLE.plain && protoOf(service[behaviour]) === TCP && portOf(service[behaviour]) > 0;
  for (let behaviour = 0; behaviour < dst.length; behaviour++)
    if (accepts(behaviour) && isTcp(behaviour)) isServer[dst[behaviour]] = scene.inside[dst[behaviour]];

  return splitRows(
    selectRows(dst.length, (behaviour) => isServer[dst[behaviour]] && isTcp(behaviour)),
    1,
    dst,
  ).map((all) => {
    const negotiators = new Set(
      all
        .filter((behaviour) => NEGOTIATING.has(service[behaviour]) && accepts(behaviour))
        .map((behaviour) => src[behaviour]),
    );
    const isAgreed = (behaviour: BehaviourId): boolean =>
      !isKnown(service[behaviour]) &&
      (negotiators.has(src[behaviour]) ||
        scene.traffic.flows.sport[firstFlow(scene, behaviour)] === FTP_DATA);
    const open = new Set(
      all
        .filter((behaviour) => accepts(behaviour) && !isAgreed(behaviour))
        .map((behaviour) => service[behaviour]),
    );
    return splitRows(
      all.filter((behaviour) => open.has(service[behaviour])),
      1,
      service,
    );
  });
}

const hostIdentity = (scene: Scene, behaviour: BehaviourId): string =>
  `listener ${address(scene, scene.census.dst[behaviour])}`;
const identityOf = (scene: Scene, behaviour: BehaviourId): string =>
  `${hostIdentity(scene, behaviour)} ${serviceWords(scene.census.service[behaviour])}`;

function find(scene: Scene, habits: Habits): Candidate[] {
  const { dst, service, result } = scene.census;
  const { flows: table } = scene.traffic;
  const firstSeen = new Float64Array(scene.inside.length);
  for (let flow = table.count - 1; flow >= 0; flow--) {
    firstSeen[table.src[flow]] = table.start[flow];
    if (table.dstPackets[flow] > 0) firstSeen[table.dst[flow]] = table.start[flow];
  }
  const hosts = listeners(scene);
  const compare = comparer('Open ports per host', 'inside servers', 'count', () =>
    hosts.map((ports) => ports.length),
  );

  return hosts
    .filter((ports) => ports.length <= FEW_PORTS)
    .flatMap((ports) =>
      ports.flatMap((chosen): Candidate[] => {
        const [behaviour] = chosen;
        const all = flowsOf(scene.behaviours, chosen);
        const opening = all.findIndex((flow) => result[flow] === SERVED);
        const opened = table.start[all[opening]];
        // A connection that was already open when the capture began shows nothing new.
        if (table.state[all[opening]] === STATE.OTH) return [];
        const refusals = all
          .subarray(0, opening)
          .filter((flow) => result[flow] === FAILED && table.state[flow] === STATE.REJ);
        const wasClosed = refusals.length > 0 && opened - table.start[refusals[0]] >= RESTART_SECONDS;
        const isNew = hostIdentity(scene, behaviour) in habits && !(identityOf(scene, behaviour) in habits);
        const unlisted = !isKnown(service[behaviour]);
        const quiet = opened - firstSeen[dst[behaviour]];
        if (!wasClosed && !isNew && !(unlisted && quiet >= 6 * RESTART_SECONDS)) return [];
        const flows = all.subarray(opening);
        // Firewalls and tarpits complete handshakes too. A service says something.
        const speaks = (flow: FlowId): boolean =>
          table.dstBytes[flow] > HEADER_BYTES * (table.dstPackets[flow] + 1);
        if (!flows.some(speaks)) return [];
        return [
          {
            host: dst[behaviour],
            flows,
            clues: [
              clue(
                wasClosed ? 8 : 0,
                () => `It had refused ${plural(refusals.length, 'connection')} to this port before.`,
              ),
              clue(
                isNew ? 10 : 0,
                () => 'In the baseline the host accepts connections, but not on this port.',
              ),
              clue(unlisted ? 4 : 0, () => 'No common service uses this port.'),
              clue(
                Math.min(5, doublings(quiet, RESTART_SECONDS, 1)),
                () =>
                  `The host had been active for ${formatDuration(quiet)} without a connection to this port.`,
              ),
            ],
            describe() {
              const { from, to, on } = endsOf(
                scene,
                chosen.filter((member) => scene.census.served[member] > 0),
              );
              return {
                identity: identityOf(scene, behaviour),
                kind: 'new-listener',
                title: `${to.words} began to accept connections on ${on.words}`,
                why: `${plural(flows.length, 'flow')} from ${from.examples}, with ${formatBytes(sum(flows, table.srcBytes) + sum(flows, table.dstBytes))} in all.`,
                couldAlsoBe: 'Newly installed software, or a service that is seldom used.',
                checkNext: [
                  `Find the program that listens on ${to.first}.`,
                  `See what reached ${to.first} just before.`,
                ],
                severity: 'medium',
                comparison: compare(ports.length),
                subject: to.first,
                filter: allOf(to.filter, on.filter),
              };
            },
          },
        ];
      }),
    );
}

export const listenerDetector = behaviourDetector({
  id: 'listener',
  title: 'New listeners',
  description: 'An inside host that starts to accept connections on a port where it did not before.',
  family: 'service',
  needs: ['addresses', 'ports', 'times'],
  find,
  facts: (scene) =>
    listeners(scene).flatMap((ports) =>
      ports.flatMap(([behaviour]) => [hostIdentity(scene, behaviour), identityOf(scene, behaviour)]),
    ),
});
