import { UserError } from '@shared/base/errors';
import type { Lookalikes, LookalikeSearch } from '@shared/methods/learning';
import type { Session } from '../../../app/analysis/session';
import { selectRows } from '../../../base/columns/rows';
import { featuresOf } from '../classifier/training';
import { describeFeature } from '../features/connection';
import { bestOfEach, briefOf } from '../flow-brief';
import { NORMAL } from '../labels/labels';
import { markedOf } from '../study';

const BEST = 50;

/** The flows, other than the examples and those marked benign, that are alike enough. */
export async function findLookalikes(
  session: Session,
  { filter, least }: LookalikeSearch,
): Promise<{ flows: Uint32Array; view: Lookalikes }> {
  const { traffic, runner } = session;
  const marked = await markedOf(session);
  const examples =
    filter === undefined
      ? session.memo('marked attacks', [marked], () =>
          selectRows(traffic.flows.count, (flow) => marked.ofFlow[flow] > NORMAL),
        )
      : await session.select(filter);
  if (examples.length === 0)
    throw new UserError(
      filter === undefined ? 'No flow has the verdict Attack yet.' : 'No flow matches the filter.',
    );
  const isTable = traffic.table !== null;
  const data = await featuresOf(runner, traffic, { portable: false, windows: [] });
  const { scores, traits } = await session.memo('likeness', [traffic, examples], () =>
    runner.run('learning', 'likeness', { data, examples, isTable }),
  );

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
