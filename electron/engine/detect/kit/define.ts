import { sharedColumn } from '@shared/base/memory';
import { largest, sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import type { Account, Reason } from '@shared/findings/finding';
import { FAINT_BITS, SERIOUS_BITS } from '@shared/findings/ranking';
import { splitRows, type Rows } from '../../base/columns/rows';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Claim, Detector, DetectorInfo } from './detector';
import { behaviourIdentity, conversationIdentity } from './words';

/** A reason whose sentence is only written if it is going to be read. */
export interface Clue {
  bits: number;
  text: () => string;
  /** It excuses what goes on steadily, but not a rush, a great variety or refused logins. */
  excusesRoutine?: boolean;
}

export type Description = Account & Pick<Claim, 'identity' | 'kind'>;

export interface Candidate {
  /** The address code of the host that acts. */
  host: number;
  flows: Rows;
  clues: Clue[];
  /** It sums up a crowd, and so was not picked out of many. */
  summary?: boolean;
  /** Any behaviour of its host might have turned out so, which makes it cheaper on a busy host. */
  oneOfAll?: boolean;
  /** For a behaviour without flows. */
  span?: TimeRange;
  describe(): Description;
}

/** The bits that each behaviour had in the baseline, by identity. */
export type Habits = Record<string, number>;

type Definition = Omit<DetectorInfo, 'unit' | 'version'> & {
  version?: number;
  /** Everything that has the shape of the behaviour, however weakly, or the reason why nothing can be judged. */
  find(scene: Scene, habits: Habits): Candidate[] | string;
  /** Identities that are plain facts of a scene, such as its open ports. In a baseline they are no longer news. */
  facts?(scene: Scene): string[];
};

/** Detectors that all rest on who contacts whom, how often and with how much. */
export const CONTACTS = 'contacts';

/** What the noise of the Internet is worth, however much of it there is: one line, far down the list. */
export const NOISE_BITS = 12;

/** The thresholds allow for a host with this many behaviours. */
const ORDINARY_BEHAVIOURS = 64;
/** What takes the shape of an attack is rare enough in a network of this many hosts. */
const ORDINARY_HOSTS = 32;
const SETTLED_BITS = 100;
const THRESHOLD_BITS = 4;
const MOST_DESCRIBED = 1000;
const MOST_MEMBERS = 16;
const MOST_HABITS = 5000;

export const clue = (bits: number, text: () => string): Clue => ({ bits, text });

/**
 * For what ordinary traffic holds too seldom to measure: the surprise of reaching `value` where `usual` is nothing
 * special, on a Pareto tail in which each doubling adds `perDoubling` bits. Otherwise use `measuredClue`.
 */
export function doublings(value: number, usual: number, perDoubling: number): number {
  return value > usual ? perDoubling * Math.log2(value / usual) : 0;
}

export function totalBits(clues: readonly { bits: number }[]): number {
  return sumOf(clues, ({ bits }) => bits);
}

interface Weighed {
  candidate: Candidate;
  search: Clue;
  bits: number;
}

/** Per address code, the behaviours that it began and that no role explains. */
function countSearched({ census: { src, role }, inside }: Scene): Uint32Array {
  const searched = new Uint32Array(inside.length);
  for (let behaviour = 0; behaviour < src.length; behaviour++)
    if (role[behaviour] === ROLE.plain) searched[src[behaviour]]++;
  return searched;
}

/**
 * Charges each candidate for the search that found it: the bits to pick it among the like candidates of its host, or
 * among all that a busy host does, and those to pick the host: in full among outsiders, and half within, since a larger network has more hands. What
 * other inside hosts do plays no part.
 */
function weigh(scene: Scene, candidates: Candidate[]): Weighed[] {
  const { inside, census } = scene;
  const rivals = new Map<number, number>();
  for (const { host, clues, summary } of candidates)
    if (!summary && totalBits(clues) >= FAINT_BITS) rivals.set(host, (rivals.get(host) ?? 0) + 1);
  const strangers = [...rivals.keys()].filter((host) => !inside[host]).length;
  const searched = candidates.some(({ oneOfAll }) => oneOfAll) ? countSearched(scene) : [];
  return candidates
    .map((candidate) => {
      const { host, summary, oneOfAll } = candidate;
      const alike = rivals.get(host) ?? 1;
      const own = oneOfAll ? Math.max(alike, searched[host] / ORDINARY_BEHAVIOURS) : alike;
      const hosts = Math.max(1, inside[host] ? census.activeHosts : strangers);
      const searchedHosts = inside[host]
        ? Math.sqrt(oneOfAll ? hosts : Math.max(1, hosts / ORDINARY_HOSTS))
        : hosts;
      const among = [
        hosts > 1 && plural(hosts, 'host'),
        own > alike
          ? `the ${formatCount(searched[host])} behaviours of this host`
          : alike > 1 && `${alike} such candidates on this host`,
      ];
      const search = clue(
        summary ? 0 : -Math.log2(own * searchedHosts),
        () => `Among ${among.filter(Boolean).join(' and ')}, some stand out by chance.`,
      );
      return { candidate, search, bits: totalBits(candidate.clues) + search.bits };
    })
    .filter(({ bits }) => bits > 0)
    .sort((a, b) => b.bits - a.bits);
}

/** A candidate's behaviours by name, each with its share of the flows. The busiest stand for all. */
function sharesOf(scene: Scene, { flows }: Candidate): { names: string[]; share: number }[] {
  const sets = splitRows(flows, 1, scene.behaviours.of)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_MEMBERS);
  const total = sumOf(sets, ({ length }) => length);
  return sets.map((own) => ({
    names: [behaviourIdentity(scene, scene.behaviours.of[own[0]]), conversationIdentity(scene, own[0])],
    share: own.length / total,
  }));
}

/** Matched by overlap, so that it does not matter which of its behaviours came first. */
function habitBits(scene: Scene, candidate: Candidate, identity: string, habits: Habits): number {
  const members = sharesOf(scene, candidate);
  const known = ({ names }: { names: string[] }): number =>
    Math.max(...names.map((name) => habits[name] ?? 0));
  const isMember = members.some(({ names }) => names.includes(identity));
  const overlap = sumOf(members, (member) => (known(member) > 0 ? member.share : 0));
  return Math.max(isMember ? 0 : (habits[identity] ?? 0), overlap * largest(members.map(known)));
}

/** How `habits` name a behaviour that somebody has judged benign. */
const excusedName = (identity: string): string => `benign: ${identity}`;

export function withExcused(habits: Habits, identities: string[]): Habits {
  return { ...habits, ...Object.fromEntries(identities.map((identity) => [excusedName(identity), 1])) };
}

/** What would be an alarm by itself does not become usual by going on, or an intruder would be safer by the day. */
function staysListed(
  scene: Scene,
  { candidate, bits }: Weighed,
  { severity, identity }: Description,
  habits: Habits,
): boolean {
  // Other detectors may add what it lacks to an alarm, so it is held to the step below.
  if (severity === 'low' || bits < (severity === 'high' ? FAINT_BITS : SERIOUS_BITS)) return false;
  const excused = sumOf(sharesOf(scene, candidate), ({ names, share }) =>
    excusedName(names[0]) in habits ? share : 0,
  );
  return excused <= 0.5 && !(excusedName(identity) in habits);
}

function claimOf(scene: Scene, weighed: Weighed, habits?: Habits): Claim {
  const { candidate, search, bits: own } = weighed;
  const description = candidate.describe();
  const usual = habits ? Math.min(own, habitBits(scene, candidate, description.identity, habits)) : 0;
  const isRunning = !!habits && usual > 0 && staysListed(scene, weighed, description, habits);
  const habit = clue(isRunning ? 0 : -usual, () => 'The baseline shows the same behaviour.');
  const clues = [...candidate.clues.toSorted((a, b) => b.bits - a.bits), search, habit];
  const reasons: Reason[] = clues
    .filter(({ bits }) => bits !== 0)
    .map(({ bits, text }) => ({ text: text(), bits }));
  const bits = Math.max(0, totalBits(reasons));

  // A copy, because a view would take its whole buffer along to another thread.
  return {
    ...description,
    inBaseline: isRunning ? 'running' : usual > 0 && own >= FAINT_BITS ? 'explained' : undefined,
    flows: candidate.flows.slice(),
    span: candidate.span,
    score: bits,
    bits,
    reasons,
  };
}

let zeros = sharedColumn(Float32Array, 0);

/** Most detectors find nothing, and those share one column. */
function noScores(count: number): Float32Array {
  if (zeros.length !== count) zeros = sharedColumn(Float32Array, count);
  return zeros;
}

/** Makes a detector of a search for candidates. Weighing and the baseline work alike for all of them. */
export function behaviourDetector({ find, facts, ...about }: Definition): Detector<Habits, object, null> {
  return {
    version: 1,
    ...about,
    // These count a rare port or party themselves.
    implies: [...(about.implies ?? []), ...(about.family === CONTACTS ? ['simplicity'] : [])],
    unit: 'bits',
    learnsHabits: true,
    defaults: {},

    learn(scene, _parameters, earlier) {
      const candidates = find(scene, {});
      const habits = { ...earlier };
      for (const fact of facts?.(scene) ?? []) habits[fact] = SETTLED_BITS;
      if (typeof candidates === 'string') return habits;
      for (const { candidate } of weigh(scene, candidates).slice(0, MOST_HABITS)) {
        for (const name of [
          candidate.describe().identity,
          ...sharesOf(scene, candidate).map(({ names }) => names[0]),
        ])
          habits[name] = Math.max(habits[name] ?? 0, totalBits(candidate.clues));
      }
      return habits;
    },

    score(scene, { model }) {
      const candidates = find(scene, model ?? {});
      if (typeof candidates === 'string') return { abstains: candidates };
      const [standing, { count }] = [weigh(scene, candidates), scene.traffic.flows];
      const flowScores = standing.length > 0 ? sharedColumn(Float32Array, count) : noScores(count);
      const claims: Claim[] = [];
      for (const weighed of standing) {
        let { bits } = weighed;
        if (claims.length < MOST_DESCRIBED) {
          const behaviour = claimOf(scene, weighed, model);
          bits = behaviour.bits;
          // One that the baseline explains still holds its flows, or they would come back as outliers.
          claims.push(behaviour);
        }
        for (const flow of weighed.candidate.flows) if (bits > flowScores[flow]) flowScores[flow] = bits;
      }
      return { flowScores, threshold: THRESHOLD_BITS, claims, detail: null };
    },
  };
}
