import { UserError } from '@shared/base/errors';
import { totalOf } from '@shared/base/statistics';
import type { FlowPath, NodeView, Trace, TreeView } from '@shared/methods/learning';
import { selectRows } from '../../../base/columns/rows';
import { pathTo } from '../../../mining/trees/decision-tree';
import type { Test } from '../../../mining/trees/splits';
import type { Analysis } from '../../kit/analysis';
import { columnNames } from '../features/columns';
import { describeFeature } from '../features/connection';
import { briefOf } from '../flow-brief';
import { countClasses, NORMAL } from '../labels/labels';
import { counterOf, firstTested, knownOf, trainedOf, type PathStudy } from '../study';
import { ConditionWriter, featureOf } from './conditions';
import { knownClass } from './hybrid';
import { narrowLeaves } from './narrowing';

function importanceOf(nodes: NodeView[], weights: number[]): TreeView['importance'] {
  const byFeature = new Map<string, TreeView['importance'][number]>();
  const removed = nodes.map(({ fork }, place) => (fork?.gain ?? 0) * weights[place]);
  const total = totalOf(removed);
  nodes.forEach(({ fork }, place) => {
    if (!fork) return;
    const { feature, about } = fork;
    byFeature.set(feature, {
      feature,
      about,
      share: (byFeature.get(feature)?.share ?? 0) + removed[place] / total,
    });
  });
  return [...byFeature.values()].sort((a, b) => b.share - a.share);
}

export async function treeView(analysis: Analysis, study: PathStudy): Promise<TreeView> {
  const trained = await trainedOf(analysis, study);
  const { tree, data, leafOfFlow, lesson } = trained;
  const [known, countFlow] = [await knownOf(analysis, study), await counterOf(analysis, study)];
  const isTable = analysis.traffic.table !== null;
  const writer = new ConditionWriter(data, isTable);
  const about = (test: Test): string | undefined =>
    isTable ? undefined : describeFeature(featureOf(data, test), trained.windows);
  const narrowings = lesson.traffic === analysis.traffic ? narrowLeaves(trained) : [];

  const nodes = tree.map((node, place): NodeView => {
    const [path, { fork, weights }] = [pathTo(tree, place), node];
    const narrowing = narrowings.at(place);
    return {
      label: knownClass(node),
      flows: 0,
      attacks: 0,
      normals: 0,
      attackShare: 1 - weights[NORMAL] / totalOf(weights),
      conditions: writer.conditions(path),
      narrowed: narrowing && {
        conditions: writer.conditions([...path, ...narrowing.steps]),
        flows: narrowing.flows,
      },
      portable: path.every(({ test }) => about(test) === undefined),
      fork: fork && {
        feature: featureOf(data, fork.test),
        question: writer.conditions([{ test: fork.test, answer: true }])[0],
        about: about(fork.test),
        gain: fork.gain,
        yes: fork.yes,
        no: fork.no,
      },
    };
  });
  for (let flow = 0; flow < leafOfFlow.length; flow++) {
    const leaf = nodes[leafOfFlow[flow]];
    leaf.example ??= flow;
    countFlow(leaf, flow);
  }
  for (const node of nodes.toReversed()) {
    for (const count of ['flows', 'attacks', 'normals'] as const) {
      if (node.fork) node[count] = nodes[node.fork.yes][count] + nodes[node.fork.no][count];
    }
  }
  const isHeldOut = study.teacher?.kind === 'file' || firstTested(analysis, study) > 0;
  return {
    nodes,
    classes: lesson.labels.classes,
    examples: countClasses(lesson.labels),
    checkedOn: !known ? 'nothing' : isHeldOut ? 'held-out' : 'training',
    features: columnNames(data).length,
    constructed: trained.windows.map(({ name }) => name).filter((name) => columnNames(data).includes(name)),
    importance: importanceOf(
      nodes,
      tree.map(({ weights }) => totalOf(weights)),
    ),
    warnings: trained.warnings,
  };
}

/** Nodes lie in the order of a walk, so those below a node follow it without a gap. */
export async function flowsOfNode(analysis: Analysis, study: PathStudy, node: number): Promise<Uint32Array> {
  const { tree, leafOfFlow } = await trainedOf(analysis, study);
  if (!(node in tree)) throw new UserError('The tree has changed. Choose the node again.');
  let last = node;
  for (let { fork } = tree[last]; fork; { fork } = tree[last]) last = fork.no;
  return selectRows(leafOfFlow.length, (flow) => leafOfFlow[flow] >= node && leafOfFlow[flow] <= last);
}

export async function flowPath(
  analysis: Analysis,
  study: PathStudy,
  { filter, place }: Trace,
): Promise<FlowPath> {
  const [{ tree, data, leafOfFlow }, flows] = await Promise.all([
    trainedOf(analysis, study),
    analysis.store.select(filter),
  ]);
  const flow = flows.at(place % flows.length);
  if (flow === undefined) throw new UserError('No flow matches.');
  const valueAt = (test: Test): string | undefined => {
    if ('among' in test)
      return data.categorical[test.column].labels?.[data.categorical[test.column].codes[flow]];
    const value = data.numeric[test.column].values[flow];
    return Number.isNaN(value) ? '' : String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  };
  return {
    ...briefOf(analysis.traffic, flow, await knownOf(analysis, study)),
    leaf: leafOfFlow[flow],
    place: flows.indexOf(flow),
    among: flows.length,
    steps: pathTo(tree, leafOfFlow[flow]).map(({ place, test, answer }) => ({
      node: place,
      value: valueAt(test) || 'none',
      answer,
    })),
  };
}
