import { allOf, oneOf } from '@shared/filter/write';
import { splitRows, uniqueRows, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { shellOutputsIn } from '../../network/commands';
import { parseRequest, requestEnds } from '../../network/http-request';
import { maskTokens, maskUri, quoteField } from '../../network/masking';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../traffic/events/readers';
import type { BehaviourId } from '../../traffic/ids';
import { isOutbound, webVisitors } from './channels';
import { visitStreams } from './streams';
import { isVendorLink } from './traits';
import { address } from './words';

/** A place in a request where a client can put a value. `whole` is a body, whatever fields it has. */
export interface Field {
  place: 'path' | 'parameter' | 'header' | 'cookie' | 'whole';
  name: string;
  raw: string;
}

const LONGEST_REQUEST = 32_768;
const LEAST_STREAM_BYTES = 131_072;
const LONGEST_PAGE = 120;
const ANSWER_BYTES = 65_536;
const MOST_ANSWERS = 32;
const XML_TEXT = /<([\w:.-]{1,64})[^<>]{0,200}>(?:<!\[CDATA\[)?([^<]{2,2000})/g;
const MOST_XML_FIELDS = 100;
/** A larger body is a batch of records, such as logs, which quote commands and attacks as data. */
const MOST_JSON_FIELDS = 30;
const FEW_CLIENTS = 3;

const withoutOrigin = (uri: string): string => uri.replace(/^https?:\/\/[^/?#]*/i, '') || '/';

/** The path of a request's target or of a referrer. */
export const pathOf = (uri: string): string => withoutOrigin(uri).split(/[?#]/, 1)[0];

/** Numbers the paths of the events' texts, so that requests can be grouped by page. */
export const pageNumbers = derived(({ traffic }: Scene): ((code: number) => number) => {
  const numbers = new Map<string, number>();
  return textReader(traffic, (uri) => {
    const path = pathOf(uri);
    if (!numbers.has(path)) numbers.set(path, numbers.size);
    return numbers.get(path) ?? 0;
  });
});

/** The page of a request, fit to be shown. */
export function pageWords({ traffic }: Scene, row: number): string {
  const path = maskUri(pathOf(eventTexts(traffic)(traffic.events.http.uri[row])));
  const page = path.replace(/[^!-~]/g, '·');
  return page.length > LONGEST_PAGE ? `${page.slice(0, LONGEST_PAGE)}…` : page;
}

/** “id” set to ‹1 or 1=1›, from a value that is decoded already. */
export function fieldWords({ place, name }: Field, value: string): string {
  const quoted = quoteField(name, value.replace(/[%+]/g, encodeURIComponent));
  if (place === 'path') return `the path ${quoted}`;
  if (place === 'whole' || name === '') return quoted;
  const shown = maskTokens(name.slice(0, 40)).replace(/[^ -~]/g, '·');
  return `${place === 'parameter' ? '' : `the ${place} `}“${shown}” set to ${quoted}`;
}

/** The fields of a whole request. */
export function fieldsOf(request: string): Field[] {
  const { path, headers, parameters } = parseRequest(request);
  const body = request.slice(/\r?\n\r?\n|$/.exec(request)?.index).trimStart();
  const isRecords = /^[[{]/.test(body) && parameters.length > MOST_JSON_FIELDS;
  const fields: Field[] = [{ place: 'path', name: '', raw: path.raw }];
  for (const { name, raw, start } of parameters) {
    if (isRecords && start >= request.length - body.length) break;
    // A name with syntax in it is a value that the parser cut at an equals sign.
    const isName = /^(?:[\w.[\]$:-]|%5[bd]|%24){0,64}$/i.test(name) && !/classloader|\[\$/i.test(name);
    if (!isName) fields.push({ place: 'parameter', name: '', raw: raw ? `${name}=${raw}` : name });
    if (name !== '') fields.push({ place: 'parameter', name, raw });
  }
  for (const { name, raw } of headers) {
    if (name !== 'cookie' || !/^[\w.-]+=/.test(raw)) fields.push({ place: 'header', name, raw });
    else
      for (const [, own, value] of raw.matchAll(/(?:^|; )([^=;]{1,64})=((?:[^;]|;(?! ))*)/g))
        fields.push({ place: 'cookie', name: own, raw: value });
  }
  if (body.startsWith('<'))
    for (const [, name, raw] of [...body.matchAll(XML_TEXT)].slice(0, MOST_XML_FIELDS))
      fields.push({ place: 'parameter', name, raw });
  return body === '' || isRecords ? fields : [...fields, { place: 'whole', name: '', raw: body }];
}

/** The fields of a request's target, which is all that a log has of them. */
export const fieldsOfTarget = (uri: string): Field[] => fieldsOf(`GET ${withoutOrigin(uri)} HTTP/1.1`);

/** Visits those of these HTTP events whose request is in the packets, until `budget` bytes are read. */
export function visitRequests(
  scene: Scene,
  rows: Rows,
  budget: number,
  visit: (row: number, request: string) => void,
): void {
  if (!scene.traffic.provides.payload) return;
  const { http } = scene.traffic.events;
  const text = eventTexts(scene.traffic);
  const rowsOf = new Map(splitRows(rows, 1, http.flow).map((own) => [http.flow[own[0]], own]));
  const limit = Math.max(LEAST_STREAM_BYTES, Math.floor(budget / rowsOf.size));
  visitStreams(scene, Uint32Array.from(rowsOf.keys()), budget, (flow, read) => {
    const own = rowsOf.get(flow) ?? [];
    const stream = read(flow, false, limit);
    let [start, next] = [0, 0];
    for (const end of requestEnds(Buffer.from(stream, 'latin1'), false)) {
      if (next === own.length) break;
      const request = stream.slice(start, Math.min(end, start + LONGEST_REQUEST));
      // Events hold UTF-8 and escape control characters, so only a plain start can be compared.
      const [opening] = /^[ -~]{0,200}/.exec(request) ?? [''];
      const line = `${text(http.method[own[next]])} ${text(http.uri[own[next]])} `;
      if (opening.startsWith(line) || (opening !== '' && line.startsWith(opening)))
        visit(own[next++], request);
      start = end;
    }
  });
}

/** What the answers in these flows show of a shell's output. A page may quote a prompt, so those do not count. */
export function outputInAnswers(scene: Scene, flows: Rows): string | undefined {
  let what: string | undefined;
  visitStreams(scene, flows.slice(-MOST_ANSWERS), MOST_ANSWERS * ANSWER_BYTES, (flow, read) => {
    what ??= shellOutputsIn(read(flow, true, ANSWER_BYTES)).find(({ greets }) => !greets)?.what;
  });
  return what;
}

/** An inside client asks an outside server by its name, as all browsing does. */
export function isBrowsing(scene: Scene, row: number): boolean {
  const behaviour = scene.behaviours.of[scene.traffic.events.http.flow[row]];
  const { party, src } = scene.census;
  return party[behaviour] !== 0 && (isOutbound(scene, behaviour) || scene.inside[src[behaviour]] === 1);
}

/** An inside client that speaks for itself. One that serves the web to outsiders may be passing on their requests. */
export const isInsider = (scene: Scene, client: number): boolean =>
  scene.inside[client] === 1 && webVisitors(scene)[client] === 0;

export const goesToVendor = (scene: Scene, row: number): boolean =>
  isBrowsing(scene, row) && isVendorLink(scene, scene.behaviours.of[scene.traffic.events.http.flow[row]]);

/** Requests by client and server, where a server behind a proxy or on a shared address is known by its name. */
export function splitByPair({ traffic, behaviours }: Scene, rows: Rows, least = 1): Rows[] {
  return splitRows(rows, least, (row) => behaviours.of[traffic.events.http.flow[row]]);
}

/** Matches the flows between the ends of these. */
export function filterOfFlows(scene: Scene, flows: Rows): string {
  const { src, dst, dport } = scene.traffic.flows;
  const few = (field: string, column: ArrayLike<number>, name: (code: number) => string | number): string => {
    const codes = uniqueRows(flows.map((flow) => column[flow]));
    return codes.length > 24 ? '' : oneOf(field, Array.from(codes, name));
  };
  const host = (code: number): string => address(scene, code);
  return allOf(few('src', src, host), few('dst', dst, host), few('dport', dport, Number));
}

/** It leaves for a party that is no known vendor's, and that hardly another host here uses. */
export function goesToStranger(scene: Scene, behaviour: BehaviourId): boolean {
  const { src, party, clients, role } = scene.census;
  const leaves =
    isOutbound(scene, behaviour) || (party[behaviour] !== 0 && scene.inside[src[behaviour]] === 1);
  return (
    leaves &&
    role[behaviour] !== ROLE.relay &&
    clients[behaviour] <= FEW_CLIENTS &&
    !isVendorLink(scene, behaviour)
  );
}
