import { firstPassing } from '../../../base/columns/order';
import { joinRows, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { DNS, serviceOf } from '../../../network/ports';
import type { Scene } from '../../../traffic/behaviours/scene';
import { SIDE } from '../../../traffic/sides';
import type { Matter } from './matters';

/** The longest that holds few enough is told. Where a host met more new parties it was browsing, and none tells anything. */
const LEAD_UP_SECONDS = [30, 10, 3];
const MOST_BEHAVIOURS = 4;

/**
 * Gives the flows with which a matter's host first reached outside parties of its own just before it. They are
 * no finding, but a download or a check-in often lies among them. Each is given once.
 */
export function leadUpFinder(scene: Scene, matters: Matter[]): (matter: Matter) => Rows {
  const { traffic, behaviours, parties, sides } = scene;
  const { start, src, dst, proto, dport, count } = traffic.flows;
  const firstFlow = new Uint32Array(scene.census.role.length);
  for (let flow = count - 1; flow >= 0; flow--) firstFlow[behaviours.of[flow]] = flow;
  const isTold = new Uint8Array(firstFlow.length);
  for (const { flows, isSerious, isBroad, annotation } of matters)
    if (!isBroad && (isSerious || annotation?.verdict === 'benign'))
      for (const flow of flows) isTold[behaviours.of[flow]] = 1;

  return ({ subject, span, isBroad, flows }) => {
    if (!span || flows.length === 0 || isBroad || sides[subject] !== SIDE.inside) return new Uint32Array();
    const [from, to] = [span.start - LEAD_UP_SECONDS[0], span.start].map((time) =>
      firstPassing(0, count, (flow) => start[flow] >= time),
    );
    const fresh = selectRows(to - from, (at) => {
      const [flow, behaviour] = [from + at, behaviours.of[from + at]];
      if (src[flow] !== subject || isTold[behaviour] || firstFlow[behaviour] < from) return false;
      const isOutside = sides[dst[flow]] === SIDE.outside && !DNS.has(serviceOf(proto[flow], dport[flow]));
      return isOutside && !parties.isWellKnown[parties.of[flow]] && scene.census.clients[behaviour] <= 1;
    }).map((at) => from + at);
    const met = splitRows(fresh, 1, behaviours.of);
    const groups =
      LEAD_UP_SECONDS.map((seconds) => met.filter(([flow]) => start[flow] >= span.start - seconds)).find(
        ({ length }) => length <= MOST_BEHAVIOURS,
      ) ?? [];
    for (const [flow] of groups) isTold[behaviours.of[flow]] = 1;
    return joinRows(groups);
  };
}
