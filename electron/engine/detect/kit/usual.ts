import { formatCount } from '@shared/base/units';
import measured from '../../../../resources/usual.json';
import { WEB } from '../../network/ports';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { DIRECTION } from '../../traffic/behaviours/totals';
import type { BehaviourId } from '../../traffic/ids';
import { clue, type Clue } from './define';
import { MEASURES, type MeasureName } from './measures';

/** The kinds of behaviour that are compared with each other. */
export const SETTINGS = {
  web: 'web behaviours',
  outbound: 'outbound behaviours',
  inbound: 'inbound behaviours',
  internal: 'behaviours within a network',
  routine: 'housekeeping behaviours',
};
export type Setting = keyof typeof SETTINGS;

export const TRAITS = [
  'everyday port',
  'unlisted port',
  'inside-only port',
  'lonely',
  'obscure',
  'nameless',
  'alike',
  'jittered',
  'self-signed',
] as const;
export type Trait = (typeof TRAITS)[number];

/** What ordinary networks are like, as `npm run calibrate` measures it. */
export interface Usual {
  /** At position `b`, the value that at most one ordinary behaviour in 2 to the power of `b + 1` reaches. */
  tails: Record<Setting, Partial<Record<MeasureName, number[]>>>;
  /** The bits of each trait, among the outbound behaviours that stand out at all. */
  traits: Record<Trait, number>;
}

/** Calibration puts other figures here, to judge a network by those that it had no part in. */
export const USUAL: Usual = measured;

export function settingOf({ census }: Pick<Scene, 'census'>, behaviour: BehaviourId): Setting {
  const role = census.role[behaviour];
  if (role === ROLE.housekeeping || role === ROLE.chatter) return 'routine';
  if (census.direction[behaviour] === DIRECTION.inbound) return 'inbound';
  if (census.direction[behaviour] !== DIRECTION.outbound) return 'internal';
  return WEB.has(census.service[behaviour]) || census.party[behaviour] !== 0 ? 'web' : 'outbound';
}

/** Minus the logarithm of the share of ordinary behaviours that reach `value`. Past the measured tail, a bit per doubling. */
export function tailBits(setting: Setting, measure: MeasureName, value: number): number {
  const { least } = MEASURES[measure];
  if (!(value >= least)) return 0;
  const tail = USUAL.tails[setting][measure] ?? [];
  let bits = 0;
  while (bits < tail.length && tail[bits] <= value) bits++;
  const reached = tail[bits - 1] ?? least;
  return bits + Math.log2(value / reached) / (bits < tail.length ? Math.log2(tail[bits] / reached) : 1);
}

export function tailClue(setting: Setting, measure: MeasureName, value: number): Clue {
  const bits = tailBits(setting, measure, value);
  return clue(bits, () => {
    const isMeasured = bits <= (USUAL.tails[setting][measure]?.length ?? 0);
    const rarity = isMeasured
      ? `as about 1 in ${formatCount(Number((2 ** bits).toPrecision(1)))} ordinary ${SETTINGS[setting]} does`
      : `which hardly any ordinary ${SETTINGS[setting]} do`;
    return `It ${MEASURES[measure].phrase(value)}, ${rarity}.`;
  });
}

/** A measure of a behaviour, or of a group that it stands for, against ordinary networks. */
export function measuredClue(
  scene: Scene,
  behaviour: BehaviourId,
  measure: MeasureName,
  value: number,
): Clue {
  return tailClue(settingOf(scene, behaviour), measure, value);
}
