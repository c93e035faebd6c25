import { UserError } from '@shared/base/errors';
import type { Lookalikes, LookalikeSearch } from '@shared/methods/learning';
import { selectRows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import type { Runner } from '../../../base/pool/runner';
import type { Traffic } from '../../../traffic/traffic';
import type { Analysis } from '../../kit/analysis';
import { featuresOf } from '../classifier/training';
import { describeFeature } from '../features/connection';
import { bestOfEach, briefOf } from '../flow-brief';
import { NORMAL, type Labels } from '../labels/labels';
import { markedOf } from '../study';

const BEST = 50;

const markedAttacks = derived(({ ofFlow }: Labels) =>
  selectRows(ofFlow.length, (flow) => ofFlow[flow] > NORMAL),
);

const likenessOf = derived(async (traffic: Traffic, examples: Uint32Array, runner: Runner) => {
  const data = await featuresOf(runner, traffic, { portable: false, windows: [] });
  return runner.run('learning', 'likeness', { data, examples, isTable: traffic.table !== null });
});

/** The flows, other than the examples and those marked benign, that are alike enough. */
export async function findLookalikes(
  analysis: Analysis,
  { filter, least }: LookalikeSearch,
): Promise<{ flows: Uint32Array; view: Lookalikes }> {
  const { traffic, runner } = analysis;
  const marked = await markedOf(analysis);
  const examples = filter === undefined ? markedAttacks(marked) : await analysis.store.select(filter);
  if (examples.length === 0)
    throw new UserError(
      filter === undefined ? 'No flow has the verdict Attack yet.' : 'No flow matches the filter.',
    );
  const isTable = traffic.table !== null;
  const { scores, traits } = await likenessOf(traffic, examples, runner);

  const isExample = new Uint8Array(scores.length);
  for (const flow of examples) isExample[flow] = 1;
  const flows = selectRows(
    scores.length,
    (flow) => scores[flow] >= least && !isExample[flow] && marked.ofFlow[flow] !== NORMAL,
  );
  return {
    flows,
    view: {
      examples: examples.length,
      traits: traits.map((trait) => ({
        ...trait,
        about: isTable ? undefined : describeFeature(trait.feature, []),
      })),
      count: flows.length,
      best: bestOfEach(traffic, flows, scores, BEST).map((flow) => ({
        ...briefOf(traffic, flow),
        likeness: Math.min(1, scores[flow]),
      })),
    },
  };
}
