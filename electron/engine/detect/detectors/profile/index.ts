import { group } from 'd3';
import { membersOf } from '../../../base/columns/groups';
import { joinRows, type Rows } from '../../../base/columns/rows';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, linkChannels } from '../../kit/channels';
import {
  behaviourDetector,
  clue,
  CONTACTS,
  NOISE_BITS,
  totalBits,
  type Candidate,
  type Clue,
} from '../../kit/define';
import { MEASURES, type MeasureName } from '../../kit/measures';
import { pollingExcuse } from '../../kit/polling';
import { conductClues, DISCOUNT_BITS, settingClues } from '../../kit/setting';
import { sameness } from '../../kit/sameness';
import { bulkOf, lastsLong } from '../../kit/traits';
import { measuredClue } from '../../kit/usual';
import { partyOf } from '../../kit/words';
import { describeProfile, isNoise } from './describe';
import { neighbourClues } from './neighbours';
import { findExcesses, hostExcess, type Excess } from './peers';
import { behaviourProfiles, spreadProfiles, type Profile } from './rows';

/** Only the most unusual are ranked among their neighbours. */
const MOST_RANKED = 1000;

const NO_ROUTINE: MeasureName[] = ['burst', 'open', 'names', 'refusedLogins'];

const FAMILIES = new Set(Object.values(MEASURES).map(({ family }) => family)).size;
const LOOKING_WIDELY = clue(
  -Math.log2(FAMILIES),
  () => `Of ${FAMILIES} kinds of measure, one stands out by chance more often.`,
);

const bestBits = ({ measured }: Profile): number => measured[0].bits;
const strongest = (profiles: Profile[]): Profile =>
  profiles.reduce((a, b) => (bestBits(b) > bestBits(a) ? b : a));

/** Related measures count once: the best family in full, and half of the second. */
function measureClues(scene: Scene, { members, measured }: Profile): Clue[] {
  return measured.slice(0, 2).map(({ measure, value }, place) => {
    const { bits, text } = measuredClue(scene, members[0], measure, value);
    return clue(bits / (1 + place), text);
  });
}

/** The flows that show a measure, since the rest of a behaviour may be the host's ordinary work. */
function flowsOfProfile({ behaviours, traffic }: Scene, members: Rows, measure: MeasureName): Rows {
  const flows = flowsOf(behaviours, members);
  if (measure === 'refusedLogins') {
    const refused = flows.filter((flow) => traffic.flows.failedLogins[flow] > 0);
    return refused.length > 0 ? refused : flows;
  }
  if (MEASURES[measure].family !== 'volume') return flows;
  return bulkOf(flows, measure === 'sent' ? traffic.flows.srcBytes : traffic.flows.dstBytes);
}

function candidateOf(
  scene: Scene,
  members: Rows,
  lead: Profile,
  context: Clue[],
  excess?: Excess,
): Candidate {
  const [[behaviour], [best]] = [lead.members, lead.measured];
  const flows = flowsOfProfile(scene, members, excess?.measure ?? best.measure);
  const clues = [...measureClues(scene, lead), ...context, LOOKING_WIDELY];
  const isCrowd = isNoise(scene, members, best);
  if (isCrowd)
    clues.push(
      clue(Math.min(0, NOISE_BITS - totalBits(clues)), () => 'Every public address gets such visitors.'),
    );
  return {
    host: scene.census.src[behaviour],
    flows,
    clues,
    summary: isCrowd,
    oneOfAll: lead.members.length === 1,
    describe: () => describeProfile(scene, members, flows, behaviour, best, excess),
  };
}

/** Behaviours that stand out for the same reason are one finding, where they are one channel. */
function channelCandidates(scene: Scene, profiles: Profile[]): Candidate[] {
  const excesses = findExcesses(scene);
  const profileOf = new Map<BehaviourId, Profile>(profiles.map((profile) => [profile.members[0], profile]));
  const ranked = profiles.toSorted((a, b) => bestBits(b) - bestBits(a)).slice(0, MOST_RANKED);
  const amongNeighbours = neighbourClues(
    scene,
    Uint32Array.from(ranked, ({ members }) => members[0]),
  );
  const reasonOf = ({ members, measured }: Profile): string =>
    excesses.has(members[0]) ? `excess ${members[0]}` : MEASURES[measured[0].measure].family;

  return [...group(ranked, reasonOf).values()].flatMap((alike) =>
    linkChannels(scene, Uint32Array.from(alike, ({ members }) => members[0]).sort()).map((channel) => {
      const lead = strongest([...channel].flatMap((behaviour) => profileOf.get(behaviour) ?? []));
      const [behaviour] = lead.members;
      const [{ measure }] = lead.measured;
      const excess = excesses.get(behaviour);
      // That others use the same party is no excuse for doing far more with it than they do.
      const context = excess
        ? [clue(excess.bits, () => `It ${excess.words(partyOf(scene, behaviour))}.`)]
        : settingClues(scene, channel, behaviour).filter(
            ({ excusesRoutine }) => !(excusesRoutine && NO_ROUTINE.includes(measure)),
          );
      const repeats = !excess && MEASURES[measure].family === 'repeats';
      const polling = repeats ? pollingExcuse(scene, channel) : undefined;
      context.push(
        clue(polling ? -DISCOUNT_BITS : 0, () => polling ?? ''),
        amongNeighbours(behaviour),
      );
      if (repeats && lastsLong(scene, behaviour))
        context.push(sameness(scene, membersOf(scene.behaviours, behaviour)));
      return candidateOf(scene, channel, lead, context, excess);
    }),
  );
}

/** All spreads of one host are one finding, and so is all that outsiders try in vain. */
function spreadCandidates(scene: Scene, profiles: Profile[]): Candidate[] {
  const { src, dst } = scene.census;
  const actorOf = ({ members, measured }: Profile): string => {
    if (measured[0].measure === 'rush') return `at ${dst[members[0]]}`;
    if (isNoise(scene, members, measured[0])) return 'outsiders';
    return `${src[members[0]]} ${measured[0].measure === 'parties'}`;
  };
  return [...group(profiles, actorOf).values()].map((alike) => {
    const lead = strongest(alike);
    const context = isInbound(scene, lead.members[0])
      ? []
      : [...conductClues(scene, lead.members), hostExcess(scene, lead)];
    return candidateOf(scene, joinRows(alike.map(({ members }) => members)), lead, context);
  });
}

function find(scene: Scene): Candidate[] {
  const singles = behaviourProfiles(scene);
  // An outsider that only knocks is one of the crowd, whatever stands out in its knocking.
  const isKnocker = ({ members }: Profile): boolean =>
    isInbound(scene, members[0]) && scene.census.served[members[0]] === 0;
  const knockers = singles.filter(
    (profile) => isKnocker(profile) && isNoise(scene, profile.members, profile.measured[0]),
  );
  const crowd = new Set(knockers);
  return [
    ...channelCandidates(
      scene,
      singles.filter((profile) => !crowd.has(profile)),
    ),
    ...spreadCandidates(scene, [...spreadProfiles(scene), ...knockers]),
  ];
}

export const profileDetector = behaviourDetector({
  id: 'profile',
  title: 'Unusual profiles',
  description:
    'Behaviours that stand out against ordinary networks and against their peers here, whatever their shape.',
  family: CONTACTS,
  general: true,
  implies: ['outlier'],
  needs: ['addresses'],
  find,
});
