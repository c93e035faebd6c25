import { isolationCredits, scoreForest, type Forest } from '../../../mining/outliers/isolation-forest';
import type { Reference } from '../../../mining/reference';
import type { Outline } from '../../../traffic/behaviours/scene';
import type { Detector } from '../../kit/detector';
import { calibrateOutliers } from '../../kit/outliers/calibration';
import { learnReference, referenceFor } from '../../kit/outliers/model';
import { explainCauses, type Cause, type Compared } from '../../kit/outliers/phrases';

interface IsolationDetail extends Compared {
  forest: Forest;
}

/** Ordinary flows score about 0.5, and the edge of an ordinary crowd somewhat more. */
const LEAST_OUTLIER = 0.65;

export const isolationDetector: Detector<Reference, object, IsolationDetail> = {
  id: 'isolation',
  version: 1,
  title: 'Isolation forest',
  description: 'Flows that a few random cuts separate from all the rest.',
  unit: 'isolation',
  family: 'outlier',
  general: true,
  outlineOnly: true,
  needs: [],
  defaults: {},
  learn: learnReference,

  score(scene: Outline, { model: baseline }) {
    const reference = referenceFor(scene, baseline);
    if ('abstains' in reference) return reference;
    const { scores, forest } = scoreForest(reference, scene.features);
    const usual = baseline ? scoreForest(reference, reference).scores : scores;
    return {
      ...calibrateOutliers(scores, usual, LEAST_OUTLIER),
      detail: { reference, fromBaseline: !!baseline, forest },
    };
  },

  explain(scene, { detail }, flow) {
    const { categories, numbers } = detail.forest;
    const credits = isolationCredits(detail.forest, scene.features, flow);
    const causes: Cause[] = [
      ...categories.map(({ name }, axis) => ({ name, strength: credits[axis] })),
      ...numbers.map(({ name, median }, at) => ({
        name,
        strength: credits[categories.length + at],
        usual: median,
      })),
    ];
    return explainCauses(scene, detail, causes, flow, 'median');
  },
};
