import { greatest, group, rollup } from 'd3';
import { formatCount, plural } from '@shared/base/units';
import type { Severity } from '@shared/findings/finding';
import { FAINT_BITS } from '@shared/findings/ranking';
import { CERTAINTY, TECHNIQUES } from '../../../network/injection';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts } from '../../../traffic/events/readers';
import { flowsOfEvents, isThroughout, someOf, timesOfEvents, within } from '../../kit/acts';
import {
  behaviourDetector,
  clue,
  doublings,
  NOISE_BITS,
  totalBits,
  type Candidate,
  type Clue,
} from '../../kit/define';
import {
  fieldWords,
  filterOfFlows,
  isBrowsing,
  isInsider,
  outputInAnswers,
  pageNumbers,
  pageWords,
} from '../../kit/requests';
import { behavioursOf, endsOf, partyOf } from '../../kit/words';
import { findAttempts, type Attempt } from './attempts';
import { candidateOfSequel, findSequels, type Sequel } from './sequels';

/** By CERTAINTY. */
const BITS = [3, 14, 22];
const MOST_VARIETY_BITS = 9;
/** Outsiders that may each have a finding. */
const MOST_NAMED = 3;
const HABIT_CLIENTS = 3;
const ROUTINE_SECONDS = 2 * 3600;
/** Reading answers is for the few attackers that a capture is about, not for the Internet's crowd. */
const MOST_READ = 50;

/** One client's attempts on one server. */
interface Attack {
  client: number;
  attempts: Attempt[];
  clues: Clue[];
  /** The server did as it was told. */
  hasWorked: boolean;
}

/** A redirect turns a request away too, unless it follows a form. An error within the application does not. */
function isRefused({ traffic }: Scene, row: number): boolean {
  const { status, method } = traffic.events.http;
  if (status[row] === 302 || status[row] === 303) return eventTexts(traffic)(method[row]) !== 'POST';
  return status[row] >= 300 && status[row] !== 500;
}

const rowsOf = (attempts: Attempt[]): Uint32Array => Uint32Array.from(attempts, ({ row }) => row).sort();

const leadOf = (scene: Scene, attempts: Attempt[]): Attempt =>
  greatest(attempts, ({ certainty, row }) => 2 * certainty + Number(!isRefused(scene, row))) ?? attempts[0];

function attacksAmong(scene: Scene, all: Attempt[], sequels: Sequel[]): Attack[] {
  const { flows, events } = scene.traffic;
  const { http } = events;
  const clientOf = ({ row }: Attempt): number => flows.src[http.flow[row]];
  const placeOf = ({ row, field, technique }: Attempt): string =>
    `${flows.dst[http.flow[row]]} ${pageNumbers(scene)(http.uri[row])} ${field.name} ${technique}`;
  const insiders = rollup(
    all,
    (own) => new Set(own.map(clientOf).filter((host) => scene.inside[host])).size,
    placeOf,
  );
  const followed = new Map(sequels.map((sequel) => [sequel.attempt, sequel]));

  return [...group(all, ({ row }) => scene.behaviours.of[http.flow[row]]).values()].map((attempts, at) => {
    const lead = leadOf(scene, attempts);
    const client = clientOf(lead);
    const variety = new Set(attempts.map(({ text }) => text)).size;
    const sequel = attempts.map((attempt) => followed.get(attempt)).find(Boolean);
    const served = attempts.filter(
      ({ row, certainty }) => certainty > CERTAINTY.hint && !isRefused(scene, row),
    );
    const output = at < MOST_READ ? outputInAnswers(scene, flowsOfEvents(http, rowsOf(served))) : undefined;
    const sharers = insiders.get(placeOf(lead)) ?? 0;
    const places = new Set(attempts.map(placeOf)).size;
    const isHabit = lead.certainty < CERTAINTY.sure || ['sql', 'script'].includes(lead.technique);
    const isRoutine =
      places === 1 && isThroughout(scene, timesOfEvents(http, rowsOf(attempts)), ROUTINE_SECONDS);
    const clues = [
      clue(
        BITS[lead.certainty],
        () =>
          `A request has the grammar of ${TECHNIQUES[lead.technique]}: ${fieldWords(lead.field, lead.text)}.`,
      ),
      clue(
        Math.min(lead.certainty === CERTAINTY.hint ? 3 : MOST_VARIETY_BITS, doublings(variety, 1, 2)),
        () => `It tried ${formatCount(variety)} different values.`,
      ),
      clue(
        sequel ? 10 : 0,
        () => `The server then called ${sequel && partyOf(scene, sequel.calls[0])} for the first time.`,
      ),
      clue(output ? 10 : 0, () => `An answer holds ${output}.`),
      clue(
        isBrowsing(scene, lead.row) && variety < 3 ? -7 : 0,
        () => 'People search the web for code, and paste it into forms.',
      ),
      clue(
        isHabit && scene.inside[client] && sharers >= HABIT_CLIENTS ? -14 : 0,
        () =>
          `${plural(sharers, 'inside host')} send the like in this field, so the application may work that way.`,
      ),
      clue(
        isRoutine && scene.inside[client] ? -14 : 0,
        () => 'It fills this one field so from start to end, like a scheduled job.',
      ),
    ];
    return { client, attempts, clues, hasWorked: (sequel ?? output) !== undefined };
  });
}

function candidateOf(scene: Scene, attacks: Attack[], severity: Severity, clues: Clue[]): Candidate {
  const { http } = scene.traffic.events;
  const attempts = attacks.flatMap((attack) => attack.attempts);
  const rows = rowsOf(attempts);
  const flows = flowsOfEvents(http, rows);
  const [{ client }] = attacks;
  return {
    host: client,
    flows,
    clues,
    summary: attacks.length > 1 || severity === 'low',
    describe() {
      const { from, to } = endsOf(scene, behavioursOf(scene, flows));
      const lead = leadOf(scene, attempts);
      const telling = attempts.filter(
        ({ certainty }) => certainty >= Math.min(lead.certainty, CERTAINTY.likely),
      );
      const techniques = [...new Set([lead, ...telling].map(({ technique }) => TECHNIQUES[technique]))];
      const pages = [...new Set([lead, ...telling].map(({ row }) => pageWords(scene, row)))];
      const refused = rows.filter((row) => isRefused(scene, row)).length;
      const answered = rows.filter((row) => http.status[row] > 0).length - refused;
      const outcome =
        answered + refused === 0
          ? 'No answer was seen.'
          : `The server answered ${formatCount(answered)} and refused ${formatCount(refused)}.`;
      const what =
        techniques.length > 2
          ? `${techniques[0]} and ${techniques.length - 1} other kinds of injection`
          : someOf(techniques);
      const isOutward =
        isInsider(scene, client) &&
        (isBrowsing(scene, lead.row) || !scene.inside[scene.traffic.flows.dst[flows[0]]]);
      const isNoise = severity === 'low';
      return {
        identity: isNoise
          ? 'refused injections'
          : `injection ${attacks.length > 1 ? 'others' : from.first} > ${to.first}`,
        kind: isNoise ? 'background-injection' : 'injection',
        title: isNoise
          ? `${from.words} probed ${to.words} with injected requests, and none was served`
          : `${from.words} sent ${what} to ${pages.length === 1 && lead.field.place !== 'path' ? `${pages[0]} on ` : ''}${to.words}`,
        why: `${plural(rows.length, 'request')}${within(timesOfEvents(http, rows))} to ${someOf(pages)}, such as one with ${fieldWords(lead.field, lead.text)}. ${outcome}`,
        couldAlsoBe: isNoise
          ? 'The everyday probing that every public web server gets.'
          : 'A vulnerability scan that you ordered, or an application that passes code in its requests.',
        checkNext: [
          'Read the answers: an error message, a delay or another size shows that the input was interpreted.',
          `See what ${to.examples} did next, and whether its software is up to date.`,
        ],
        severity,
        comparison: null,
        subject: isOutward ? from.first : to.first,
        filter: filterOfFlows(scene, flows),
        stage: isNoise ? 'inbound-scan' : isOutward ? 'outbound-scan' : 'inbound-exploit',
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { flows, events } = scene.traffic;
  const { http } = events;
  const attempts = findAttempts(scene);
  const sequels = findSequels(scene, attempts, (row) => isRefused(scene, row));
  const attacks = attacksAmong(scene, attempts, sequels)
    .filter(({ clues }) => totalBits(clues) >= FAINT_BITS)
    .sort((a, b) => totalBits(b.clues) - totalBits(a.clues));
  const isGrave = ({ client, hasWorked }: Attack): boolean => hasWorked || isInsider(scene, client);
  const strangers = attacks.filter((attack) => !isGrave(attack));
  // A lone request without an answer may have taken its server over. In a crowd it met a port that speaks no HTTP.
  const gotThrough = ({ row, certainty }: Attempt): boolean =>
    certainty > CERTAINTY.hint &&
    !isRefused(scene, row) &&
    (http.status[row] > 0 || strangers.length <= MOST_NAMED);
  const served = strangers.filter((attack) => attack.attempts.some(gotThrough));
  const refused = strangers.filter((attack) => !attack.attempts.some(gotThrough));
  const crowds = group(served.slice(MOST_NAMED), ({ attempts: [{ row }] }) => flows.dst[http.flow[row]]);
  const noise = clue(
    NOISE_BITS,
    () => 'The requests have the grammar of injections, but come from outside and were not served.',
  );
  return [
    ...attacks.filter(isGrave).map((attack) => candidateOf(scene, [attack], 'high', attack.clues)),
    ...served.slice(0, MOST_NAMED).map((attack) => candidateOf(scene, [attack], 'medium', attack.clues)),
    ...[...crowds.values()].map((crowd) => candidateOf(scene, crowd, 'medium', crowd[0].clues)),
    ...(refused.length > 0 ? [candidateOf(scene, refused, 'low', [noise])] : []),
    ...sequels.map((sequel) => candidateOfSequel(scene, sequel)),
  ];
}

export const injectionDetector = behaviourDetector({
  id: 'injection',
  title: 'Injected requests',
  description:
    'Web requests that carry SQL, commands, paths or code, and servers that call out just after one.',
  family: 'injection',
  implies: ['payload'],
  needs: ['addresses'],
  quotesContent: true,
  find,
});
