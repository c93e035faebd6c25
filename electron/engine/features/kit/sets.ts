/** `set = "NAME"` matches flows that no other filter can describe, until the flows are read again. */
import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { quote } from '@shared/filter/write';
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

export function setLookup(traffic: Traffic): Lookup {
  return (condition) =>
    keysOf(condition).map((name) => {
      const flows = setsByTraffic.get(traffic)?.get(name);
      if (!flows)
        throw new UserError(`The set ${shown(name)} is gone. Pick it again in the view that made it.`);
      return { flows };
    });
}
