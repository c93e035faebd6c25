import { formatCount } from '@shared/base/units';
import { joinRows, type Rows } from '../../../base/columns/rows';
import { sampleRows } from '../../../base/columns/sampling';
import { snnClusters, snnGraph } from '../../../mining/clusters/snn';
import type { Dataset } from '../../../mining/dataset';
import { collapse, pointsOf } from '../../../mining/distance/collapse';
import { buildSpace } from '../../../mining/distance/space';
import { scoreForest } from '../../../mining/outliers/isolation-forest';
import { scoreLof } from '../../../mining/outliers/lof';
import { sampleReference } from '../../../mining/reference';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { clue, type Clue } from '../../kit/define';
import { CHANCE_BITS, calibrateOutliers } from '../../kit/outliers/calibration';
import { listed } from '../../kit/words';

const FEWEST_BEHAVIOURS = 30;
const SAMPLED_BEHAVIOURS = 600;
const SNN = { k: 12, eps: 4, minPoints: 6 };
/** The ranks rest on the same measures as the tails, so they count in part. */
const OWN_SHARE = 0.25;
const RANK_WORDS = ['lies as far from its neighbours', 'is as easy to isolate', 'has as small a cluster'];

function datasetOf({ profiles, census }: Scene, chosen: Rows): Dataset {
  const pick = (column: ArrayLike<number>): Float32Array =>
    Float32Array.from(chosen, (behaviour) => column[behaviour]);
  return {
    rows: chosen.length,
    numeric: Object.entries({ ...profiles, clients: census.clients }).map(([name, column]) => ({
      name,
      values: pick(column),
    })),
    categorical: [
      { name: 'direction', codes: chosen.map((behaviour) => census.direction[behaviour]), levels: 4 },
    ],
  };
}

/** Per row, one over the size of its cluster. A row that joins none is a cluster with its duplicates. */
function isolationOfClusters(data: Dataset): Float32Array {
  const space = buildSpace(sampleReference(data));
  const collapsed = collapse(space, data, { step: 1 / 2 });
  const points = pointsOf(space, data, collapsed);
  const clusterOf = snnClusters(snnGraph(points, SNN.k), points.weights, SNN.eps, SNN.minPoints);
  const sizes = new Float64Array(points.count);
  clusterOf.forEach((cluster, point) => (sizes[cluster] += points.weights[point]));
  return Float32Array.from(
    collapsed.pointOfRow,
    (point) => 1 / (sizes[clusterOf[point]] ?? points.weights[point]),
  );
}

/** Ranks some behaviours among the network's own by LOF, an isolation forest and the size of their clusters. */
export function neighbourClues(scene: Scene, judged: Rows): (behaviour: BehaviourId) => Clue {
  const { count } = scene.behaviours;
  if (count < FEWEST_BEHAVIOURS || judged.length === 0) return () => clue(0, String);
  const sample = sampleRows(count, SAMPLED_BEHAVIOURS);
  const all = joinRows([sample, judged]);
  const placeOf = new Map([...all].map((behaviour, place) => [behaviour, place]));
  const data = datasetOf(scene, all);
  const reference = sampleReference(datasetOf(scene, sample));
  const ranks = [
    scoreLof(reference, data, { rounds: 3 }).scores,
    scoreForest(reference, data).scores,
    isolationOfClusters(data),
  ].map((scores) => {
    const usual = Float32Array.from(sample, (behaviour) => scores[placeOf.get(behaviour) ?? 0]);
    return calibrateOutliers(scores, usual, 0).flowBits;
  });
  return (behaviour) => {
    const bits = ranks.map((column) => column[placeOf.get(behaviour) ?? 0]);
    const rarities = bits.flatMap((each, method) =>
      each >= 1 ? `1 in ${formatCount(2 ** each)} ${RANK_WORDS[method]}` : [],
    );
    return clue(
      Math.max(0, OWN_SHARE * ((bits[0] + bits[1] + bits[2]) / bits.length - CHANCE_BITS)),
      () => `Among the behaviours here, ${listed(rarities)}.`,
    );
  };
}
