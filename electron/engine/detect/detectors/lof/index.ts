import type { Dataset } from '../../../mining/dataset';
import { axisNames, valueAt } from '../../../mining/distance/space';
import { lofContraster, scoreLof, type LofModel, type LofOptions } from '../../../mining/outliers/lof';
import type { Reference } from '../../../mining/reference';
import type { Outline } from '../../../traffic/behaviours/scene';
import { FEATURE } from '../../../traffic/features';
import type { Detector } from '../../kit/detector';
import { calibrateOutliers } from '../../kit/outliers/calibration';
import { learnReference, referenceFor } from '../../kit/outliers/model';
import { explainCauses, type Compared } from '../../kit/outliers/phrases';

interface LofDetail extends Compared {
  model: LofModel;
}

/** On squared distances: about three times as far from its neighbours as they are from theirs. */
const LEAST_OUTLIER = 10;

/** At MINDS' weight of 1 for categories, the score is little more than the rarity of an address. */
const CATEGORY_WEIGHT = 0.1;
const NUMBER_WEIGHT = 0.5;
/** Addresses are what keeps flows from collapsing. In a large capture only those with this share are told apart. */
const BUSY_HOST_SHARE = 0.02;
const LARGE_CAPTURE_FLOWS = 100_000;

export function lofOptions({ rows, categorical, numeric }: Dataset, { population }: Reference): LofOptions {
  const isPooled = (name: string): boolean =>
    rows > LARGE_CAPTURE_FLOWS && (name === FEATURE.src || name === FEATURE.dst);
  return {
    weights: Object.fromEntries([
      ...categorical.map(({ name }) => [name, CATEGORY_WEIGHT]),
      ...numeric.map(({ name }) => [name, NUMBER_WEIGHT]),
    ]),
    poolBelow: (name) => (isPooled(name) ? BUSY_HOST_SHARE * population : 0),
  };
}

export const lofDetector: Detector<Reference, { k: number }, LofDetail> = {
  id: 'lof',
  version: 1,
  title: 'Local outliers',
  description: 'Flows that lie far from the flows most like them, by the 16 features of MINDS.',
  unit: 'LOF',
  family: 'outlier',
  general: true,
  outlineOnly: true,
  needs: [],
  defaults: { k: 15 },
  learn: learnReference,

  score(scene: Outline, { model: baseline, parameters: { k } }) {
    const reference = referenceFor(scene, baseline);
    if ('abstains' in reference) return reference;
    const options = { k, ...lofOptions(scene.features, reference) };
    const { scores, model } = scoreLof(reference, scene.features, { ...options, ownSample: !baseline });
    const usual = baseline
      ? scoreLof(reference, reference, { ...options, ownSample: true, grid: { step: model.step } }).scores
      : scores;
    return {
      ...calibrateOutliers(scores, usual, LEAST_OUTLIER),
      detail: { reference, fromBaseline: !!baseline, model },
    };
  },

  explain(scene, { detail }, flow) {
    const { space } = detail.model;
    const { contributions, neighbours } = lofContraster(detail.model, scene.features)(flow);
    const causes = axisNames(space).map((name, axis) => {
      const number = space.numbers[axis - space.categories.length];
      return { name, strength: contributions[axis], usual: number && valueAt(number, neighbours[axis]) };
    });
    return explainCauses(scene, detail, causes, flow, 'similar flows');
  },
};
