import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { readsAsCommand } from '../../../network/commands';
import { isBinary, isOpaque, packedIn, plainOf } from '../../../network/encodings';
import { CERTAINTY, injectionIn } from '../../../network/injection';
import { isServerPage } from '../../../network/web-software';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import {
  fieldsOf,
  fieldsOfTarget,
  goesToVendor,
  isBrowsing,
  pageNumbers,
  pathOf,
  visitRequests,
  type Field,
} from '../../kit/requests';

/** A value that tells a server what to run. */
export interface Order {
  row: number;
  field: Field;
  text: string;
  kind: 'command' | 'word' | 'code';
}

/** What one client sends to one page. */
export interface Use {
  rows: Rows;
  isScript: boolean;
  /** How many clients the page has. */
  clients: number;
  /** Its requests name as their referrer another page of the server, which somebody did load. */
  isLinked: boolean;
  orders: Order[];
  /** Of the bodies that were read. */
  bodies: { all: number; opaque: number };
}

const READ_BYTES = 6e6;
/** A query with a space, or with base64's padding, in it. */
const MAY_ORDER = /(?:\+|%20|=$|=&|%3d)/i;
const MOST_CLIENTS = 2;
const MOST_ORDERS = 500;
/** The state that a framework keeps in a form's hidden field. */
const VIEW_STATE = /viewstate|eventvalidation|saml/i;
/** Every browser sends these, so they are not worth decoding. */
const STANDARD_HEADER =
  /^(?:accept|content-|host$|connection$|user-agent$|referer$|cache-|if-|sec-|origin$|pragma$)/;

function orderIn(field: Field): Omit<Order, 'row'> | undefined {
  const { place, name, raw } = field;
  if (place === 'path' || raw.length < 2 || (place === 'header' && STANDARD_HEADER.test(name)))
    return undefined;
  if (place === 'whole' && isBinary(raw)) return undefined;
  const plain = plainOf(raw.slice(0, 2048), true);
  for (const text of [plain, ...packedIn(raw)]) {
    const reading = readsAsCommand(text);
    if (reading === 'surely' && (place !== 'whole' || !text.includes('\n')))
      return { field, text, kind: 'command' };
    if (reading && place === 'parameter') return { field, text, kind: 'word' };
  }
  const code = place === 'parameter' ? injectionIn(raw) : undefined;
  // A script that is being uploaded is not yet being run.
  return code?.technique === 'code' && code.certainty > CERTAINTY.hint && !/<[?%]/.test(plain)
    ? { field, text: code.text, kind: 'code' }
    : undefined;
}

/** The uses of pages that few clients have, with what their requests carry. */
export function findUses(scene: Scene): Use[] {
  const { traffic, behaviours, census } = scene;
  const { http } = traffic.events;
  const text = eventTexts(traffic);
  const pageOf = pageNumbers(scene);
  const isScript = textReader(traffic, (uri) => isServerPage(pathOf(uri)));
  const serverOf = (row: number): number => {
    const behaviour = behaviours.of[http.flow[row]];
    return census.party[behaviour] === 0 ? 2 * census.dst[behaviour] : 2 * census.party[behaviour] + 1;
  };
  const asked = selectRows(http.count, (row) => http.method[row] && !goesToVendor(scene, row));
  const mayOrder = textReader(
    traffic,
    (uri) => MAY_ORDER.test(uri) || readsAsCommand(uri.slice(uri.lastIndexOf('=') + 1)) !== undefined,
  );
  const pages = splitRows(asked, 1, serverOf, (row) => pageOf(http.uri[row]));
  const loaded = new KeyIndex();
  for (const [row] of pages) loaded.add(serverOf(row), pageOf(http.uri[row]));
  const isLinked = (row: number): boolean =>
    http.referrer[row] !== 0 &&
    pageOf(http.referrer[row]) !== pageOf(http.uri[row]) &&
    (isBrowsing(scene, row) || loaded.find(serverOf(row), pageOf(http.referrer[row])) >= 0);

  const uses = pages.flatMap((page): Use[] => {
    const script = isScript(http.uri[page[0]]);
    const carries = (row: number): boolean => http.request_bytes[row] > 0 || mayOrder(http.uri[row]);
    if (!script && (isBrowsing(scene, page[0]) || !page.some(carries))) return [];
    const clients = splitRows(page, 1, (row) => traffic.flows.src[http.flow[row]]);
    if (clients.length > MOST_CLIENTS) return [];
    return clients
      .map((rows) => ({
        rows,
        isScript: script,
        clients: clients.length,
        isLinked: 2 * rows.filter(isLinked).length > rows.length,
        orders: [],
        bodies: { all: 0, opaque: 0 },
      }))
      .filter((use) => !use.isLinked || !isBrowsing(scene, page[0]));
  });

  const useOf = new Map<number, Use>();
  for (const use of uses)
    for (const row of use.rows)
      if (use.isScript || http.request_bytes[row] > 0 || text(http.uri[row]).includes('?'))
        useOf.set(row, use);
  const note = (row: number, fields: Field[]): void => {
    const use = useOf.get(row);
    useOf.delete(row);
    if (!use) return;
    for (const field of use.orders.length < MOST_ORDERS ? fields : []) {
      const order = orderIn(field);
      if (order) use.orders.push({ ...order, row });
    }
    const body = fields.find(({ place }) => place === 'whole')?.raw;
    if (body === undefined) return;
    use.bodies.all++;
    if (!fields.some(({ name }) => VIEW_STATE.test(name)) && isOpaque(body.replace(/^\w{1,32}=(?=[^=])/, '')))
      use.bodies.opaque++;
  };
  visitRequests(scene, Uint32Array.from(useOf.keys()).sort(), READ_BYTES, (row, request) =>
    note(row, fieldsOf(request)),
  );
  for (const row of useOf.keys())
    if (text(http.uri[row]).includes('?')) note(row, fieldsOfTarget(text(http.uri[row])));
  return uses;
}
