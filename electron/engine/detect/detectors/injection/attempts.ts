import { selectRows } from '../../../base/columns/rows';
import { domainOf } from '../../../network/domains';
import { isBinary } from '../../../network/encodings';
import { CERTAINTY, injectionIn, type Injection } from '../../../network/injection';
import { soundsSecret } from '../../../network/masking';
import type { Scene } from '../../../traffic/behaviours/scene';
import { textReader } from '../../../traffic/events/readers';
import {
  fieldsOf,
  fieldsOfTarget,
  goesToVendor,
  isBrowsing,
  visitRequests,
  type Field,
} from '../../kit/requests';

/** A request that injects something: its row in the HTTP events, and its most telling field. */
export interface Attempt extends Injection {
  row: number;
  field: Field;
}

type Found = Omit<Attempt, 'row'> | undefined;

const [SERVED_BYTES, BROWSED_BYTES] = [24e6, 4e6];
const BINARY_START = 512;
const MOST_REMEMBERED = 50_000;
/** Applications that take a condition or a program from their users say so in the field's name. */
const TAKES_CODE = /^\$?(?:where|filter|cql_filter|sql|sql_query|statement|expr|script)$/i;
/** A target without any of these is a path and plain values, too short to be packed. */
const MAY_INJECT = /[^\w/.?=&,:-]|\.\.|[\w/-]{24}|:\/|etc\/|\.ini|classloader|call_user/i;

function judge(field: Field): Found {
  const { place, name, raw } = field;
  if (raw.length < 2) return undefined;
  // A referrer repeats whatever was searched for on another page.
  const isDocument = place === 'whole' || (name === 'referer' && /^https?:\/\/[^?]*\?/.test(raw));
  // Of binary data, only the start can say what it is, as that of a serialised object does.
  const judged = place === 'whole' && isBinary(raw) ? raw.slice(0, BINARY_START) : raw;
  const found = injectionIn(judged, { isForm: place !== 'header' && place !== 'path', isDocument });
  if (!found || (found.certainty === CERTAINTY.hint && soundsSecret(name))) return undefined;
  return {
    ...found,
    field,
    certainty: TAKES_CODE.test(name) && found.technique === 'sql' ? CERTAINTY.hint : found.certainty,
  };
}

const surer = (a: Found, b: Found): Found => (b && (!a || b.certainty > a.certainty) ? b : a);

/** Every request that injects something, in order of time. */
export function findAttempts(scene: Scene): Attempt[] {
  const { traffic } = scene;
  const { http } = traffic.events;
  const inTarget = textReader(traffic, (uri) =>
    MAY_INJECT.test(uri) ? fieldsOfTarget(uri).map(judge).reduce(surer) : undefined,
  );
  const inHeader = (name: string): ((code: number) => Found) =>
    textReader(traffic, (raw) => judge({ place: 'header', name, raw }));
  const [inAgent, inReferrer, inHost] = ['user-agent', 'referer', 'host'].map(inHeader);
  const siteOf = textReader(traffic, (text) => domainOf(/^(?:https?:\/\/)?([^/:?]*)/.exec(text)?.[1] ?? ''));
  // Advertisers and trackers get pieces of the page that embeds them, code and all.
  const isEmbedded = (row: number): boolean =>
    isBrowsing(scene, row) &&
    http.referrer[row] !== 0 &&
    !inReferrer(http.referrer[row]) &&
    siteOf(http.referrer[row]) !== siteOf(http.host[row]);
  const rows = selectRows(
    http.count,
    (row) => http.method[row] && !goesToVendor(scene, row) && !isEmbedded(row),
  );

  const attempts = new Map<number, Attempt>();
  const note = (row: number, found: Found): void => {
    if (found && surer(attempts.get(row), found) === found) attempts.set(row, { ...found, row });
  };
  for (const row of rows) {
    note(row, inTarget(http.uri[row]));
    note(row, inAgent(http.user_agent[row]));
    note(row, inReferrer(http.referrer[row]));
    note(row, inHost(http.host[row]));
  }

  const harmless = new Set<string>();
  const read = (row: number, request: string): void => {
    for (const field of fieldsOf(request)) {
      const mayRepeat = field.place === 'header' || field.place === 'cookie';
      if (field.place === 'path' || (mayRepeat && harmless.has(field.raw))) continue;
      const found = judge(field);
      if (!found && mayRepeat && field.name !== 'referer' && harmless.size < MOST_REMEMBERED)
        harmless.add(field.raw);
      note(row, found);
    }
  };
  visitRequests(
    scene,
    rows.filter((row) => !isBrowsing(scene, row)),
    SERVED_BYTES,
    read,
  );
  visitRequests(
    scene,
    rows.filter((row) => isBrowsing(scene, row) && http.request_bytes[row] > 0),
    BROWSED_BYTES,
    read,
  );
  return [...attempts.values()].sort((a, b) => a.row - b.row);
}
