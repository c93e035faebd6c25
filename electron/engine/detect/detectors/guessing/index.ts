import { formatBytes, formatCount, formatDuration, formatShare, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import {
  countRows,
  distinct,
  joinRows,
  selectRows,
  splitRows,
  sum,
  topRow,
  type Rows,
} from '../../../base/columns/rows';
import { REMOTE_LOGIN } from '../../../network/ports';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { firstFlow, isInbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, NOISE_BITS, doublings, type Candidate } from '../../kit/define';
import { comparer, type Compare } from '../../kit/histogram';
import { behaviourIdentity, behavioursOf, over, endsOf } from '../../kit/words';
import { isKnock } from '../scan/probes';
import { findTries, isShortSession, type Tries } from './tries';

const USUAL_TRIES = 4;
/** With more outside guessers than this, they are told as one crowd. */
const FEW_GUESSERS = 3;

interface Context {
  scene: Scene;
  tries: (behaviour: BehaviourId) => Tries;
  compare: Compare;
}

/** The guesser's logins by other doors of the same host, which it first used after it began to guess. */
function laterLogins(scene: Scene, { behaviour, sessions }: Tries): Rows {
  const { src, dst, service, served } = scene.census;
  const doors = selectRows(
    src.length,
    (other) =>
      other !== behaviour &&
      src[other] === src[behaviour] &&
      dst[other] === dst[behaviour] &&
      served[other] > 0 &&
      REMOTE_LOGIN.has(service[other]) &&
      firstFlow(scene, other) > sessions[0],
  );
  return flowsOf(scene.behaviours, doors).filter((flow) => !isKnock(scene, flow));
}

function guesser({ scene, tries, compare }: Context, chosen: Rows): Candidate {
  const total = sum(chosen, (behaviour) => tries(behaviour).count);
  const lead = tries(
    topRow(chosen, (behaviour) => (tries(behaviour).success >= 0 ? Infinity : tries(behaviour).count)),
  );
  const { refused, alike, bytes, success, working } = lead;
  const later = success >= 0 ? laterLogins(scene, lead) : new Uint32Array();
  // Where verdicts can be read, the rest of the behaviour is the work of other users.
  const own =
    refused > 0
      ? [...chosen].map((behaviour) => tries(behaviour).sessions)
      : [flowsOf(scene.behaviours, chosen)];
  const flows = joinRows([...own, later, success >= 0 ? Uint32Array.of(success) : later]);
  const inbound = isInbound(scene, lead.behaviour);
  const table = scene.traffic.flows;
  const afterwards = (): string =>
    refused > 0
      ? 'Then a login was accepted.'
      : `Then one session lasted ${formatDuration(table.duration[success])} and moved ${formatBytes(table.srcBytes[success] + table.dstBytes[success])}.`;
  return {
    host: scene.census.src[lead.behaviour],
    flows,
    clues: [
      clue(doublings(total, USUAL_TRIES, 2.5), () => `It tries to log in ${formatCount(total)} times.`),
      refused > 0
        ? clue(8, () => `The server was seen to refuse ${plural(refused, 'login')}.`)
        : clue(
            4 * alike,
            () => `${formatShare(alike)} of the sessions end after about ${formatBytes(bytes)}.`,
          ),
      clue(success >= 0 ? 6 : 0, afterwards),
      clue(
        -doublings(1 + working, 1, 4),
        () => `In between, ${plural(working, 'session')} did real work, so the client may know the password.`,
      ),
      clue(
        later.length > 0 ? 4 : 0,
        () => `It went on to use ${endsOf(scene, behavioursOf(scene, later)).on.examples} of the same host.`,
      ),
    ],
    describe() {
      const { from, to, on, filter } = endsOf(scene, chosen);
      const what = refused > 0 ? 'refused login' : 'short session';
      return {
        identity: `logins ${behaviourIdentity(scene, chosen[0])}`,
        kind: 'guessing',
        title: `${from.words} tried ${formatCount(total)} times to log in to ${to.words}${success < 0 ? '' : refused > 0 ? ', and got in' : ', and may have got in'}`,
        why: `${plural(total, what)} on ${on.words}${over(scene, flows)}. ${success >= 0 ? afterwards() : working > 0 ? `${plural(working, 'longer session')} came in between.` : 'None looks like a success.'}`,
        couldAlsoBe:
          'A script or a mail client with an outdated password, or automation that opens many short sessions.',
        checkNext: [
          `Look for accepted logins from ${from.first} in the logs of ${to.examples}.`,
          success >= 0
            ? `See what ${to.first} did afterwards, and change the account's password.`
            : `Ask whether ${on.words} needs to be open to ${from.first}.`,
        ],
        severity: inbound && success < 0 ? 'medium' : 'high',
        comparison: compare(lead.count),
        subject: inbound ? to.first : from.first,
        filter,
        stage: inbound ? (success >= 0 ? 'inbound-exploit' : 'inbound-scan') : 'outbound-scan',
      };
    },
  };
}

/** All outside guessers of one service, also those that try only once or twice. */
function crowd({ scene, compare }: Context, busiest: Rows, apart: Set<number>): Candidate {
  const { src, service, served } = scene.census;
  const aim = service[busiest[0]];
  const joinsIn = (behaviour: BehaviourId): boolean =>
    service[behaviour] === aim &&
    isInbound(scene, behaviour) &&
    !apart.has(behaviour) &&
    isShortSession(scene, firstFlow(scene, behaviour));
  const members = new Set(busiest);
  const chosen = selectRows(
    src.length,
    (behaviour) => members.has(behaviour) || (REMOTE_LOGIN.has(aim) && joinsIn(behaviour)),
  );
  const flows = flowsOf(scene.behaviours, chosen);
  const total = countRows(flows, (flow) => isShortSession(scene, flow));
  return {
    host: NO_ADDRESS,
    flows,
    summary: true,
    clues: [
      clue(
        Math.min(NOISE_BITS + 1, doublings(total, USUAL_TRIES, 2.5)),
        () => `${plural(total, 'attempt')} to log in, as every such port on the Internet gets.`,
      ),
    ],
    describe() {
      const { from, to, on } = endsOf(scene, chosen);
      return {
        identity: `logins from outside on ${on.first}`,
        kind: 'background-guessing',
        title: `${plural(from.count, 'outside host')} tried to log in to ${to.words} on ${on.words}`,
        why: `${plural(total, 'short session')}${over(scene, flows)}. None looks like a success.`,
        couldAlsoBe: 'The guessing that every login port on the Internet gets.',
        checkNext: [
          `Look for accepted logins in the logs of ${to.examples}.`,
          'Allow keys only, or put the port behind a VPN.',
        ],
        severity: 'low',
        comparison: compare(served[topRow(chosen, served)]),
        subject: to.count === 1 ? to.first : '',
        filter: allOf(to.filter, on.filter, 'inbound'),
        stage: 'inbound-scan',
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { src, service, served } = scene.census;
  const byRow = new Map(findTries(scene).map((tries) => [tries.behaviour, tries]));
  const context: Context = {
    scene,
    tries: (behaviour) => byRow.get(behaviour) as Tries,
    compare: comparer('Sessions per behaviour', 'behaviours', 'count', () => served.filter(Boolean)),
  };
  const chosen = Uint32Array.from(byRow.keys());
  const inVain = chosen.filter(
    (behaviour) => isInbound(scene, behaviour) && context.tries(behaviour).success < 0,
  );
  const crowds = splitRows(inVain, 1, service).filter((set) => distinct(set, src) > FEW_GUESSERS);
  const apart = new Set(chosen);
  for (const set of crowds) for (const behaviour of set) apart.delete(behaviour);
  return [
    ...splitRows(Uint32Array.from(apart), 1, src, service).map((set) => guesser(context, set)),
    ...crowds.map((set) => crowd(context, set, apart)),
  ];
}

export const guessingDetector = behaviourDetector({
  id: 'guessing',
  title: 'Password guessing',
  description: 'Runs of refused logins or short sessions, and whether one of them got in.',
  family: CONTACTS,
  implies: ['payload'],
  needs: ['addresses', 'ports'],
  find,
});
