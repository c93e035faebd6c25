import type { Handlers } from '@shared/api';
import type { LearningApi, Picked } from '@shared/api/learning';
import type { Study } from '@shared/methods/learning';
import { assessed, type Analysis } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { defineSet } from '../kit/sets';
import { flowsOfVerdict, hybridView } from './classifier/hybrid-view';
import { flowPath, flowsOfNode, treeView } from './classifier/tree-view';
import { evaluate, flowsOfCell, talliesAt } from './evaluation/evaluate';
import { findLookalikes } from './lookalikes/more-like-these';
import { leaksOf, type PathStudy } from './study';

export function learningApi(desk: Desk): Handlers<LearningApi> {
  function withPaths({ truth, teacher, tree }: Study): PathStudy {
    const { files } = desk;
    return {
      tree,
      truth: truth && files.pathOf(truth),
      teacher:
        teacher?.kind === 'file'
          ? {
              kind: 'file',
              file: files.pathOf(teacher.file),
              truth: teacher.truth && files.pathOf(teacher.truth),
            }
          : teacher,
    };
  }

  async function flowsOf(analysis: Analysis, picked: Picked): Promise<Uint32Array> {
    switch (picked.kind) {
      case 'cell':
        return flowsOfCell(assessed(analysis), withPaths(picked.study), picked.bars, picked.cell);
      case 'node':
        return flowsOfNode(analysis, withPaths(picked.study), picked.node);
      case 'verdict':
        return flowsOfVerdict(analysis, withPaths(picked.study), picked);
      case 'lookalikes':
        return (await findLookalikes(analysis, picked.search)).flows;
    }
  }

  return {
    evaluation: (study) => evaluate(assessed(desk.analysis()), withPaths(study)),
    tallies: (study, bars) => talliesAt(assessed(desk.analysis()), withPaths(study), bars),
    decisionTree: (study) => treeView(desk.analysis(), withPaths(study)),
    flowPath: (study, trace) => flowPath(desk.analysis(), withPaths(study), trace),
    labelLeaks: (study) => leaksOf(desk.analysis(), withPaths(study)),
    hybridVerdicts: (study, budget) => hybridView(desk.analysis(), withPaths(study), budget),
    lookalikes: async (search) => (await findLookalikes(desk.analysis(), search)).view,
    async pickFlows(name, picked) {
      const analysis = desk.analysis();
      return defineSet(analysis.traffic, name, await flowsOf(analysis, picked));
    },
  };
}
