import { sharedColumn } from '@shared/base/memory';
import type { Cluster } from '@shared/methods/clusters';
import { groupByCode, membersOf } from '../../../base/columns/groups';
import { centresOf } from '../../../mining/clusters/k-prototypes';
import { hashText } from '../../../mining/dataset';
import type { Points } from '../../../mining/distance/collapse';
import { indexPoints, NeighbourSearch } from '../../../mining/distance/neighbours';
import type { Outline } from '../../../traffic/behaviours/scene';
import { portraitPainter, type Portrait } from './describe';
import type { Groundwork } from './partition';

const NEARBY_CLUSTERS = 16;

/** Per centre, -log2 of the share of all rows that it holds, with those of other centres counted by their closeness. */
function surpriseOfCentres(centres: Points, rows: number, reach: number): Float64Array {
  const search = new NeighbourSearch(indexPoints(centres), NEARBY_CLUSTERS);
  return centres.weights.map((own, centre) => {
    search.near(centres.coordinates, centre);
    let alike = own;
    for (let at = 0; at < search.found; at++)
      alike += centres.weights[search.points[at]] * Math.exp((-2 * search.distances[at]) / reach);
    return Math.log2(rows / alike);
  });
}

/** Takes the coarsest identity that is still free. Larger clusters choose first, so theirs are the steadiest keys. */
export function keyMaker(): (portrait: Pick<Portrait, 'identity'>) => string {
  const uses = new Map<string, number>();
  return ({ identity: [coarse, fine] }) => {
    const identity = uses.has(coarse) ? `${coarse};${fine}` : coarse;
    const earlier = uses.get(identity) ?? 0;
    uses.set(identity, earlier + 1);
    return [`${identity};${earlier}`, `${earlier};${identity}`]
      .map((text) => hashText(text).toString(36).padStart(7, '0'))
      .join('');
  };
}

/** Describes the groups of points, and numbers them from the most surprising. */
export function catalogue(
  scene: Outline,
  { data, space, points, pointOfFlow, reach }: Groundwork,
  groupOfPoint: Int32Array,
): { clusters: Cluster[]; clusterOfFlow: Int32Array; clusterOfPoint: Int32Array } {
  const groupCount = 1 + groupOfPoint.reduce((last, group) => Math.max(last, group), -1);
  const centres = centresOf(points, groupOfPoint, groupCount);
  const bits = surpriseOfCentres(centres, data.rows, reach);
  const ranked = [...bits.keys()]
    .filter((group) => centres.weights[group] > 0)
    .sort((a, b) => bits[b] - bits[a]);
  const idOfGroup = new Int32Array(groupCount);
  ranked.forEach((group, rank) => (idOfGroup[group] = rank + 1));
  const clusterOfPoint = groupOfPoint.map((group) => (group < 0 ? 0 : idOfGroup[group]));
  const clusterOfFlow = sharedColumn(Int32Array, data.rows);
  for (let flow = 0; flow < data.rows; flow++) clusterOfFlow[flow] = clusterOfPoint[pointOfFlow[flow]];

  const groups = groupByCode(clusterOfFlow, ranked.length + 1);
  const paint = portraitPainter(scene, data, space);
  const keyOf = keyMaker();
  const clusters = new Array<Cluster>(ranked.length);
  for (const group of ranked.toSorted((a, b) => centres.weights[b] - centres.weights[a])) {
    const id = idOfGroup[group];
    const portrait = paint(membersOf(groups, id));
    const { description, label } = portrait;
    clusters[id - 1] = {
      id,
      key: keyOf(portrait),
      flows: centres.weights[group],
      description,
      label,
      bits: Math.fround(bits[group]),
    };
  }
  return { clusters, clusterOfFlow, clusterOfPoint };
}
