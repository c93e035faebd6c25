import { formatCount, formatDuration, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { selectRows, splitRows, sum, topRow } from '../../../base/columns/rows';
import { FILE_SHARING, protoOf } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, isOddConnection, isOutbound, settingClues } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, tailBits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conversationIdentity, lifetime, over, partiesOf } from '../../kit/words';
import { rhythmOf, TIMER_BITS } from '../beacon/rhythm';

/** Ordinary software gives up after a few attempts, or within a few minutes. */
const USUAL_ATTEMPTS = 4;
const USUAL_SECONDS = 300;
const BURST_SECONDS = 60;
const FAILING_SHARE = 0.8;

function find(scene: Scene): Candidate[] {
  const { attempts, failed, served, role, src, service, dstPackets } = scene.census;
  // A swarm's client retries its dead peers too, but backs off.
  const isRelentless = (row: number): boolean =>
    role[row] === ROLE.peer &&
    protoOf(service[row]) === TCP &&
    !FILE_SHARING.has(service[row]) &&
    rhythmOf(scene, row) !== undefined;
  const rows = selectRows(
    attempts.length,
    (row) =>
      failed[row] > USUAL_ATTEMPTS &&
      failed[row] >= FAILING_SHARE * attempts[row] &&
      (role[row] === ROLE.plain || isRelentless(row)) &&
      !isInbound(scene, row) &&
      // Inside a network, much UDP is never meant to be answered.
      (isOutbound(scene, row) || protoOf(service[row]) === TCP),
  );
  const compare = comparer('Failed attempts per conversation', 'conversations', 'count', () => failed);

  return splitRows(rows, 1, (row) => 2 * src[row] + Number(isOutbound(scene, row)), service).map((calls) => {
    const lead = topRow(calls, failed);
    const flows = flowsOf(scene.conversations, calls);
    const seconds = lifetime(scene, flows);
    const period = rhythmOf(scene, lead)?.period ?? 0;
    return {
      host: src[lead],
      flows,
      clues: [
        clue(
          tailBits(failed[lead], USUAL_ATTEMPTS, 2),
          () =>
            `It fails ${formatCount(failed[lead])} times with one address, where most software soon gives up.`,
        ),
        clue(
          tailBits(seconds, USUAL_SECONDS, 0.5),
          () => `It is still trying after ${formatDuration(seconds)}.`,
        ),
        clue(
          period > 0 ? TIMER_BITS / 2 : 0,
          () => `It retries about every ${formatDuration(period)}, and never backs off.`,
        ),
        ...settingClues(scene, calls),
      ],
      describe() {
        const { from, to, on, filter } = partiesOf(scene, calls);
        const [total, answers] = [sum(calls, attempts), sum(calls, served)];
        const how =
          answers > 0 ? 'hardly ever answer' : sum(calls, dstPackets) > 0 ? 'always refuse' : 'never answer';
        const burst = scene.traffic.provides.times && seconds < BURST_SECONDS;
        const pace = period > 0 ? `, about every ${formatDuration(period)}` : '';
        return {
          identity: conversationIdentity(scene, calls[0]),
          kind: 'dead-address',
          title: `${from.words} ${burst ? 'sent a burst of attempts to' : 'keeps calling'} ${to.count === 1 ? `${to.words}, which ${how}s` : `${formatCount(to.count)} addresses that ${how}`}`,
          why: `${plural(total, 'attempt')} on ${on.words}${over(scene, flows)}${pace}.${to.count > 1 ? ` The addresses are ${to.examples}.` : ''}`,
          couldAlsoBe: 'A device whose server was retired, or software that a firewall blocks.',
          checkNext: [
            `Find the program on ${from.first} that makes these attempts.`,
            `Find out who runs ${to.examples}, or once did.`,
            'See what else the host did just before the first attempt.',
          ],
          severity: isOddConnection(scene, lead) ? 'high' : 'medium',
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
