/** `set = "NAME"` matches flows that no other filter can describe, until the flows are read again. */
import { UserError } from '@shared/base/errors';
import { resized } from '@shared/base/memory';
import type { Analysis } from './analysis';
import { shown } from '@shared/filter/values';
import { allOf, quote } from '@shared/filter/write';
import { keysOf, type Lookup } from '../../store/catalogue';
import type { Traffic } from '../../traffic/traffic';

const setsByTraffic = new WeakMap<Traffic, Map<string, Uint32Array>>();

const areEqual = (a: Uint32Array, b: Uint32Array): boolean =>
  a.length === b.length && a.every((flow, at) => flow === b[at]);

/** Gives the filter. Chips and the history keep their names, so a name that is taken goes on meaning the same flows. */
export function defineSet(traffic: Traffic, name: string, flows: Uint32Array): string {
  const sets = setsByTraffic.get(traffic) ?? new Map<string, Uint32Array>();
  let free = name;
  for (let use = 2; !areEqual(sets.get(free) ?? flows, flows); use++) free = `${name} (${use})`;
  setsByTraffic.set(traffic, sets.set(free, flows));
  return `set = ${quote(free)}`;
}

/** The readable filter if, `within` another, it matches just these flows; else a set, so that a count opens what it counts. */
export async function exactFilter(
  { store, traffic }: Pick<Analysis, 'store' | 'traffic'>,
  { within, readable, name }: { within: string; readable: string; name: string },
  flows: Uint32Array,
): Promise<string> {
  const ascending = resized(flows, flows.length).sort();
  const isExact = readable !== '' && areEqual(await store.select(allOf(within, readable)), ascending);
  return isExact ? readable : defineSet(traffic, name, ascending);
}

export function setLookup(traffic: Traffic): Lookup {
  return (condition) =>
    keysOf(condition).map((name) => {
      const flows = setsByTraffic.get(traffic)?.get(name);
      if (!flows)
        throw new UserError(`The set ${shown(name)} is gone. Pick it again in the view that made it.`);
      return { flows };
    });
}
