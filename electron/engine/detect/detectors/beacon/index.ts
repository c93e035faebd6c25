import { plural } from '@shared/base/units';

import { selectRows, sum, topRow, type Rows } from '../../../base/columns/rows';
import { PROGRAM_LOGIN, REMOTE_LOGIN } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { FEWEST_CALLS } from '../../../traffic/behaviours/rhythm';
import type { Scene } from '../../../traffic/behaviours/scene';

import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isInternal, isOutbound, linkChannels } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, totalBits, type Candidate } from '../../kit/define';
import { comparer, type Compare } from '../../kit/histogram';
import { pollingExcuse } from '../../kit/polling';
import { DISCOUNT_BITS, isExplained, settingClues, stakeOf } from '../../kit/setting';
import { isStreaming, joinsPcs } from '../../kit/traits';
import { USUAL } from '../../kit/usual';
import { behaviourIdentity, endsOf, over, verb, wayWords } from '../../kit/words';
import { beatOf, type Beat } from './beats';
import { findRotations } from './rotations';

/** A handshake and a goodbye, with nothing between them. */
const EMPTY_CALL_BYTES = 180;

/** Towards an inside host, steady knocking is probing or guessing. It takes an exchange of data to be a beacon. */
function isKnocking(scene: Scene, behaviour: BehaviourId): boolean {
  const { attempts, served, service, srcBytes } = scene.census;
  return (
    2 * served[behaviour] < attempts[behaviour] ||
    srcBytes[behaviour] < EMPTY_CALL_BYTES * attempts[behaviour] ||
    REMOTE_LOGIN.has(service[behaviour]) ||
    (PROGRAM_LOGIN.has(service[behaviour]) && !joinsPcs(scene, behaviour))
  );
}

function candidateOf(
  scene: Scene,
  channel: Rows,
  lead: BehaviourId,
  beat: Beat,
  compare: Compare,
): Candidate {
  const { src, attempts } = scene.census;
  const flows = flowsOf(scene.behaviours, channel);
  const inbound = isInbound(scene, lead);
  const polling = beat.isDisguised ? undefined : pollingExcuse(scene, channel);
  return {
    host: src[lead],
    oneOfAll: true,
    flows,
    clues: [
      ...beat.clues,
      ...settingClues(scene, channel, lead, beat.isDisguised),
      clue(
        isStreaming(scene, lead) ? -DISCOUNT_BITS : 0,
        () => 'Each call fetches much, as when a stream comes in pieces.',
      ),
      clue(polling ? -DISCOUNT_BITS : 0, () => polling ?? ''),
    ],
    describe() {
      const { from, to, on, filter } = endsOf(scene, channel);
      const among = `${from.count > 1 ? `, from ${from.examples}` : ''}${to.count > 1 ? `, to ${to.examples}` : wayWords(scene, flows)}`;
      return {
        identity: behaviourIdentity(scene, channel[0]),
        kind: 'beacon',
        title: `${from.words} ${verb(from, 'call')} ${to.words} ${beat.pace}`,
        why: `${plural(beat.calls, 'call')} on ${on.words}${over(scene, flows)}${among}. ${beat.regularity()}`,
        couldAlsoBe: inbound
          ? 'An uptime monitor, or a client that polls this server.'
          : 'An update check, telemetry, a mail client or a monitoring agent.',
        checkNext: [
          inbound
            ? `Look up these requests in the logs of ${to.first}.`
            : `Find the program on ${from.first} that makes these connections.`,
          `Find out who runs ${inbound ? from.examples : to.examples}.`,
          'Sort the flows by size: a call that is larger than the rest may have carried a command or its result.',
        ],
        severity: polling && !isInternal(scene, lead) ? 'low' : stakeOf(scene, lead, beat.isDisguised),
        comparison: compare(attempts[lead]),
        subject: inbound ? to.first : from.first,
        filter,
        stage: isOutbound(scene, lead) ? 'control' : undefined,
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { attempts } = scene.census;
  const compare = comparer('Calls per behaviour', 'behaviours', 'count', () => attempts);
  const beats = new Map<BehaviourId, Beat>();
  const beating = selectRows(attempts.length, (behaviour) => {
    if (attempts[behaviour] < FEWEST_CALLS || isExplained(scene, behaviour, 'calls', attempts[behaviour]))
      return false;
    if (!isOutbound(scene, behaviour) && isKnocking(scene, behaviour)) return false;
    const beat = beatOf(scene, Uint32Array.of(behaviour));
    return beat && beats.set(behaviour, beat);
  });
  const beatAt = (behaviour: BehaviourId): Beat => beats.get(behaviour) as Beat;

  const steady = linkChannels(scene, beating, (behaviour) => beatAt(behaviour).signature).map((channel) => {
    const lead = topRow(channel, (behaviour) => totalBits(beatAt(behaviour).clues));
    return candidateOf(
      scene,
      channel,
      lead,
      { ...beatAt(lead), calls: sum(channel, (behaviour) => beatAt(behaviour).calls) },
      compare,
    );
  });
  const rotating = findRotations(scene).flatMap((channel) => {
    const beat = beatOf(scene, channel);
    if (!beat || beat.signature === 0) return [];
    const changes = clue(
      USUAL.traits.lonely,
      () =>
        `The rhythm shows only across ${plural(channel.length, 'party', 'parties')}, which it takes in turn.`,
    );
    return [
      candidateOf(
        scene,
        channel,
        topRow(channel, attempts),
        { ...beat, clues: [...beat.clues, changes] },
        compare,
      ),
    ];
  });
  return [...steady, ...rotating];
}

export const beaconDetector = behaviourDetector({
  id: 'beacon',
  title: 'Beacons',
  description:
    'A host that calls the same party on a timer, with or without jitter, or in the same way each time.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find,
});
