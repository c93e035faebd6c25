import { formatCount, formatShare, plural } from '@shared/base/units';
import {
  countRows,
  distinct,
  joinRows,
  selectRows,
  splitRows,
  tallyValues,
  type Rows,
} from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { flowsOfEvents, mostWithin, someOf, timesOfEvents, within } from '../../kit/acts';
import { behaviourDetector, clue, doublings, NOISE_BITS, type Candidate, type Clue } from '../../kit/define';
import {
  fieldsOf,
  fieldsOfTarget,
  filterOfFlows,
  goesToVendor,
  isBrowsing,
  isInsider,
  pageNumbers,
  pageWords,
  pathOf,
  splitByPair,
  visitRequests,
  type Field,
} from '../../kit/requests';
import { behavioursOf, endsOf } from '../../kit/words';

const LEAST_PATHS = 40;
const LEAST_GUESSES = 12;
/** Without the bodies, it takes this many times as many requests. */
const UNREAD_FACTOR = 3;
/** Any public server gets fewer than this from one stranger every day. */
const NOISE = { paths: 1000, guesses: 100 };
const BOUT_SECONDS = 600;
const READ_BYTES = 4e6;
const MISSING = [400, 403, 404];
/** Players, maps and package managers ask for much that is not there, deep in a tree or of these types. */
const CONTENT =
  /(?:\/[^/]*){6}$|\.(?:png|jpe?g|gif|webp|svg|ico|ts|m4s|pbf|deb|rpm|pom|jar|sha1|pdb|xz|lzma|crl)$/i;
const LOGIN_PAGE = /log_?[io]n|sign_?-?in|j_security_check|xmlrpc\.php|\/auth(?:enticate)?(?:\.\w+)?$/i;
const PASSWORD = /pass(?:word|wd)?\]?$|pwd|^pw$/i;

interface Probing {
  what: keyof typeof NOISE;
  rows: Rows;
  count: number;
  clues: Clue[];
}

function missingPaths(scene: Scene, pair: Rows, isContent: (code: number) => boolean): Probing[] {
  const { http } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const rows = pair.filter(
    (row) =>
      MISSING.includes(http.status[row]) &&
      !isContent(http.uri[row]) &&
      /^(?:GET|HEAD|POST)$/.test(text(http.method[row])),
  );
  const count = distinct(rows, (row) => pageNumbers(scene)(http.uri[row]));
  if (
    count < LEAST_PATHS ||
    3 * rows.length < pair.length ||
    mostWithin(timesOfEvents(http, rows), BOUT_SECONDS) < LEAST_PATHS
  )
    return [];
  const clues = [
    clue(
      10 + Math.min(14, doublings(count, LEAST_PATHS, 3)),
      () =>
        `It asked for ${formatCount(count)} paths that are missing or forbidden, in ${formatShare(rows.length / pair.length)} of its requests.`,
    ),
    clue(isBrowsing(scene, rows[0]) ? -5 : 0, () => 'Crawlers and link checkers meet missing pages too.'),
  ];
  return [{ what: 'paths', rows, count, clues }];
}

function guessesAt(scene: Scene, page: Rows): Probing[] {
  const { http } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const rows = page.filter((row) => http.request_bytes[row] > 0 || /pass|pwd/i.test(text(http.uri[row])));
  const busiest = mostWithin(timesOfEvents(http, rows), BOUT_SECONDS);
  if (busiest < LEAST_GUESSES) return [];
  const passwords = new Set<string>();
  let bodies = 0;
  const note = (fields: Field[]): void => {
    const password = fields.find(({ place, name }) => place === 'parameter' && PASSWORD.test(name))?.raw;
    // A digest differs each time, even of the same password.
    if (password && !/^[\da-f]{32,}$|^.{43,}$/i.test(password)) passwords.add(password);
  };
  for (const row of rows) if (!(http.request_bytes[row] > 0)) note(fieldsOfTarget(text(http.uri[row])));
  visitRequests(scene, rows.slice(0, 8), READ_BYTES, (_, request) => {
    bodies++;
    note(fieldsOf(request));
  });
  if (passwords.size > 1) visitRequests(scene, rows, READ_BYTES, (_, request) => note(fieldsOf(request)));
  // Wrong guesses all get the same answer, and are not all of one length.
  const [usual] = tallyValues(rows, (row) => http.response_bytes[row] >> 6, 1).commonest;
  if (countRows(rows, (row) => http.response_bytes[row] >> 6 === usual) < 0.7 * rows.length) return [];
  if (passwords.size >= LEAST_GUESSES) {
    const bits = 14 + Math.min(12, doublings(passwords.size, LEAST_GUESSES, 3));
    return [
      {
        what: 'guesses',
        rows,
        count: passwords.size,
        clues: [
          clue(
            bits,
            () =>
              `It tried ${formatCount(passwords.size)} different passwords, and nearly all got the same answer.`,
          ),
        ],
      },
    ];
  }
  const isLikeGuessing =
    (bodies === 0 || passwords.size === 0) &&
    LOGIN_PAGE.test(pathOf(text(http.uri[rows[0]]))) &&
    busiest >= UNREAD_FACTOR * LEAST_GUESSES &&
    distinct(rows, (row) => http.request_bytes[row] || 0) >= 4;
  if (!isLikeGuessing) return [];
  const bits = 11 + Math.min(8, doublings(busiest, UNREAD_FACTOR * LEAST_GUESSES, 3));
  return [
    {
      what: 'guesses',
      rows,
      count: rows.length,
      clues: [
        clue(
          bits,
          () =>
            `It posted to a login page ${formatCount(rows.length)} times, and nearly always got the same answer.`,
        ),
      ],
    },
  ];
}

function candidateOf(scene: Scene, { what, rows, count, clues }: Probing, isNoise = false): Candidate {
  const { http } = scene.traffic.events;
  const flows = flowsOfEvents(http, rows);
  const host = scene.traffic.flows.src[flows[0]];
  return {
    host,
    flows,
    clues,
    summary: isNoise,
    describe() {
      const { from, to } = endsOf(scene, behavioursOf(scene, flows));
      const pages = [...new Set(Array.from(rows.slice(0, 3), (row) => pageWords(scene, row)))];
      const did = isNoise
        ? 'probed for pages or logins'
        : what === 'paths'
          ? `tried ${formatCount(count)} missing paths`
          : `made ${formatCount(count)} guesses at the login form ${pages[0]}`;
      return {
        identity: isNoise ? 'web probing' : `web ${what} ${from.first} > ${to.first}`,
        kind: isNoise ? 'background-scan' : what === 'paths' ? 'path-scan' : 'guessing',
        title: `${from.words} ${did} on ${to.words}`,
        why: `${plural(rows.length, 'request')}${within(timesOfEvents(http, rows))}, beginning with ${someOf(pages)}. ${clues[0].text()}`,
        couldAlsoBe:
          what === 'paths'
            ? 'A vulnerability scan that you ordered, or a link checker.'
            : 'A load test, or a gateway through which many people log in.',
        checkNext: [
          'Look for the few requests that got another answer than the rest.',
          `See what ${from.examples} asked for afterwards.`,
        ],
        severity: isNoise ? 'low' : what === 'guesses' && isInsider(scene, host) ? 'high' : 'medium',
        comparison: null,
        subject: isInsider(scene, host) ? from.first : to.first,
        filter: filterOfFlows(scene, flows),
        stage: isInsider(scene, host) ? 'outbound-scan' : 'inbound-scan',
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { flows, events } = scene.traffic;
  const { http } = events;
  const isContent = textReader(scene.traffic, (uri) => CONTENT.test(pathOf(uri).slice(-200)));
  const asked = selectRows(http.count, (row) => http.method[row] && !goesToVendor(scene, row));
  const found = splitByPair(scene, asked, LEAST_GUESSES).flatMap((pair) => [
    ...missingPaths(scene, pair, isContent),
    ...splitRows(pair, LEAST_GUESSES, (row) => pageNumbers(scene)(http.uri[row])).flatMap((page) =>
      guessesAt(scene, page),
    ),
  ]);
  const isNoise = ({ what, count, rows }: Probing): boolean =>
    !isInsider(scene, flows.src[http.flow[rows[0]]]) && count < NOISE[what];
  const candidates = found
    .filter((probing) => !isNoise(probing))
    .map((probing) => candidateOf(scene, probing));
  const noise = found.filter(isNoise);
  if (noise.length === 0) return candidates;
  const clues = [clue(NOISE_BITS, () => 'Every public web server is probed like this.')];
  return [
    ...candidates,
    candidateOf(scene, { ...noise[0], rows: joinRows(noise.map(({ rows }) => rows)), clues }, true),
  ];
}

export const webProbingDetector = behaviourDetector({
  id: 'web-probing',
  title: 'Web probing',
  description: 'A client that tries very many missing paths, or guesses at a login form.',
  family: 'web-probing',
  implies: ['payload'],
  needs: ['addresses'],
  quotesContent: true,
  find,
});
