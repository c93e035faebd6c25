import { shown } from '@shared/filter/values';
import { keysOf, points, type Lookup, type Meaning } from '../../store/catalogue';
import { storedField } from '../../traffic/fields/field';
import type { Analysis } from '../kit/analysis';
import type { Known } from './known';

function matchedBy(known: Known | undefined, key: string): Meaning[] {
  const named = known?.matches.filter(({ rule }) => rule.id === key || rule.name === key) ?? [];
  if (named.length === 0) return [{ doubt: `No enabled rule has the name or id ${shown(key)}.` }];
  return named.map(({ flows, problem }) =>
    problem ? { doubt: `The rule ${shown(key)} cannot apply. ${problem}` } : { flows },
  );
}

/** The filter's `known` and `rule`. The rules are matched, and their code loaded, only when a filter asks. */
export function ruleLookups(analysis: () => Analysis): Record<string, Lookup> {
  const apply = async (): Promise<Known | undefined> => (await import('./known')).applyRules(analysis());
  return {
    async known() {
      const known = await apply();
      if (!known) return [{ doubt: 'No rule is enabled.' }];
      return [{ name: 'known', field: storedField('flag', known.isKnown), intervals: points([1]) }];
    },
    async rule(condition) {
      const known = await apply();
      return keysOf(condition).flatMap((key) => matchedBy(known, key));
    },
  };
}
