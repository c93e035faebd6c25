import type { Judgement } from '@shared/methods/patterns';
import { encode, nearestOf } from '../../../mining/patterns/pattern-codes';
import type { Traffic } from '../../../traffic/traffic';
import { conditionOf, type FlowField, type FlowItem } from '../fields';
import type { Sides } from '../sides';

/** The flows of one label or finding. Each is mined by itself, so that a flood cannot drown the others. */
export interface Attack {
  name: string;
  rows: Uint32Array;
}

/** What is mined. */
export interface Material {
  traffic: Traffic;
  fields: FlowField[];
  sides: Sides;
  attacks: Attack[];
}

/** An association, which has one step, or an episode. */
export interface Found {
  steps: FlowItem[][];
  support: number;
  confidence: number;
}

/** A pattern can be missing from the normal ones and still be fairly common there, so that is counted too. */
const LEAST_LIFT = 10;
const NEARLY_AS_OFTEN = 0.9;
const MOST_COMPARED = 500;

export const inOrderOf = <Held extends FlowItem>(fields: FlowField[], items: Held[]): Held[] =>
  items.toSorted((a, b) => fields.indexOf(a.field) - fields.indexOf(b.field));

/** The commonest of `found`, which come commonest first, less those that a fuller one says nearly as often. */
export function withoutRedundant<Pattern extends Found>(found: Pattern[], most: number): Pattern[] {
  const candidates = found.slice(0, MOST_COMPARED);
  const isWithin = (part: Found, whole: Found): boolean =>
    part.steps.every((items, at) => items.every((item) => whole.steps[at].includes(item)));
  return candidates
    .filter(
      (part) =>
        !candidates.some(
          (whole) =>
            whole !== part && whole.support >= NEARLY_AS_OFTEN * part.support && isWithin(part, whole),
        ),
    )
    .slice(0, most);
}

export function ofNormal({ support, confidence }: Found): Judgement {
  return {
    attack: null,
    support,
    confidence,
    normalSupport: support,
    difference: 0,
    digits: [],
    isIntrusionOnly: false,
  };
}

/** Makes a function that holds an attack's pattern against the normal ones. `fields` come most important first. */
export function comparerOf(
  fields: FlowField[],
  normal: Found[],
): (attack: string, found: Found, normalSupport: number) => Judgement {
  const codes = normal.map(({ steps }) => encode(steps, fields));
  return (attack, { steps, support, confidence }, normalSupport) => {
    const { nearest, difference } = nearestOf(encode(steps, fields), codes);
    const digits = fields.map((field) => {
      const textsOf = (pattern: FlowItem[][]): string[] =>
        pattern.map((items) =>
          items
            .filter((item) => item.field === field)
            .map(conditionOf)
            .join(),
        );
      return {
        attribute: field.name,
        own: textsOf(steps),
        nearest: nearest < 0 ? [] : textsOf(normal[nearest].steps),
      };
    });
    return {
      attack,
      support,
      confidence,
      normalSupport,
      difference,
      digits: digits.filter((row) => [...row.own, ...row.nearest].some(Boolean)),
      isIntrusionOnly: difference > 0 && support >= LEAST_LIFT * normalSupport,
    };
  };
}

const firstDigitOf = ({ difference }: Judgement): number => Math.ceil(-Math.log2(difference));

export function strangestFirst(a: Judgement, b: Judgement): number {
  return (
    Number(a.attack === null) - Number(b.attack === null) ||
    Number(b.isIntrusionOnly) - Number(a.isIntrusionOnly) ||
    firstDigitOf(a) - firstDigitOf(b) ||
    b.support - a.support
  );
}
