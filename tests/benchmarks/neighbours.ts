// Recall and CPU time of the neighbour search against brute force: npx tsx tests/benchmarks/neighbours.ts [FLOWS]
import { sampleRows } from '@engine/base/columns/sampling';
import { layGroundwork, type Groundwork } from '@engine/detect/detectors/cluster/partition';
import { lofOptions } from '@engine/detect/detectors/lof';
import type { Points } from '@engine/mining/distance/collapse';
import { indexPoints, NeighbourSearch } from '@engine/mining/distance/neighbours';
import { placeRows } from '@engine/mining/distance/space';
import { scoreLof } from '@engine/mining/outliers/lof';
import { sampleReference } from '@engine/mining/reference';
import { campusFlows } from '../support/campus';
import { bruteNeighbours } from '../support/datasets';
import { sceneOf } from '../support/traffic';

const K = 20;
const CHECKED = 300;
const GOAL = 0.9;

function measure(name: string, points: Points, queries: Float64Array, reach = Infinity) {
  const count = queries.length / points.dimensions;
  const search = new NeighbourSearch(indexPoints(points), K, reach);
  const before = process.cpuUsage();
  for (let query = 0; query < count; query++) search.near(queries, query);
  const micros = process.cpuUsage(before).user / count;

  let [found, wanted] = [0, 0];
  for (const query of sampleRows(count, CHECKED)) {
    const truth = bruteNeighbours(points, query, queries)
      .slice(0, K)
      .filter(({ distance }) => distance < reach);
    const farthest = truth.at(-1)?.distance ?? 0;
    search.near(queries, query);
    // Of points that tie for the last place, any is right.
    found += search.distances
      .subarray(0, search.found)
      .filter((distance) => distance <= farthest + 1e-9).length;
    wanted += truth.length;
  }
  console.log(
    `${name}: ${points.count} points, recall ${(found / wanted).toFixed(3)}, ${micros.toFixed(1)} µs a search`,
  );
  if (found < GOAL * wanted) process.exitCode = 1;
}

const flows = Number(process.argv[2] ?? 200_000);
const scene = sceneOf(campusFlows(flows));
const { features } = scene;
console.log(`${flows} generated flows, ${K} neighbours, ${CHECKED} searches checked`);

const reference = sampleReference(features);
const { model } = scoreLof(reference, features, lofOptions(features, reference));
measure(
  'LOF, flows against the sample',
  model.points,
  placeRows(model.space, features, sampleRows(flows, 50_000), model.step),
);

const { points, reach } = layGroundwork(scene) as Groundwork;
measure('SNN, all flows against each other', points, points.coordinates, reach);
