import { median } from '@shared/base/statistics';
import { formatDuration, formatShare } from '@shared/base/units';
import { sum, valuesOf, type Rows } from '../../../base/columns/rows';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { isJittered, rhythmOf, type TimedCalls } from '../../../traffic/behaviours/rhythm';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isOutbound } from '../../kit/channels';
import { clue, doublings, totalBits, type Clue } from '../../kit/define';
import { sameness } from '../../kit/sameness';
import { callsLoneSite, commonSize } from '../../kit/traits';
import { measuredClue, USUAL } from '../../kit/usual';
import { lifetime } from '../../kit/words';
import { roughly } from './rotations';

/** Without a timer, it takes this many calls of one size. */
const FEWEST_COPIES = 100;
const FASTEST_RATE = 5;
/** A download in pieces or an open page has a rhythm too, but not for hours. */
const LONG_ENOUGH_SECONDS = 2 * 3600;

export interface Beat {
  calls: number;
  /** "every 60 s" */
  pace: string;
  /** One sentence on how regular it is. */
  regularity: () => string;
  /** Its jitter is wide, and it is kept up for long. */
  isDisguised: boolean;
  /** The same for calls of about the same period and size, whichever party they go to; 0 without a timer. */
  signature: number;
  clues: Clue[];
}

function describeGaps({ gaps, period, tolerance, share }: TimedCalls): string {
  const kept = gaps.filter((gap) => Math.abs(gap - period) <= tolerance * period).sort();
  const limits =
    tolerance > 0.1
      ? `between ${formatDuration(kept[0])} and ${formatDuration(kept[kept.length - 1])}`
      : `within ${formatShare(tolerance)} of ${formatDuration(period)}`;
  return `${share === 1 ? 'All' : formatShare(share)} of the gaps are ${limits}.`;
}

function timedBeat(scene: Scene, chosen: Rows, flows: Rows): Beat | undefined {
  const { span, flows: table } = scene.traffic;
  const rhythm = rhythmOf(scene, flows);
  if (!rhythm || !span) return undefined;
  const { period, tolerance, beats, calls } = rhythm;
  const jittered = isJittered(rhythm);
  const watched = Math.min(LONG_ENOUGH_SECONDS, (span.end - span.start) / 4);
  return {
    calls: calls.length,
    pace: `${tolerance > 0.02 ? 'about ' : ''}every ${formatDuration(period)}`,
    regularity: () => describeGaps(rhythm),
    isDisguised: jittered && tolerance > 0.1 && beats * period >= watched,
    signature: 1000 * roughly(period) + roughly(median(valuesOf(calls, table.srcBytes))),
    clues: [
      measuredClue(scene, chosen[0], 'beats', beats),
      sameness(scene, calls),
      clue(
        jittered ? USUAL.traits.jittered : 0,
        () => 'The gaps are spread evenly between fixed limits, as when a timer is disguised with jitter.',
      ),
      clue(
        -doublings(watched, beats * period, 1),
        () => `The rhythm lasts only ${formatDuration(beats * period)}.`,
      ),
    ],
  };
}

/** A program that repeats one exchange at no fixed pace. */
function untimedBeat(scene: Scene, chosen: Rows, flows: Rows): Beat | undefined {
  const calls = sum(chosen, scene.census.attempts);
  if (calls < FEWEST_COPIES || !(isOutbound(scene, chosen[0]) || callsLoneSite(scene, chosen[0])))
    return undefined;
  // Several a second are a load, not a call home.
  if (scene.traffic.provides.times && calls > FASTEST_RATE * lifetime(scene, flows)) return undefined;
  const alike = sameness(scene, flows);
  if (alike.bits === 0 || !commonSize(scene, flows, scene.traffic.flows.dstBytes)) return undefined;
  return {
    calls,
    pace: 'again and again in the same way',
    regularity: () => `${alike.text()} The answers are as alike.`,
    isDisguised: false,
    signature: 0,
    clues: [measuredClue(scene, chosen[0], 'calls', calls), alike],
  };
}

/** The beat of some behaviours taken as one, if they have any. */
export function beatOf(scene: Scene, chosen: Rows): Beat | undefined {
  const flows = flowsOf(scene.behaviours, chosen);
  const [timed, untimed] = [timedBeat(scene, chosen, flows), untimedBeat(scene, chosen, flows)];
  return untimed && totalBits(untimed.clues) > totalBits(timed?.clues ?? []) + 1
    ? untimed
    : (timed ?? untimed);
}
