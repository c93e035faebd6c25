import { bisector, group } from 'd3';
import { formatDuration, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { CERTAINTY, TECHNIQUES, type Technique } from '../../../network/injection';
import { isKnown, protoOf, WEB } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { firstFlow, isOutbound } from '../../kit/channels';
import { clue, totalBits, type Candidate, type Clue } from '../../kit/define';
import { pageWords } from '../../kit/requests';
import { isVendorLink } from '../../kit/traits';
import { address, behaviourIdentity, endsOf, partyOf } from '../../kit/words';
import type { Attempt } from './attempts';

/** A server's calls to one party, which began just after an injection. */
export interface Sequel {
  attempt: Attempt;
  calls: Rows;
  delay: number;
  clues: Clue[];
}

/** These can make a server open a connection. */
const RUNS: Technique[] = ['command', 'lookup', 'template', 'code', 'object', 'inclusion', 'entity'];
const [AT_ONCE_SECONDS, SOON_SECONDS, LATER_SECONDS] = [5, 60, 600];
const MOST_COMPARED = 200;
const LEAST_BITS = 11;

function mentions(text: string, party: string): boolean {
  const at = text.toLowerCase().indexOf(party);
  return at >= 0 && !/\w/.test((text[at - 1] ?? '') + (text[at + party.length] ?? ''));
}

function sequelsOf(
  scene: Scene,
  attempts: Attempt[],
  parties: Rows[],
  isRefused: (row: number) => boolean,
): Sequel[] {
  const { flows, events, span } = scene.traffic;
  const { dst, service, role } = scene.census;
  const timeOf = ({ row }: Attempt): number => events.http.time[row];
  const clientOf = ({ row }: Attempt): number => flows.src[events.http.flow[row]];
  const startOf = (behaviour: BehaviourId): number => flows.start[firstFlow(scene, behaviour)];
  const seconds = Math.max(SOON_SECONDS, span ? span.end - span.start : 0);
  const runs = (attempt: Attempt): boolean => RUNS.includes(attempt.technique) && !isRefused(attempt.row);
  const minutes = new Set(attempts.filter(runs).map((attempt) => Math.floor(timeOf(attempt) / SOON_SECONDS)))
    .size;

  const found = parties.flatMap((calls): (Sequel & { isTied: boolean })[] => {
    const [first] = calls;
    const end = bisector(timeOf).right(attempts, startOf(first));
    const before = attempts
      .slice(Math.max(0, end - MOST_COMPARED), end)
      .filter((attempt) => startOf(first) - timeOf(attempt) <= LATER_SECONDS);
    const names = [partyOf(scene, first), address(scene, dst[first])];
    const naming = before.findLast(({ text }) => names.some((name) => mentions(text, name)));
    const own = before.findLast((attempt) => clientOf(attempt) === dst[first]);
    const attempt = naming ?? own ?? before.findLast(runs);
    if (!attempt) return [];
    const delay = startOf(first) - timeOf(attempt);
    const isTied = (naming ?? own) !== undefined;
    const isOdd = protoOf(service[first]) === TCP && !isKnown(service[first]) && !WEB.has(service[first]);
    // Any request may make a server ask its database or its resolver.
    const isErrand =
      role[first] !== ROLE.plain || isVendorLink(scene, first) || !(isOdd || isOutbound(scene, first));
    if (!isTied && (isErrand || delay > SOON_SECONDS)) return [];
    if (!naming && role[first] !== ROLE.plain) return [];
    const clues = [
      clue(
        delay <= AT_ONCE_SECONDS ? 16 : 13,
        () => `Its first connection to this party began ${formatDuration(delay)} after the request.`,
      ),
      clue(isTied ? 10 : 0, () =>
        naming ? 'The request names this party.' : 'This party sent the request.',
      ),
      clue(isOdd ? 6 : 0, () => 'No common service uses the port.'),
    ];
    return [{ attempt, calls, delay, clues, isTied }];
  });

  // A host that meets new parties all the time, or is probed all the time, has such pairs by chance.
  const others = parties.length - found.length;
  const chance = clue(
    -3 * Math.log2(1 + (others * minutes * SOON_SECONDS) / seconds),
    () => `At other times it calls ${plural(others, 'new party', 'new parties')}.`,
  );
  return found
    .map((sequel) => (sequel.isTied ? sequel : { ...sequel, clues: [...sequel.clues, chance] }))
    .filter(({ clues }) => totalBits(clues) >= LEAST_BITS);
}

export function findSequels(
  scene: Scene,
  attempts: Attempt[],
  isRefused: (row: number) => boolean,
): Sequel[] {
  const { flows, events, provides } = scene.traffic;
  const { src, dst, party } = scene.census;
  const byServer = group(
    attempts.filter(({ certainty }) => certainty > CERTAINTY.hint),
    ({ row }) => flows.dst[events.http.flow[row]],
  );
  if (!provides.times || byServer.size === 0) return [];
  const calls = selectRows(src.length, (call) => byServer.has(src[call]) && src[call] !== dst[call]).sort(
    (a, b) => firstFlow(scene, a) - firstFlow(scene, b),
  );
  return splitRows(calls, 1, src).flatMap((own) => {
    const parties = splitRows(own, 1, party, (call) => (party[call] === 0 ? dst[call] : 0));
    return sequelsOf(scene, byServer.get(src[own[0]]) ?? [], parties, isRefused);
  });
}

export function candidateOfSequel(scene: Scene, { attempt, calls, delay, clues }: Sequel): Candidate {
  const { flows, events } = scene.traffic;
  return {
    host: scene.census.src[calls[0]],
    flows: flowsOf(scene.behaviours, calls.toSorted()),
    clues,
    describe() {
      const { from, to, on, filter } = endsOf(scene, calls);
      const attacker = address(scene, flows.src[events.http.flow[attempt.row]]);
      return {
        identity: behaviourIdentity(scene, calls[0]),
        kind: 'callback',
        title: `${from.words} called ${to.words} on ${on.words} just after an injected request`,
        why: `${attacker} sent ${TECHNIQUES[attempt.technique]} to ${pageWords(scene, attempt.row)}, and ${formatDuration(delay)} later the server connected to ${to.words} for the first time. That is how an exploit fetches its code or opens a reverse shell.`,
        couldAlsoBe:
          'A vulnerability scan that you ordered, or a connection that the server would have made anyway.',
        checkNext: [
          'Read what passed in these connections.',
          `Find the process on ${from.first} that opened them, and what it started.`,
        ],
        severity: 'high',
        comparison: null,
        subject: from.first,
        filter,
        stage: 'control',
      };
    },
  };
}
