import { formatCount, formatDuration, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, splitRows, sum, topRow } from '../../../base/columns/rows';
import { FILE_SHARING, protoOf } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { rhythmOf } from '../../../traffic/behaviours/rhythm';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOddConnection, isOutbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { pollingExcuse } from '../../kit/polling';
import { isExplained, settingClues, stakeOf } from '../../kit/setting';
import { measuredClue } from '../../kit/usual';
import { behaviourIdentity, lifetime, over, endsOf, verb } from '../../kit/words';

/** Ordinary software gives up after a few attempts, or within a few minutes. */
const USUAL_ATTEMPTS = 4;
const USUAL_SECONDS = 300;
/** Of the programs that go on for longer, most back off. */
const RELENTLESS_BITS = 2;
const BURST_SECONDS = 60;
const FAILING_SHARE = 0.8;

function find(scene: Scene): Candidate[] {
  const { attempts, failed, served, role, src, service, party, clients, dstPackets } = scene.census;
  // A swarm's client retries its dead peers too, but backs off.
  const isRelentless = (behaviour: BehaviourId): boolean =>
    role[behaviour] === ROLE.peer &&
    protoOf(service[behaviour]) === TCP &&
    !FILE_SHARING.has(service[behaviour]) &&
    scene.profiles.beats[behaviour] > 0;
  const chosen = selectRows(
    attempts.length,
    (behaviour) =>
      failed[behaviour] > USUAL_ATTEMPTS &&
      failed[behaviour] >= FAILING_SHARE * attempts[behaviour] &&
      (isRelentless(behaviour) || !isExplained(scene, behaviour, 'failures', failed[behaviour])) &&
      !isInbound(scene, behaviour) &&
      // Inside a network, much UDP is never meant to be answered.
      (isOutbound(scene, behaviour) || protoOf(service[behaviour]) === TCP),
  );
  const compare = comparer('Failed attempts per behaviour', 'behaviours', 'count', () => failed);

  // Hosts that all call one dead party are one line, and so are the dead parties of one host.
  const ownerOf = (behaviour: BehaviourId): number =>
    clients[behaviour] > 1 && party[behaviour] !== 0
      ? -party[behaviour]
      : 2 * src[behaviour] + Number(isOutbound(scene, behaviour));

  // A list of peers has a port for each.
  const serviceKeyOf = (behaviour: BehaviourId): number =>
    role[behaviour] === ROLE.plain && isOddConnection(scene, behaviour) ? 0 : service[behaviour];

  return splitRows(chosen, 1, ownerOf, serviceKeyOf).map((calls) => {
    const lead = topRow(calls, failed);
    const flows = flowsOf(scene.behaviours, calls);
    const seconds = lifetime(scene, flows);
    const period = rhythmOf(scene, membersOf(scene.behaviours, lead))?.period ?? 0;
    return {
      host: src[lead],
      oneOfAll: true,
      flows,
      clues: [
        measuredClue(scene, lead, 'failures', failed[lead]),
        clue(
          doublings(seconds, USUAL_SECONDS, 0.5),
          () => `It is still trying after ${formatDuration(seconds)}.`,
        ),
        clue(
          period > 0 ? RELENTLESS_BITS : 0,
          () => `It retries about every ${formatDuration(period)}, and never backs off.`,
        ),
        ...settingClues(scene, calls, lead),
      ],
      describe() {
        const { from, to, on, filter } = endsOf(scene, calls);
        const [total, answers] = [sum(calls, attempts), sum(calls, served)];
        const how =
          answers > 0 ? 'hardly ever answer' : sum(calls, dstPackets) > 0 ? 'always refuse' : 'never answer';
        const burst = scene.traffic.provides.times && seconds < BURST_SECONDS;
        const pace = period > 0 ? `, about every ${formatDuration(period)}` : '';
        return {
          identity: behaviourIdentity(scene, calls[0]),
          kind: 'dead-address',
          title: `${from.words} ${burst ? 'sent a burst of attempts to' : `${verb(from, 'keep')} calling`} ${to.count === 1 ? `${to.words}, which ${how}s` : `${formatCount(to.count)} addresses that ${how}`}`,
          why: `${plural(total, 'attempt')} on ${on.words}${over(scene, flows)}${pace}.${to.count > 1 ? ` The addresses are ${to.examples}.` : ''}`,
          couldAlsoBe: 'A device whose server was retired, or software that a firewall blocks.',
          checkNext: [
            `Find the program on ${from.first} that makes these attempts.`,
            `Find out who runs ${to.examples}, or once did.`,
            'See what else the host did just before the first attempt.',
          ],
          severity: !burst && pollingExcuse(scene, calls.subarray(0, 1)) ? 'low' : stakeOf(scene, lead),
          comparison: compare(failed[lead]),
          subject: from.first,
          filter,
          stage: isOutbound(scene, lead) ? 'control' : undefined,
        };
      },
    };
  });
}

export const deadAddressDetector = behaviourDetector({
  id: 'dead-address',
  title: 'Dead addresses',
  description: 'A host that keeps calling an address which does not answer.',
  family: CONTACTS,
  needs: ['addresses'],
  find,
});
