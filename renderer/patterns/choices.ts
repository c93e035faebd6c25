import { useMemo } from 'react';
import type { Contrast, MiningRequest, MiningSettings } from '@shared/methods/patterns';
import { useTruth, useHasLabels } from '../learn/study';
import { caseStore } from '../stores/case-store';
import { useFilter } from '../stores/selection';

export const ORIGIN = 'patterns';

export type Tab = 'summaries' | MiningRequest['kind'];

/** What the view has been told. It lasts while the case is open. */
interface PatternChoices {
  tab: Tab;
  /** Until the user chooses, summaries are of the flagged flows, and mining is of the labels if there are any. */
  of?: Contrast['of'];
  associations: MiningRequest;
  episodes: MiningRequest;
}

const START: PatternChoices = {
  tab: 'summaries',
  associations: { kind: 'associations' },
  episodes: { kind: 'episodes' },
};

export const usePatternChoices = caseStore(START, {
  name: 'patterns',
  fields: ['tab', 'of', 'associations', 'episodes'],
});

export function changeMining(kind: MiningRequest['kind'], settings: MiningSettings): void {
  usePatternChoices.setState({ [kind]: { kind, ...settings } });
}

/** What the anomalous flows are called, before "flows". */
export const SIDE_NAMES: Record<Contrast['of'], string> = {
  flagged: 'flagged',
  top: 'top-scoring',
  verdicts: 'attack',
  labels: 'attack',
};

export function useContrast(): Contrast {
  const { tab, of: chosen } = usePatternChoices();
  const hasLabels = useHasLabels();
  const of = chosen ?? (tab !== 'summaries' && hasLabels ? 'labels' : 'flagged');
  const truth = useTruth();
  const filter = useFilter(ORIGIN);
  return useMemo(() => ({ of, filter, truth }), [of, filter, truth]);
}
