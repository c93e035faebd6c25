import { FileCheck, FileInput, GitFork, Radar } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '@shared/base/units';
import type { TreeView } from '@shared/methods/learning';
import type { Study } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { showView } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Found } from '../widgets/found';
import { Empty, Failure, Loading } from '../widgets/states';
import { View } from '../widgets/view';
import { Cautions } from './cautions';
import { HybridTab } from './hybrid-tab';
import { LookalikesTab } from './lookalikes-tab';
import {
  choose,
  pickTrainingFile,
  pickTruth,
  useChoices,
  useHasAttacks,
  useHasLabels,
  useStudy,
  type Source,
} from './study';
import { TrainingBar } from './training-bar';
import { TreeTab } from './tree-tab';

const SOURCES: Record<Source, string> = {
  verdicts: 'My verdicts',
  labels: 'This case’s labels',
  file: 'Another file',
};
const TABS = { tree: 'Tree and rules', hybrid: 'Hybrid', alike: 'More like these' };
const HINTS: Record<keyof typeof TABS, string> = {
  tree: 'Each box asks one question of a flow. Every leaf is a rule that you can read, check and keep.',
  hybrid: 'The tree names the attacks that it was taught. An anomaly model catches those that it was not.',
  alike: 'Flows that share whatever is rare about your examples, from any host.',
};

function NothingToLearn({ source }: { source: Source }): ReactElement {
  return (
    <Empty
      icon={GitFork}
      title={source === 'verdicts' ? 'No attack has been marked yet' : 'This case has no labels'}
      actions={
        <>
          {source === 'verdicts' ? (
            <Button look="primary" icon={Radar} onClick={() => showView('findings')}>
              Go to the findings
            </Button>
          ) : (
            <Button look="primary" icon={FileCheck} onClick={pickTruth}>
              Choose a truth file…
            </Button>
          )}
          <Button icon={FileInput} onClick={pickTrainingFile}>
            Learn from another file…
          </Button>
        </>
      }
    >
      A tree learns from examples of attacks. Give the verdict Attack to a finding or a few flows, or bring
      labelled data.
    </Empty>
  );
}

function gistOf({ nodes }: TreeView): string {
  const rules = nodes.filter(({ fork, label }) => !fork && label > 0);
  const flows = rules.reduce((sum, rule) => sum + rule.flows, 0);
  return `The tree learned ${plural(rules.length, 'rule')} for attacks, matching ${plural(flows, 'flow')} of this case.`;
}

function Trained({
  study,
  source,
  canLearn,
}: {
  study: Study;
  source: Source;
  canLearn: boolean;
}): ReactElement {
  const tab = useChoices((state) => state.tab);
  const annotations = useCase(({ work }) => work.annotations);
  // The study comes back with its tree, so that nothing pairs a new study with the old tree's nodes.
  const { data, error, loading } = useEngine(
    () => (canLearn ? api.decisionTree(study).then((tree) => ({ tree, study, annotations })) : null),
    [study, canLearn, annotations],
  );
  return (
    <>
      <TrainingBar study={study} sources={SOURCES} source={source} mostShare={1} busy={loading && !!data} />
      {!canLearn ? (
        <NothingToLearn source={source} />
      ) : error ? (
        <Failure message={error} />
      ) : !data ? (
        <Loading text="Growing the tree" />
      ) : (
        <>
          <Found>{gistOf(data.tree)}</Found>
          <Cautions study={data.study} warnings={data.tree.warnings} />
          {tab === 'tree' ? (
            <TreeTab study={data.study} tree={data.tree} />
          ) : (
            <HybridTab study={data.study} tree={data.tree} />
          )}
        </>
      )}
    </>
  );
}

export function LearnView(): ReactElement {
  const { tab, source: chosen } = useChoices();
  const hasLabels = useHasLabels();
  const hasAttacks = useHasAttacks();
  const source = chosen && chosen !== 'none' ? chosen : hasLabels ? 'labels' : 'verdicts';
  const study = useStudy(source);
  const canLearn = { labels: hasLabels, verdicts: hasAttacks, file: true }[source];
  return (
    <View
      title="Learn"
      hint={HINTS[tab]}
      actions={
        <Segmented label="Show" value={tab} options={TABS} onChange={(next) => choose({ tab: next })} />
      }
    >
      {tab === 'alike' ? (
        <LookalikesTab hasAttacks={hasAttacks} />
      ) : (
        <Trained study={study} source={source} canLearn={canLearn} />
      )}
    </View>
  );
}
