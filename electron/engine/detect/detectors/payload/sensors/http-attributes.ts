import { mix32 } from '@shared/base/random';
import { parseRequest, type RequestPart } from '../../../../network/http-request';
import { maskTokens, percentDecoded, soundsSecret } from '../../../../network/masking';
import { characterBins, classesOf, shapeOf } from './value-models';

export type TraitKind = 'value' | 'segment' | 'classes' | 'shape' | 'size' | 'presence' | 'order';

/** What a request shows in one slot of the model, such as the kinds of character in one parameter. */
export interface Trait {
  kind: TraitKind;
  slot: number;
  tokens: number[];
}

/** One part of a request, reduced to hashes and counts. Equal parts mostly share one object. */
export interface Attribute {
  /** The first is the most particular to it. */
  traits: Trait[];
  /** For the length and character models. */
  measure?: { slot: number; length: number; bins?: number[] };
  /** Its last score, and the model that gave it: most attributes recur in request after request. */
  judgedBy?: object;
  bits?: number;
}

/** Where an attribute lies in its request, and what to call it. */
export interface Place {
  start: number;
  end: number;
  /** Begins a sentence. */
  label: string;
  confidential: boolean;
  field?: string;
}

const NAMES_A_HOST = /host|refer|origin|forward/i;
/** Path segments that number things: /orders/1234 and /orders/5678 are one page. */
const IDENTIFIER = /^(?:\d+|(?=\D*\d)[\da-f-]{16,})$/i;
const DEEPEST_SEGMENT = 12;
const ORDERED_NAMES = 16;
const MET_SLOTS = 2 ** 19;
const [CACHED_ATTRIBUTES, CACHED_CHARACTERS] = [50_000, 8_000_000];

/** Thirty bits, which engines keep as small integers. Stored models depend on it. */
function hash(text: string, seed = 0): number {
  let state = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
  return mix32(state) >>> 2;
}

const trait = (kind: TraitKind, owner: number, tokens: number[]): Trait => ({
  kind,
  slot: hash(kind, owner),
  tokens,
});

const ANY_VALUE = hash('any value');

const sharedLists = new Map<string, number[]>();

/** Most values are alike in their kinds of character, shape and length, and a sample holds very many. */
function shared(numbers: number[]): number[] {
  if (sharedLists.size > CACHED_ATTRIBUTES) sharedLists.clear();
  const key = numbers.join();
  return sharedLists.get(key) ?? (sharedLists.set(key, numbers), numbers);
}

function parameterAttribute(page: number, name: string, raw: string): Attribute {
  const value = percentDecoded(raw);
  const classes = shared(classesOf(value));
  // A name means much the same on every page, so structure is learned from all of them; values are per page.
  const [here, anywhere] = [hash(name, page), hash(`parameter ${name}`)];
  return {
    traits: [
      trait('value', here, [hash(value)]),
      trait('classes', anywhere, classes),
      trait('classes', ANY_VALUE, classes),
      trait('shape', anywhere, shared([hash(shapeOf(value))])),
      trait('size', here, shared([value.length])),
    ],
    measure: { slot: here, length: value.length, bins: shared(characterBins(value)) },
  };
}

function headerAttribute(name: string, raw: string): Attribute {
  const owner = hash(`header ${name}`);
  const classes = classesOf(raw);
  const traits = [trait('classes', owner, classes), trait('classes', hash('any header'), classes)];
  if (name === 'host') traits.push(trait('value', owner, [hash(raw.toLowerCase())]));
  return { traits, measure: { slot: owner, length: raw.length } };
}

const segmentsOf = (path: string): string[] =>
  path.split('/').map((segment) => (IDENTIFIER.test(segment) ? '\0' : segment));

/** Each segment is a value of the folder above it, so that a folder of ever-new names does not excuse the others. */
function pathAttribute(raw: string): Attribute & { page: number } {
  const path = percentDecoded(raw);
  const traits = [trait('classes', hash('path'), classesOf(path))];
  let page = 0;
  segmentsOf(path).forEach((segment, depth, { length }) => {
    const own = hash(depth + 1 < length ? `${segment}/` : segment, page);
    if (depth < DEEPEST_SEGMENT) traits.push({ ...trait('value', page, [own]), kind: 'segment' });
    page = own;
  });
  return { traits, page, measure: { slot: hash('path'), length: path.length } };
}

function namesAttribute(page: number, names: string[]): Attribute {
  const distinct = [...new Set(names)];
  const set = hash(distinct.toSorted().join('&'), page);
  const pairs = distinct
    .slice(0, ORDERED_NAMES)
    .flatMap((name, at, ordered) => ordered.slice(at + 1).map((later) => hash(later, hash(name))));
  return { traits: [trait('presence', page, [set]), trait('order', set, pairs)] };
}

type AttributeReader = (message: Buffer, onPlace?: (place: Place) => void) => Attribute[];

/** The reader gives a request's attributes, and tells `onPlace` of each in the same order. */
export function createAttributeReader(): AttributeReader {
  const cache = new Map<string, Attribute>();
  // Only what comes a second time is cached, so that endless new values are freed at once.
  const met = new Uint8Array(MET_SLOTS);
  let [made, characters] = [0, 0];
  return (message, onPlace) => {
    if (cache.size > CACHED_ATTRIBUTES || characters > CACHED_CHARACTERS) {
      cache.clear();
      characters = 0;
    }
    if (made > MET_SLOTS / 8) {
      met.fill(0);
      made = 0;
    }
    const { method, version, path, headers, parameters } = parseRequest(message.toString('latin1'));
    const attributes: Attribute[] = [];
    const add = <Made extends Attribute>(
      key: string,
      part: RequestPart,
      label: string,
      make: () => Made,
    ): Made => {
      let attribute = cache.get(key);
      if (!attribute) {
        attribute = make();
        made++;
        if (met[hash(key) % MET_SLOTS]++ > 0) {
          cache.set(key, attribute);
          characters += key.length;
        }
      }
      attributes.push(attribute);
      onPlace?.({
        start: part.start,
        end: part.end,
        // A name without a value may be a value itself.
        label:
          part.name === ''
            ? label
            : `${label} “${part.raw === '' ? '…' : maskTokens(part.name).slice(0, 40)}”`,
        confidential: soundsSecret(part.name) || NAMES_A_HOST.test(part.name),
        field: part.name === '' || part.raw === '' ? undefined : part.name,
      });
      return attribute as Made;
    };
    const valueOf = (owner: number, raw: string): Trait => trait('value', owner, [hash(raw)]);

    const { page } = add(`/${path.raw}`, path, 'The path', () => pathAttribute(path.raw));
    add(`m${page} ${method.raw}`, method, 'The method', () => ({
      traits: [valueOf(hash('method'), method.raw), valueOf(hash(' method', page), method.raw)],
    }));
    add(`v${version.raw}`, version, 'The version', () => ({
      traits: [valueOf(hash('version'), version.raw)],
    }));
    for (const header of headers)
      add(`h${header.name}:${header.raw}`, header, 'Header', () => headerAttribute(header.name, header.raw));

    const names = parameters.map(({ name }) => name);
    const list = {
      name: '',
      raw: '',
      start: parameters[0]?.nameStart ?? path.start,
      end: (parameters.at(-1) ?? path).end,
    };
    add(`n${page} ${names.length} ${names.join('&')}`, list, 'The page', () => namesAttribute(page, names));
    for (const part of parameters) {
      add(`p${page} ${part.name}=${part.raw}`, part, part.name === '' ? 'The body' : 'Parameter', () =>
        parameterAttribute(page, part.name, part.raw),
      );
    }
    return attributes;
  };
}
