import { CircleSlash, FileCheck, Radar, Shapes } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Contrast } from '@shared/methods/patterns';
import { pickTruth, useHasAttacks, useHasLabels } from '../learn/study';
import { useCase } from '../stores/case';
import { showView } from '../stores/selection';
import { Button } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Empty, Loading } from '../widgets/states';
import { View } from '../widgets/view';
import { useContrast, usePatternChoices, type Tab } from './choices';
import { MiningTab } from './mining-tab';
import styles from './patterns.module.css';
import { SummariesTab } from './summaries-tab';

const TABS: Record<Tab, string> = {
  summaries: 'Summaries',
  associations: 'Associations',
  episodes: 'Episodes',
};
const HINTS: Record<Tab, string> = {
  summaries:
    'Each line is what many flows have in common. The fewer normal flows it matches, the more it tells.',
  associations:
    'What goes together within one flow. A rule is intrusion-only if normal traffic has none like it.',
  episodes:
    'What follows what, from flow to flow. Episodes that only attacks show become features for the tree.',
};
const SIDES: Record<Contrast['of'], string> = {
  flagged: 'Flagged flows',
  top: 'Top 5% by score',
  verdicts: 'My verdicts',
  labels: 'Labelled attacks',
};
const NORMAL_IS: Record<Contrast['of'], string> = {
  flagged: 'against the flows in no listed finding, and suppressed ones',
  top: 'against the 30% with the lowest scores',
  verdicts: 'against the flows judged benign, or neither judged nor flagged',
  labels: 'against the flows labelled normal',
};

function Content({ tab, contrast }: { tab: Tab; contrast: Contrast }): ReactElement {
  const [hasLabels, hasAttacks] = [useHasLabels(), useHasAttacks()];
  const hasResults = useCase(({ results }) => results !== null);
  const isStopped = useCase(({ status }) => status?.stage === 'stopped');
  // A tab starts afresh when other flows are compared, as they are once a verdict changes.
  const key = useCase(({ work }) =>
    contrast.of === 'verdicts'
      ? work.annotations.map(({ verdict, name }) => [verdict, name]).join()
      : contrast.of,
  );
  if (!hasResults)
    return isStopped ? (
      <Empty icon={CircleSlash} title="Did not run">
        The analysis stopped before it came to this.
      </Empty>
    ) : (
      <Loading text="Analysing" />
    );
  if (contrast.of === 'labels' && !hasLabels) {
    const action = (
      <Button look="primary" icon={FileCheck} onClick={pickTruth}>
        Choose a truth file…
      </Button>
    );
    return (
      <Empty icon={Shapes} title="This case has no labels" actions={action}>
        A truth file says which flows are attacks.
      </Empty>
    );
  }
  if (contrast.of === 'verdicts' && !hasAttacks) {
    const action = (
      <Button look="primary" icon={Radar} onClick={() => showView('findings')}>
        Go to the findings
      </Button>
    );
    return (
      <Empty icon={Shapes} title="No attack has been marked yet" actions={action}>
        Give the verdict Attack to a finding or a few flows.
      </Empty>
    );
  }
  return tab === 'summaries' ? (
    <SummariesTab key={key} contrast={contrast} />
  ) : (
    <MiningTab key={key + tab} kind={tab} contrast={contrast} />
  );
}

export function PatternsView(): ReactElement {
  const tab = usePatternChoices((state) => state.tab);
  const contrast = useContrast();
  const choose = usePatternChoices.setState;
  return (
    <View
      title="Patterns"
      hint={HINTS[tab]}
      actions={
        <Segmented label="Show" value={tab} options={TABS} onChange={(next) => choose({ tab: next })} />
      }
    >
      <div className={`row wrap ${styles.bar}`} data-not-in-figure>
        <span className="soft">Compare</span>
        <Segmented label="Compare" value={contrast.of} options={SIDES} onChange={(of) => choose({ of })} />
        <span className="soft">{NORMAL_IS[contrast.of]}</span>
      </div>
      <Content tab={tab} contrast={contrast} />
    </View>
  );
}
