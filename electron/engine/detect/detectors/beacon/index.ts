import { median } from '@shared/base/statistics';
import { formatBytes, formatDuration, formatShare, plural } from '@shared/base/units';
import { membersOf } from '../../../base/columns/groups';
import { countRows, selectRows, sum, topRow, valuesOf, type Rows } from '../../../base/columns/rows';
import { PROGRAM_LOGIN, REMOTE_LOGIN } from '../../../network/ports';
import { SERVED } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, isOddConnection, isOutbound, linkChannels, settingClues } from '../../kit/channels';
import {
  behaviourDetector,
  clue,
  CONTACTS,
  tailBits,
  totalBits,
  type Clue,
  type Candidate,
} from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conversationIdentity, over, partiesOf, verb } from '../../kit/words';
import { FEWEST_CALLS, isJitter, rhythmOf, TIMER_BITS } from './rhythm';

const USUAL_CALLS = 12;
const MOST_PERSISTENCE_BITS = 12;
/** Without a timer, it takes this many calls of one size. */
const FEWEST_COPIES = 100;
const ALIKE_SHARE = 0.8;
/** A download in pieces or an open page has a rhythm too, but not for hours. */
const LONG_ENOUGH_SECONDS = 4 * 3600;
/** A handshake and a goodbye, with nothing between them. */
const EMPTY_CALL_BYTES = 180;

interface Beat {
  calls: number;
  /** "every 60 s" */
  pace: string;
  jittered: boolean;
  /** The same for calls of about the same period and size, whichever address they go to; 0 without a timer. */
  signature: number;
  clues: Clue[];
}

/** Equal for values within about a tenth of each other. */
const roughly = (value: number): number => Math.round(10 * Math.log1p(value));

const bitsOf = (beat: Beat | undefined): number => totalBits(beat?.clues ?? []);

/** Any timer reaches any count in a capture that is long enough, and polls between inside hosts do so soon. */
function persistence(scene: Scene, row: number, calls: number, usual: number): number {
  const crosses = isOutbound(scene, row) || isInbound(scene, row);
  return Math.min(crosses ? MOST_PERSISTENCE_BITS : MOST_PERSISTENCE_BITS / 3, tailBits(calls, usual, 2));
}

/** Most calls are answered, and have the same size to within a tenth. */
function samenessOf({ traffic, census }: Scene, calls: Rows, bytes = traffic.flows.srcBytes): Clue {
  const size = median(valuesOf(calls, bytes));
  const alike = countRows(
    calls,
    (flow) => census.result[flow] === SERVED && Math.abs(bytes[flow] - size) <= size / 10,
  );
  const share = alike / calls.length;
  return clue(
    share >= ALIKE_SHARE ? 2 : 0,
    () => `${formatShare(share)} of the calls send about ${formatBytes(size)}.`,
  );
}

function timedBeat(scene: Scene, row: number): Beat | undefined {
  const { span } = scene.traffic;
  const rhythm = rhythmOf(scene, row);
  if (!rhythm || !span) return undefined;
  const { period, tolerance, beats, share, calls, gaps } = rhythm;
  const jittered = tolerance > 0.1 && beats >= 4 * USUAL_CALLS && share >= 0.9 && isJitter(gaps);
  const watched = Math.min(LONG_ENOUGH_SECONDS, (span.end - span.start) / 2);
  const clues = [
    clue(TIMER_BITS, () => {
      const kept = gaps.filter((gap) => Math.abs(gap - period) <= tolerance * period).sort();
      const limits =
        tolerance > 0.1
          ? `between ${formatDuration(kept[0])} and ${formatDuration(kept[kept.length - 1])}`
          : `within ${formatShare(tolerance)} of ${formatDuration(period)}`;
      return `${share === 1 ? 'All' : formatShare(share)} of the gaps are ${limits}.`;
    }),
    clue(
      persistence(scene, row, beats, USUAL_CALLS),
      () => `It keeps this up for ${plural(calls.length, 'call')}.`,
    ),
    samenessOf(scene, calls),
    clue(
      jittered ? 3 : 0,
      () => 'The gaps are spread evenly between fixed limits, as when a timer is disguised with jitter.',
    ),
    clue(
      -tailBits(watched, beats * period, 2),
      () => `The rhythm lasts only ${formatDuration(beats * period)}.`,
    ),
  ];
  return {
    calls: calls.length,
    pace: `${tolerance > 0.1 ? 'about ' : ''}every ${formatDuration(period)}`,
    jittered,
    signature: 1000 * roughly(period) + roughly(median(valuesOf(calls, scene.traffic.flows.srcBytes))),
    clues,
  };
}

/** A program that repeats one exchange at no fixed pace. */
function untimedBeat(scene: Scene, row: number): Beat | undefined {
  if (scene.census.attempts[row] < FEWEST_COPIES || !isOutbound(scene, row)) return undefined;
  const calls = membersOf(scene.conversations, row);
  const sameness = samenessOf(scene, calls);
  if (sameness.bits === 0 || samenessOf(scene, calls, scene.traffic.flows.dstBytes).bits === 0)
    return undefined;
  const repeats = clue(
    persistence(scene, row, calls.length, 2 * USUAL_CALLS),
    () => `It makes ${plural(calls.length, 'call')}, and gets an answer of the same size each time.`,
  );
  return {
    calls: calls.length,
    pace: 'again and again in the same way',
    jittered: false,
    signature: 0,
    clues: [sameness, repeats],
  };
}

/** Towards an inside host, steady knocking is probing or guessing. It takes an exchange of data to be a beacon. */
function isKnocking({ census: { attempts, served, service, srcBytes } }: Scene, row: number): boolean {
  return (
    2 * served[row] < attempts[row] ||
    srcBytes[row] < EMPTY_CALL_BYTES * attempts[row] ||
    REMOTE_LOGIN.has(service[row]) ||
    PROGRAM_LOGIN.has(service[row])
  );
}

function find(scene: Scene): Candidate[] {
  const { attempts, role, src } = scene.census;
  const beats = new Map<number, Beat>();
  const rows = selectRows(attempts.length, (row) => {
    if (attempts[row] < FEWEST_CALLS || role[row] !== ROLE.plain) return false;
    if (!isOutbound(scene, row) && isKnocking(scene, row)) return false;
    const [timed, untimed] = [timedBeat(scene, row), untimedBeat(scene, row)];
    const beat = untimed && bitsOf(untimed) > bitsOf(timed) ? untimed : timed;
    return beat && beats.set(row, beat);
  });
  const compare = comparer('Calls per conversation', 'conversations', 'count', () => attempts);

  return linkChannels(scene, rows, (row) => beats.get(row)?.signature ?? 0).map((channel) => {
    const lead = topRow(channel, (row) => bitsOf(beats.get(row)));
    const { pace, jittered, clues } = beats.get(lead) as Beat;
    const flows = flowsOf(scene.conversations, channel);
    return {
      host: src[lead],
      flows,
      clues: [...clues, ...settingClues(scene, channel)],
      describe() {
        const { from, to, on, filter } = partiesOf(scene, channel);
        const inbound = isInbound(scene, lead);
        const total = sum(channel, (row) => beats.get(row)?.calls ?? 0);
        return {
          identity: conversationIdentity(scene, channel[0]),
          kind: 'beacon',
          title: `${from.words} ${verb(from, 'call')} ${to.words} ${pace}`,
          why: `${plural(total, 'call')} on ${on.words}${over(scene, flows)}${to.count > 1 ? `, to ${to.examples}` : ''}. ${clues[0].text()}`,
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
          severity: isOddConnection(scene, lead) || (jittered && isOutbound(scene, lead)) ? 'high' : 'medium',
          comparison: compare(attempts[lead]),
          subject: inbound ? to.first : from.first,
          filter,
          stage: isOutbound(scene, lead) ? 'control' : undefined,
        };
      },
    };
  });
}

export const beaconDetector = behaviourDetector({
  id: 'beacon',
  title: 'Beacons',
  description:
    'A host that calls the same server on a timer, with or without jitter, or in the same way each time.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find,
});
