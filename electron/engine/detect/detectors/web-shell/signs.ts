import { bisectRight, group, pairs } from 'd3';
import { median } from '@shared/base/statistics';
import { formatCount, formatDuration, plural } from '@shared/base/units';
import { countRows, distinct, selectRows, type Rows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import { ADMINISTRATION } from '../../../network/ports';
import { claimsBrowser, isServerPage } from '../../../network/web-software';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { timesOfEvents } from '../../kit/acts';
import { firstFlow } from '../../kit/channels';
import { clue, doublings, type Clue } from '../../kit/define';
import { fieldWords, pathOf } from '../../kit/requests';
import { partyOf, serviceWords } from '../../kit/words';
import type { Order, Use } from './pages';

const LEAST_POSTS = 3;
const LEAST_WORDS = 3;
const TUNNEL_REQUESTS = 20;
const UPLOAD_SECONDS = 3600;
const RELAY_SECONDS = 2;
/** Names an address and a port to go on to. */
const ONWARD = /=\d{1,3}(?:\.\d{1,3}){3}(?::|%3a|&[\w-]{0,12}port=)\d{2,5}\b/i;

/** Some shells answer “not found” to hide in the logs, but then not always in the same words. */
export function servedAmong({ traffic }: Scene, rows: Rows): Rows {
  const { status, response_bytes: size } = traffic.events.http;
  const hides = rows.length > LEAST_POSTS && distinct(rows, (row) => size[row] >> 7) >= 3;
  return rows.filter((row) => !(status[row] >= 300) || status[row] === 500 || (hides && status[row] === 404));
}

/** `id` or `ls` alone is a word like any other, so words count beside a command or several to a field. */
export function ordersOf({ orders }: Use, served: Rows): Order[] {
  const isServed = new Set(served);
  const byField = group(
    orders.filter(({ row }) => isServed.has(row)),
    ({ field }) => field.name,
  );
  return [...byField.values()]
    .filter(
      (own) =>
        own.some(({ kind }) => kind !== 'word') ||
        new Set(own.map(({ text }) => text.split(' ')[0])).size >= LEAST_WORDS,
    )
    .flat()
    .sort((a, b) => Number(a.kind === 'word') - Number(b.kind === 'word'));
}

export function orderClues(orders: Order[]): Clue[] {
  if (orders.length === 0) return [];
  const [{ field, text, kind }] = orders;
  const variety = new Set(orders.map((order) => order.text)).size;
  // An interface may well have an action by such a name.
  const isBare =
    kind === 'word' || (variety === 1 && /^\w+$/.test(text) && !/^(?:c|cmd|command|exec)$/i.test(field.name));
  return [
    clue(
      isBare ? 5 : 13,
      () => `It is sent ${kind === 'code' ? 'code' : 'shell commands'}, such as ${fieldWords(field, text)}.`,
    ),
    clue(Math.min(8, doublings(variety, 1, 3)), () => `There are ${formatCount(variety)} different ones.`),
  ];
}

/** The flows in which a client sends JSON or XML, for inputs that have no bodies to read. */
const structuredFlows = derived(({ traffic }: Scene): Set<number> => {
  const { file } = traffic.events;
  const isStructured = textReader(traffic, (mime) => /json|xml|soap|ocsp/.test(mime));
  return new Set(
    Array.from(
      selectRows(file.count, (row) => file.upload[row] && isStructured(file.mime[row])),
      (row) => file.flow[row],
    ),
  );
});

/** A person's dialogue through POSTs that cannot be read. Nothing, if it is no dialogue. */
export function dialogueClues(scene: Scene, { bodies, isScript, isLinked }: Use, served: Rows): Clue[] {
  const { http } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const posts = served.filter((row) => http.request_bytes[row] > 0 && http.status[row] > 0);
  if (isLinked || posts.length < LEAST_POSTS) return [];
  const isUnreadable = bodies.all > 0 && 2 * bodies.opaque > bodies.all;
  const isBrowser = claimsBrowser(text(http.user_agent[posts[0]]));
  // A shell that lives in the server's memory can have any path.
  if (!isScript && !(isUnreadable && isBrowser && scene.inside[scene.traffic.flows.dst[http.flow[posts[0]]]]))
    return [];
  const isInterface = (row: number): boolean =>
    structuredFlows(scene).has(http.flow[row]) || /json|xml/.test(text(http.declared_type[row]));
  if (!isUnreadable && (bodies.all > 0 || posts.some(isInterface))) return [];
  // A number or a date in an answer changes its size by a few bytes.
  const sizes = distinct(posts, (row) => Math.round(4 * Math.log2(16 + (http.response_bytes[row] || 0))));
  if (sizes < 3) return [];
  const gaps = pairs(timesOfEvents(http, posts), (a, b) => b - a).filter((gap) => gap >= 0.5);
  const usual = median(Float64Array.from(gaps));
  const isTimer =
    gaps.length >= 3 && gaps.filter((gap) => Math.abs(gap - usual) <= usual / 8).length >= 0.7 * gaps.length;
  const posesAsBrowser = isBrowser && http.referrer[posts[0]] === 0;
  return [
    clue(3, () => `${plural(posts.length, 'POST')} got answers of ever changing size.`),
    clue(isUnreadable ? 7 : 0, () => 'Their bodies are encoded or encrypted.'),
    // Operators script their commands too, but a device does not dress up as a browser.
    isTimer && !(posesAsBrowser && isUnreadable)
      ? clue(-10, () => `They come every ${formatDuration(usual)}, as from a device.`)
      : clue(
          !isTimer && gaps.length >= 2 && usual <= 120 ? 2 : 0,
          () => 'They come at the uneven pace of a person.',
        ),
    clue(posesAsBrowser ? 3 : 0, () => 'The client claims to be a browser, but posts from no page.'),
  ];
}

/** By server, the scripts that were sent to it. */
const uploadsByServer = derived(({ traffic }: Scene) => {
  const { file, http } = traffic.events;
  const text = eventTexts(traffic);
  const isServerCode = textReader(traffic, (mime) => /php|server-script/.test(mime));
  const files = selectRows(
    file.count,
    (row) =>
      file.upload[row] &&
      (isServerCode(file.mime[row]) ||
        (text(file.protocol[row]) !== 'http' && isServerPage(text(file.name[row])))),
  );
  const puts = selectRows(
    http.count,
    (row) =>
      text(http.method[row]) === 'PUT' &&
      (http.status[row] === 201 || http.status[row] === 204) &&
      isServerPage(text(http.uri[row])),
  );
  const uploads = [
    ...Array.from(files, (row) => ({
      flow: file.flow[row],
      time: file.time[row],
      name: text(file.name[row]),
    })),
    ...Array.from(puts, (row) => ({
      flow: http.flow[row],
      time: http.time[row],
      name: pathOf(text(http.uri[row])),
    })),
  ];
  return group(uploads, ({ flow }) => traffic.flows.dst[flow]);
});

const lastPart = (path: string): string => /[^/\\]*(?=\/?$)/.exec(path.slice(-200))?.[0] ?? '';

/** The client itself put a script there just before. Developers do too, but over FTP or a share. */
export function uploadClues(scene: Scene, { isScript, rows: [first] }: Use): Clue[] {
  const { flows, events } = scene.traffic;
  const { http } = events;
  const text = eventTexts(scene.traffic);
  const uploads = isScript ? uploadsByServer(scene).get(flows.dst[http.flow[first]]) : undefined;
  const before = (uploads ?? []).filter(
    ({ flow, time }) =>
      flows.src[flow] === flows.src[http.flow[first]] &&
      time <= http.time[first] &&
      http.time[first] - time <= UPLOAD_SECONDS,
  );
  if (before.length === 0) return [];
  const page = lastPart(pathOf(text(http.uri[first])));
  const same = before.find(({ name }) => lastPart(name) === page);
  const isByWeb = same !== undefined && flows.dport[same.flow] === flows.dport[http.flow[first]];
  return [
    clue(isByWeb ? 12 : 3, () => `The same client had just uploaded ${same ? 'this script' : 'a script'}.`),
  ];
}

/** By host, the behaviours in which it logs in to others. */
const administration = derived(({ census }: Scene) =>
  group(
    selectRows(census.src.length, (behaviour) => ADMINISTRATION.has(census.service[behaviour])),
    (behaviour) => census.src[behaviour],
  ),
);

/** A tunnel polls its page without pause, and the server opens the connections that it is asked for. */
export function tunnelClues(scene: Scene, { isScript, isLinked }: Use, served: Rows): Clue[] {
  const { flows, events } = scene.traffic;
  const { http } = events;
  if (!isScript || isLinked || served.length < TUNNEL_REQUESTS) return [];
  const times = timesOfEvents(http, served);
  if (
    median(Float64Array.from(pairs(times, (a, b) => b - a))) > 1 ||
    distinct(served, (row) => http.response_bytes[row] || 0) < 4
  )
    return [];
  const onward = administration(scene)
    .get(flows.dst[http.flow[served[0]]])
    ?.find((behaviour) => {
      const start = flows.start[firstFlow(scene, behaviour)];
      return start - times[bisectRight(times, start) - 1] <= RELAY_SECONDS;
    });
  const namings = countRows(served, (row) => ONWARD.test(eventTexts(scene.traffic)(http.uri[row])));
  const isNamed = namings > 0 && 2 * namings < served.length;
  if (onward === undefined && !isNamed) return [];
  return [
    clue(4, () => `It is polled ${formatCount(served.length)} times in quick succession.`),
    clue(isNamed ? 7 : 0, () => 'A request names an address and a port to connect to.'),
    ...(onward === undefined
      ? []
      : [
          clue(
            9,
            () =>
              `Just after a request, the server connected to ${partyOf(scene, onward)} on ${serviceWords(scene.census.service[onward])}.`,
          ),
        ]),
  ];
}
