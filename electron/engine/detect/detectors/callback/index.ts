import { rollup } from 'd3';
import { formatBytes, formatDuration, plural } from '@shared/base/units';
import { STATE, TCP } from '@shared/network/protocols';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows, sum } from '../../../base/columns/rows';
import { isKnown, protoOf, servicesNamed, tcp } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { hasFailed } from '../../../traffic/flow-table';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { textAt } from '../../../traffic/text-dictionary';
import { firstFlow } from '../../kit/channels';
import { behaviourDetector, clue, type Candidate } from '../../kit/define';
import { behaviourIdentity, endsOf, lifetime, over, serviceWords } from '../../kit/words';

/** Their protocols have no connection in the other direction. */
const ONE_WAY = servicesNamed(
  'http',
  'tls',
  'other web',
  'test web',
  'smb',
  'smtp',
  'database',
  'data store',
  'irc',
);
/** Theirs do, on ports that are agreed as they go: FTP, both kinds of RPC, rsh, casting and calls. */
const TWO_WAY = new Set([
  ...servicesNamed('ftp', 'rpc', 'storage', 'rlogin', 'casting', 'sip'),
  ...tcp(1720),
]);
/** UPnP sends its events over HTTP, and players fetch from the phone that told them to. */
const EXPECTED = /^(?:http|ftp|dce.rpc|bittorrent)/;
const [AT_ONCE_SECONDS, SOON_SECONDS] = [5, 30];
const MOST_CALLS = 8;
const [SESSION_SECONDS, SESSION_PACKETS, STAGE_BYTES] = [15, 6, 50_000];

interface Callback {
  call: BehaviourId;
  request: FlowId;
}

function findCallbacks(scene: Scene): Callback[] {
  const { flows, texts } = scene.traffic;
  const { src, dst, service, role, served, attempts } = scene.census;
  const calls = selectRows(src.length, (call) => {
    if (protoOf(service[call]) !== TCP || isKnown(service[call]) || role[call] !== ROLE.plain) return false;
    const first = firstFlow(scene, call);
    return (
      served[call] > 0 &&
      attempts[call] <= MOST_CALLS &&
      src[call] !== dst[call] &&
      flows.state[first] !== STATE.OTH &&
      flows.sport[first] >= 1024 &&
      !EXPECTED.test(textAt(texts, flows.service[first]))
    );
  });
  if (calls.length === 0) return [];
  const pairs = new KeyIndex();
  const pairOf = (behaviour: BehaviourId): [number, number] => [
    Math.min(src[behaviour], dst[behaviour]),
    Math.max(src[behaviour], dst[behaviour]),
  ];
  for (const call of calls) pairs.add(...pairOf(call));
  const numberOf = (behaviour: BehaviourId): number => pairs.find(...pairOf(behaviour));
  const isCall = new Set(calls);

  return splitRows(
    selectRows(src.length, (behaviour) => numberOf(behaviour) >= 0),
    2,
    numberOf,
  ).flatMap((between) => {
    if (
      between.some(
        (behaviour) =>
          TWO_WAY.has(service[behaviour]) && served[behaviour] > 0 && !isScanned(scene, behaviour),
      )
    )
      return [];
    const inOrder = [...between]
      .filter((behaviour) => protoOf(service[behaviour]) === TCP)
      .sort((a, b) => firstFlow(scene, a) - firstFlow(scene, b));
    const call = inOrder.find((behaviour) => src[behaviour] !== src[inOrder[0]]);
    if (call === undefined || !isCall.has(call)) return [];
    const start = flows.start[firstFlow(scene, call)];
    const asked = between.filter(
      (behaviour) => src[behaviour] === dst[call] && ONE_WAY.has(service[behaviour]),
    );
    const request = flowsOf(scene.behaviours, asked).findLast(
      (flow) => flows.start[flow] <= start && !hasFailed(flows, flow),
    );
    return request !== undefined && start - flows.start[request] <= SOON_SECONDS ? [{ call, request }] : [];
  });
}

/** A handshake and a banner at most. */
const isScanned = ({ census }: Scene, behaviour: BehaviourId): boolean =>
  census.srcPackets[behaviour] <= 4 * census.attempts[behaviour];

function find(scene: Scene): Candidate[] {
  const { flows: table } = scene.traffic;
  const { src, dst, service } = scene.census;
  const callbacks = findCallbacks(scene);
  const perServer = rollup(
    callbacks,
    ({ length }) => length,
    ({ call }) => src[call],
  );
  const perPort = rollup(
    callbacks,
    ({ length }) => length,
    ({ call }) => service[call],
  );
  return callbacks.map(({ call, request }) => {
    const chosen = Uint32Array.of(call);
    const flows = flowsOf(scene.behaviours, chosen);
    const delay = table.start[flows[0]] - table.start[request];
    const asked = serviceWords(service[scene.behaviours.of[request]]);
    const given = sum(flows, table.dstBytes);
    const isSession =
      lifetime(scene, flows) >= SESSION_SECONDS &&
      Math.min(sum(flows, table.srcPackets), sum(flows, table.dstPackets)) >= SESSION_PACKETS;
    const alike = Math.max(
      perServer.get(src[call]) ?? 1,
      scene.inside[dst[call]] ? (perPort.get(service[call]) ?? 1) : 1,
    );
    const isStranger = !scene.inside[dst[call]];
    return {
      host: src[call],
      flows,
      clues: [
        clue(
          delay <= AT_ONCE_SECONDS ? 10 : 7,
          () =>
            `It called its own client ${formatDuration(delay)} after a request, on a port that no common service uses.`,
        ),
        clue(isSession ? 4 : 0, () => 'The connection stays open, and both sides speak.'),
        clue(given >= STAGE_BYTES ? 2 : 0, () => `The client sends ${formatBytes(given)} through it.`),
        clue(isStranger ? 3 : 0, () => 'The client is outside.'),
        clue(
          -4 * Math.log2(alike),
          () => `${plural(alike, 'client')} are called back alike, as the agents of one product are.`,
        ),
      ],
      describe() {
        const { from, to, on, filter } = endsOf(scene, chosen);
        return {
          identity: behaviourIdentity(scene, call),
          kind: 'callback',
          title: `${from.words} called its client ${to.words} back on ${on.words}`,
          why: `${formatDuration(delay)} after ${to.words} connected to it on ${asked}, the server opened its first connection in the other direction: ${plural(flows.length, 'flow')}${over(scene, flows)}. An exploit that opens a reverse shell looks like this.`,
          couldAlsoBe: 'A backup or management product whose server calls its agents, or a debugger.',
          checkNext: [
            `Read the request that ${to.first} sent just before.`,
            `Find the process on ${from.first} that opened the connection.`,
          ],
          severity: isStranger && isSession ? 'high' : 'medium',
          comparison: null,
          subject: from.first,
          filter,
          stage: 'control',
        };
      },
    };
  });
}

export const callbackDetector = behaviourDetector({
  id: 'callback',
  title: 'Servers that call back',
  description: 'A server that connects to its own client on an unlisted port, just after a request.',
  family: 'callback',
  needs: ['addresses', 'ports', 'times'],
  find,
});
