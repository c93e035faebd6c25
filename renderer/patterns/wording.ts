import type { EpisodeRule, MinedRule, MiningSettings } from '@shared/methods/patterns';

export const REFERENCE_NAMES: Record<MiningSettings['reference'], string> = {
  dst: 'destination',
  src: 'source',
  dport: 'destination port',
};

const repeats = ({ steps }: EpisodeRule): boolean => new Set(steps.map(String)).size === 1;

/** The conditions of each part of a rule, under its name. */
export function partsOf(rule: MinedRule): [name: string, conditions: string[]][] {
  if ('given' in rule) return Object.entries({ If: rule.given, then: rule.follows });
  const [X, Y, Z] = rule.steps;
  return Object.entries(repeats(rule) ? { 'X, Y, Z': X } : { X, Y, Z });
}

/** As MADAM ID writes it, but that a step which only repeats is not spelled out three times. */
export function textOf(rule: MinedRule): string {
  if ('given' in rule) return `${rule.given.join(', ')} → ${rule.follows.join(', ')}`;
  const [x, y, z] = rule.steps.map((conditions) => `(${conditions.join(', ')})`);
  return repeats(rule) ? `${x} twice → again` : `${x}, ${y} → ${z}`;
}

/** "S0" for `state = S0`, where the attribute is named beside it. */
export function valueOf(condition: string): string {
  const range = /^(.+) >= (\S+) and \1 < (\S+)$/.exec(condition);
  return range
    ? `${range[2]} to <${range[3]}`
    : condition.replace(/^(?:`[^`]*`|\S+) (?:= (.*)|in \{(.*)\}|([<>]=? .*))$/s, '$1$2$3');
}
