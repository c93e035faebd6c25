import type { Handlers } from '@shared/api';
import type { LearningApi, Picked } from '@shared/api/learning';
import { quote } from '@shared/filter/write';
import type { Study } from '@shared/methods/learning';
import type { Workspace } from '../../app/workspace';
import { flowsOfVerdict, hybridView } from './classifier/hybrid-view';
import { flowPath, flowsOfNode, treeView } from './classifier/tree-view';
import { evaluate, flowsOfCell, talliesAt } from './evaluation/evaluate';
import { findLookalikes } from './lookalikes/more-like-these';
import { leaksOf, type PathStudy } from './study';

export function learningApi(workspace: Workspace): Handlers<LearningApi> {
  function withPaths({ truth, teacher, tree }: Study): PathStudy {
    const { files } = workspace;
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

  async function flowsOf(picked: Picked): Promise<Uint32Array> {
    const { session } = workspace;
    switch (picked.kind) {
      case 'cell':
        return flowsOfCell(session, withPaths(picked.study), picked.bars, picked.cell);
      case 'node':
        return flowsOfNode(session, withPaths(picked.study), picked.node);
      case 'verdict':
        return flowsOfVerdict(session, withPaths(picked.study), picked);
      case 'lookalikes':
        return (await findLookalikes(session, picked.search)).flows;
    }
  }

  return {
    evaluation: (study) => evaluate(workspace.session, withPaths(study)),
    tallies: (study, bars) => talliesAt(workspace.session, withPaths(study), bars),
    decisionTree: (study) => treeView(workspace.session, withPaths(study)),
    flowPath: (study, trace) => flowPath(workspace.session, withPaths(study), trace),
    labelLeaks: (study) => leaksOf(workspace.session, withPaths(study)),
    hybridVerdicts: (study, budget) => hybridView(workspace.session, withPaths(study), budget),
    lookalikes: async (search) => (await findLookalikes(workspace.session, search)).view,
    async pickFlows(name, picked) {
      const [database, flows] = await Promise.all([workspace.session.database(), flowsOf(picked)]);
      // Chips and the history keep their names, so a name that is taken must go on meaning the same flows.
      const uses = workspace.session.memo('set names', [], () => new Map<string, number>());
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      const unique = use === 1 ? name : `${name} (${use})`;
      database.defineSet(unique, flows);
      return `set = ${quote(unique)}`;
    },
  };
}
