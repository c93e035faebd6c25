import type { HybridVerdict, HybridView } from '@shared/methods/learning';
import type { Session } from '../../../app/analysis/session';
import { selectRows } from '../../../base/columns/rows';
import { bestOfEach, briefOf } from '../flow-brief';
import { counterOf, judgedOf, knownOf, type PathStudy } from '../study';
import { hybridJudge, knownClass, TOO_FEW_NORMAL } from './hybrid';

const STRANGEST = 30;

export async function hybridView(session: Session, study: PathStudy, budget: number): Promise<HybridView> {
  const [judged, known] = [await judgedOf(session, study), await knownOf(session, study)];
  const { tree, leafOfFlow, strangeness } = judged;
  const [verdictOf, classOf] = [hybridJudge(judged, budget), tree.map(knownClass)];
  const countFlow = await counterOf(session, study);
  const none = { flows: 0, attacks: 0, normals: 0 };
  const view: HybridView = {
    verdicts: { known: { ...none }, novel: { ...none }, normal: { ...none } },
    known: tree[0].weights.map(() => 0),
    strangest: [],
  };
  for (let flow = 0; flow < leafOfFlow.length; flow++) {
    countFlow(view.verdicts[verdictOf(flow)], flow);
    view.known[classOf[leafOfFlow[flow]]]++;
  }
  if (!strangeness) return { ...view, abstains: TOO_FEW_NORMAL };
  const novel = selectRows(leafOfFlow.length, (flow) => verdictOf(flow) === 'novel');
  const strangest = bestOfEach(session.traffic, novel, strangeness, STRANGEST);
  return {
    ...view,
    strangest: strangest.map((flow) => ({
      ...briefOf(session.traffic, flow, known),
      bits: strangeness[flow],
    })),
  };
}

/** With a label, only those to which the tree gives that class. */
export async function flowsOfVerdict(
  session: Session,
  study: PathStudy,
  { budget, verdict, label }: { budget: number; verdict: HybridVerdict; label?: number },
): Promise<Uint32Array> {
  const judged = await judgedOf(session, study);
  const { tree, leafOfFlow } = judged;
  const verdictOf = hybridJudge(judged, budget);
  const isWanted = tree.map((node) => label === undefined || knownClass(node) === label);
  return selectRows(leafOfFlow.length, (flow) => isWanted[leafOfFlow[flow]] && verdictOf(flow) === verdict);
}
