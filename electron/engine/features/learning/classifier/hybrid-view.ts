import type { HybridVerdict, HybridView } from '@shared/methods/learning';
import { selectRows } from '../../../base/columns/rows';
import type { Analysis } from '../../kit/analysis';
import { bestOfEach, briefOf } from '../flow-brief';
import { counterOf, judgedOf, knownOf, type PathStudy } from '../study';
import { hybridJudge, knownClass, TOO_FEW_NORMAL } from './hybrid';

const STRANGEST = 30;

export async function hybridView(analysis: Analysis, study: PathStudy, budget: number): Promise<HybridView> {
  const [judged, known] = [await judgedOf(analysis, study), await knownOf(analysis, study)];
  const { tree, leafOfFlow, strangeness } = judged;
  const [verdictOf, classOf] = [hybridJudge(judged, budget), tree.map(knownClass)];
  const countFlow = await counterOf(analysis, study);
  const none = { flows: 0, attacks: 0, normals: 0 };
  const view: HybridView = {
    verdicts: { known: { ...none }, novel: { ...none }, normal: { ...none } },
    known: tree[0].weights.map(() => 0),
    strangest: [],
    misfit: judged.misfit,
  };
  for (let flow = 0; flow < leafOfFlow.length; flow++) {
    countFlow(view.verdicts[verdictOf(flow)], flow);
    view.known[classOf[leafOfFlow[flow]]]++;
  }
  if (!strangeness) return { ...view, abstains: TOO_FEW_NORMAL };
  const novel = selectRows(leafOfFlow.length, (flow) => verdictOf(flow) === 'novel');
  const strangest = bestOfEach(analysis.traffic, novel, strangeness, STRANGEST);
  return {
    ...view,
    strangest: strangest.map((flow) => ({
      ...briefOf(analysis.traffic, flow, known),
      bits: strangeness[flow],
    })),
  };
}

/** With a label, only those to which the tree gives that class. */
export async function flowsOfVerdict(
  analysis: Analysis,
  study: PathStudy,
  { budget, verdict, label }: { budget: number; verdict: HybridVerdict; label?: number },
): Promise<Uint32Array> {
  const judged = await judgedOf(analysis, study);
  const { tree, leafOfFlow } = judged;
  const verdictOf = hybridJudge(judged, budget);
  const isWanted = tree.map((node) => label === undefined || knownClass(node) === label);
  return selectRows(leafOfFlow.length, (flow) => isWanted[leafOfFlow[flow]] && verdictOf(flow) === verdict);
}
