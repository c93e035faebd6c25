import { formatCount, formatNumber, plural } from '@shared/base/units';
import {
  createAttributeReader,
  type Attribute,
  type Place,
  type Trait,
  type TraitKind,
} from './http-attributes';
import {
  FIRST_BIN,
  LONGEST,
  mergeHttpModels,
  noveltyBits,
  redactHttpModel,
  trainHttpModel,
  type HttpModel,
  type Slot,
} from './http-model';
import type { Remark, Sensor } from './sensor';
import { characterNormality, className, lengthNormality } from './value-models';

/** The characters of a value are far from independent, so the χ² test overstates its evidence by about this much. */
const CHARACTER_DISCOUNT = 8;

/**
 * The more tokens a slot holds, the more training has missed; this is the power by which their number counts.
 * A new length thus matters only where lengths are all but fixed.
 */
const VARIETY: Record<TraitKind, number> = {
  value: 1,
  segment: 1,
  shape: 1,
  size: 2,
  classes: 0,
  presence: 0,
  order: 0,
};

/** Hears each model's surprise. The words, which read on from the attribute's label, are made only if asked for. */
type Listener = (bits: number, kind: string, words: () => string) => void;

function traitWords({ kind, tokens }: Trait, slot: Slot): string {
  const known = `${formatCount(slot.seen)} normal ones`;
  switch (kind) {
    case 'value':
      return slot.tokens.size === 1
        ? `differs from the one value that it had in ${plural(slot.seen, 'normal request')} like this`
        : `is none of the ${formatCount(slot.tokens.size)} values that it had in ${plural(slot.seen, 'normal request')} like this`;
    case 'segment':
      return `leads where none of the ${plural(slot.seen, 'normal request')} that shared its beginning went`;
    case 'classes':
      return `holds ${new Intl.ListFormat('en-GB').format(
        tokens
          .filter((token) => !slot.tokens.has(token))
          .slice(0, 6)
          .map(className),
      )}, unlike all ${known}`;
    case 'shape':
      return `has a pattern of letters, digits and signs that none of ${known} had`;
    case 'size':
      return `is ${plural(tokens[0], 'character')} long, which none of ${known} was`;
    case 'presence':
      return `got a set of parameters that none of its ${plural(slot.seen, 'normal request')} had`;
    case 'order':
      return `got its parameters in an order that none of its ${plural(slot.seen, 'normal request')} had`;
  }
}

/** The surprise of the model that is most surprised. None can exceed what the amount of training data supports. */
function attributeBits(model: HttpModel, { traits, measure }: Attribute, listen?: Listener): number {
  let most = 0;
  let isNewLength = false;
  for (const trait of traits) {
    const slot = model.slots.get(trait.slot);
    if (!slot || trait.tokens.every((token) => slot.tokens.has(token))) continue;
    isNewLength ||= trait.kind === 'size';
    const bits = noveltyBits(slot, Math.max(1, slot.tokens.size) ** VARIETY[trait.kind]);
    most = Math.max(most, bits);
    listen?.(bits, trait.kind, () => traitWords(trait, slot));
  }
  const sums = measure && model.measures.get(measure.slot);
  if (!sums) return most;
  const { length, bins } = measure;
  const count = sums[0];
  const mean = sums[1] / count;
  const supported = Math.log2(2 * (count + 1));
  // Both tests take values to be of one kind. Where training had such a length, a second kind is normal too.
  const bound = length > sums[LONGEST] ? lengthNormality(length, mean, sums[2] / count - mean ** 2) : 1;
  const long = Math.min(supported, -Math.log2(bound));
  listen?.(
    long,
    'size',
    () => `is ${plural(length, 'character')} long, where ${formatNumber(mean)} is usual`,
  );
  if (!bins || !isNewLength) return Math.max(most, long);
  const normality = characterNormality(bins, length, (bin) => sums[FIRST_BIN + bin] / count);
  const skewed = Math.min(supported, -Math.log2(normality) / CHARACTER_DISCOUNT);
  listen?.(skewed, 'characters', () => 'has character frequencies unlike those of its normal values');
  return Math.max(most, long, skewed);
}

/** Kruegel and Vigna's attribute models: length, characters, structure, tokens, presence and order. Scores are bits. */
export function httpSensor(): Sensor<Attribute[], HttpModel> {
  const read = createAttributeReader();
  return {
    id: 'http',
    // A small model cannot be as surprised as a large one.
    leastThreshold: { vote: (messages) => Math.min(5, Math.log2(messages) / 2), alert: 7 },
    read: (message) => read(message),
    visitContent(request, visit) {
      for (const { traits } of request)
        for (const { slot, tokens } of traits) for (const token of tokens) visit(slot ^ token);
    },
    train: trainHttpModel,
    merge: mergeHttpModels,
    redact: redactHttpModel,

    judge(model) {
      return {
        score(request) {
          let most = 0;
          for (const attribute of request) {
            if (attribute.judgedBy !== model) {
              attribute.judgedBy = model;
              attribute.bits = attributeBits(model, attribute);
            }
            most = Math.max(most, attribute.bits ?? 0);
          }
          return most;
        },
        explain(message, threshold) {
          const places: Place[] = [];
          const remarks = read(message, (place) => places.push(place)).flatMap((attribute, at) => {
            const { label, ...place } = places[at];
            const byKind = new Map<string, Remark>();
            attributeBits(model, attribute, (bits, kind, words) => {
              if (bits < threshold || byKind.has(kind)) return;
              // A list of parameters spans their values too, and those may be anyone's.
              const confidential = place.confidential || kind === 'presence' || kind === 'order';
              byKind.set(kind, { ...place, confidential, bits, text: `${label} ${words()}.` });
            });
            return [...byKind.values()];
          });
          return remarks.sort((a, b) => b.bits - a.bits);
        },
      };
    },
  };
}
