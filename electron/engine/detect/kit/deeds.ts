import { group, greatest } from 'd3';
import { plural } from '@shared/base/units';
import { distinct, uniqueRows, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { MEANING_OF_CALL, type Meaning } from '../../network/operations';
import { isMachineAccount } from '../../network/windows-codes';
import type { Scene } from '../../traffic/behaviours/scene';
import { eventTexts } from '../../traffic/events/readers';
import { hasFailed } from '../../traffic/flow-table';
import { hasRole } from '../../traffic/identities/roles';
import { boutsOf, castOf, isThroughout, someOf } from './acts';
import { clue, type Candidate, type Clue, type Description } from './define';

/** One event that bears on a deed. */
export interface Act {
  flow: number;
  time: number;
  /** The operation or file, as it may be shown. */
  what: string;
}

/** Something that one host does to another, and how rarely an ordinary host does it. */
export interface Deed {
  acts: Act[];
  /** Reads on from the actor and ends before the target: "created a service on". */
  did: string;
  bits: number;
  /** The kind of the finding that it leads, if that is narrower than its detector's. */
  kind?: string;
  /** Ordinary software does it too, so it is excused where other hosts do the same. */
  isCommon?: boolean;
  /** What else speaks for or against it, given one host's acts. Null if they are not this deed after all. */
  weigh?(acts: Act[], host: number): Clue[] | null;
}

/** The family of all detectors of deeds: one job takes several operations, which count once. */
export const OPERATIONS = 'operations';

/** Further deeds of one host are mostly steps of the same job. */
const FURTHER_SHARE = 1 / 3;
const ROUTINE_SECONDS = 2 * 3600;
const BOUT_SECONDS = 600;
const MANY_TARGETS = 4;
const SIGN_OF_MANAGEMENT_BITS = -16;

/** The RPC calls that mean something, in order of time. */
const callsByMeaning = derived(({ traffic }: Scene): Map<Meaning, Act[]> => {
  const { rpc } = traffic.events;
  const text = eventTexts(traffic);
  const calls = new Map<Meaning, Act[]>();
  for (let row = 0; row < rpc.count; row++) {
    const what = text(rpc.operation[row]);
    const meaning = MEANING_OF_CALL.get(`${text(rpc.interface_name[row])} ${what}`);
    if (!meaning) continue;
    if (!calls.has(meaning)) calls.set(meaning, []);
    calls.get(meaning)?.push({ flow: rpc.flow[row], time: rpc.time[row], what });
  }
  return calls;
});

export const callsThat = (scene: Scene, meaning: Meaning): Act[] => callsByMeaning(scene).get(meaning) ?? [];

export const timesOf = (acts: Act[]): number[] => acts.map(({ time }) => time);
export const flowsOfActs = (acts: Act[]): Rows => uniqueRows(Uint32Array.from(acts, ({ flow }) => flow));

/** Per host, the accounts under which it has logged in anywhere. */
const accountsByHost = derived(({ traffic }: Scene): Map<number, Set<string>> => {
  const { login } = traffic.events;
  const text = eventTexts(traffic);
  const accounts = new Map<number, Set<string>>();
  for (let row = 0; row < login.count; row++) {
    const host = traffic.flows.src[login.flow[row]];
    if (login.account[row] && text(login.result[row]) !== 'failure')
      accounts.set(host, (accounts.get(host) ?? new Set()).add(text(login.account[row]).toLowerCase()));
  }
  return accounts;
});

export const accountsOf = (scene: Scene, host: number): string[] => [
  ...(accountsByHost(scene).get(host) ?? []),
];

/** Per host, those that call it and are served. */
const callersByHost = derived(
  ({ traffic: { flows }, conversations }: Scene): Map<number, Map<number, number>> => {
    const callers = new Map<number, Map<number, number>>();
    for (let conversation = 0; conversation < conversations.count; conversation++) {
      const flow = conversations.members[conversations.offsets[conversation]];
      if (hasFailed(flows, flow)) continue;
      const since = callers.get(flows.dst[flow]) ?? new Map<number, number>();
      if (!since.has(flows.src[flow]))
        callers.set(flows.dst[flow], since.set(flows.src[flow], flows.start[flow]));
    }
    return callers;
  },
);

/** Doing the same to many hosts is also how ransomware spreads, so width alone excuses nothing. */
function managementClue(scene: Scene, host: number, acts: Act[]): Clue {
  const byTarget = [...group(acts, ({ flow }) => scene.traffic.flows.dst[flow])];
  const mostly = (test: (target: number, own: Act[]) => boolean): boolean =>
    byTarget.length >= MANY_TARGETS &&
    2 * byTarget.filter(([target, own]) => test(target, own)).length > byTarget.length;
  const excuse = (sign: string): Clue =>
    clue(
      SIGN_OF_MANAGEMENT_BITS,
      () => `It does the same to ${plural(byTarget.length, 'host')}, ${sign}, as a management server does.`,
    );

  if (mostly((_, own) => boutsOf(timesOf(own), BOUT_SECONDS) >= 3)) return excuse('again and again');
  // Every host calls its controller, and an intruder who holds one would be excused.
  const isServer =
    !hasRole(scene.traffic, host, 'controller') && !hasRole(scene.traffic, host, 'workstation');
  if (
    isServer &&
    mostly((target, [first]) => (callersByHost(scene).get(host)?.get(target) ?? Infinity) < first.time)
  )
    return excuse('which were its clients before');
  const accounts = accountsOf(scene, host);
  if (isServer && accounts.length > 0 && accounts.every(isMachineAccount) && mostly(() => true))
    return excuse('under its machine’s own account');
  return clue(
    isThroughout(scene, timesOf(acts), ROUTINE_SECONDS) ? SIGN_OF_MANAGEMENT_BITS / 2 : 0,
    () => 'It does so from start to end, like a scheduled job.',
  );
}

interface Done {
  deed: Deed;
  acts: Act[];
  clues: Clue[];
  bits: number;
}

function sentenceOf(scene: Scene, { deed, acts }: Pick<Done, 'deed' | 'acts'>): string {
  const { examples } = castOf(scene, flowsOfActs(acts));
  const whats = someOf([...new Set(acts.map(({ what }) => what))]);
  return `It ${deed.did} ${examples} (${whats}${acts.length > 1 ? `, ${plural(acts.length, 'time')}` : ''}).`;
}

function doneByHost(scene: Scene, deed: Deed): [host: number, Done][] {
  const { src, dst } = scene.traffic.flows;
  const actors = group(
    deed.acts.filter(({ flow }) => src[flow] !== dst[flow]),
    ({ flow }) => src[flow],
  );
  const others = actors.size - 1;
  const peers = clue(
    deed.isCommon ? -3 * Math.log2(Math.max(1, others)) : 0,
    () => `${plural(others, 'other host')} here do the same.`,
  );
  return [...actors].flatMap(([host, acts]): [number, Done][] => {
    const more = deed.weigh ? deed.weigh(acts, host) : [];
    if (!more) return [];
    const clues = [
      clue(deed.bits, () => sentenceOf(scene, { deed, acts })),
      ...more,
      peers,
      managementClue(scene, host, acts),
    ];
    return [[host, { deed, acts, clues, bits: clues.reduce((sum, { bits }) => sum + bits, 0) }]];
  });
}

type Advice = Pick<Description, 'kind' | 'couldAlsoBe' | 'checkNext' | 'severity' | 'stage'> & {
  stake: string;
};

/** One candidate for each host that does any of the deeds, named after the weightiest. */
export function candidatesOfDeeds(
  scene: Scene,
  deeds: Deed[],
  advise: (actor: string, targets: string, targetCount: number) => Advice,
): Candidate[] {
  const all = deeds.flatMap((deed) => doneByHost(scene, deed)).filter(([, { bits }]) => bits > 0);
  return [...group(all, ([host]) => host)].map(([host, pairs]) => {
    const own = pairs.map(([, done]) => done);
    const lead = greatest(own, ({ bits }) => bits) ?? own[0];
    const further = own.filter((done) => done !== lead);
    const flows = flowsOfActs(own.flatMap(({ acts }) => acts));
    return {
      host,
      flows,
      clues: [
        ...lead.clues,
        ...further.map((done) => clue(FURTHER_SHARE * done.bits, () => sentenceOf(scene, done))),
      ],
      describe() {
        const leading = flowsOfActs(lead.acts);
        const { actor, targets, examples } = castOf(scene, leading);
        const { stake, ...advice } = advise(actor, examples, distinct(leading, scene.traffic.flows.dst));
        const users = accountsOf(scene, host).filter((account) => !isMachineAccount(account));
        const as = users.length > 0 ? ` It was logged in as ${someOf(users)}.` : '';
        return {
          ...advice,
          identity: `${advice.kind} ${actor} > ${examples}`,
          kind: lead.deed.kind ?? advice.kind,
          title: `${actor} ${lead.deed.did} ${targets}`,
          why: `${[lead, ...further.slice(0, 2)].map((done) => sentenceOf(scene, done)).join(' ')}${as} ${stake}`,
          comparison: null,
          subject: actor,
          filter: castOf(scene, flows).filter,
        };
      },
    };
  });
}
