import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Picked } from '@shared/api/learning';
import type { FileHandle } from '@shared/base/handles';
import { DEFAULT_BASE_RATE } from '@shared/methods/evaluation';
import {
  DEFAULT_ALARM_BUDGET,
  DEFAULT_TREE,
  type Study,
  type Teacher,
  type TreeSettings,
} from '@shared/methods/learning';
import type { WindowSpec } from '@shared/traffic/window-features';
import { api } from '../engine/connection';
import { withFiles } from '../stores/actions';
import { useCase, useSummary } from '../stores/case';
import { caseStore } from '../stores/case-store';
import { go } from '../stores/selection';
import { attempt } from '../stores/toasts';

export type Source = Teacher['kind'];

/** What the Learn and Evaluate views have been told. It lasts while the case is open. */
interface Choices {
  /** Undefined until the user chooses, which each view takes in its own way. */
  source?: Source | 'none';
  share: number;
  file?: FileHandle;
  fileTruth?: FileHandle;
  /** Unless the user says otherwise, only trees from verdicts are portable. */
  portable?: boolean;
  tree: Omit<TreeSettings, 'portable'>;
  budget: number;
  baseRate: number;
  scorer?: string;
  tab: 'tree' | 'hybrid' | 'alike';
}

const START: Choices = {
  share: 0.7,
  tree: DEFAULT_TREE,
  budget: DEFAULT_ALARM_BUDGET,
  baseRate: DEFAULT_BASE_RATE,
  tab: 'tree',
};

export const useChoices = caseStore(START);

export const choose = (change: Partial<Choices>): void => useChoices.setState(change);

export function changeTree(change: Partial<Choices['tree']>): void {
  useChoices.setState(({ tree }) => ({ tree: { ...tree, ...change } }));
}

/** Offers the tree more window features, such as those constructed from mined episodes. */
export function addWindows(specs: WindowSpec[]): void {
  const kept = useChoices
    .getState()
    .tree.windows.filter(({ name }) => !specs.some((spec) => spec.name === name));
  changeTree({ windows: [...kept, ...specs] });
  choose({ portable: false, tab: 'tree' });
}

export function pickTruth(): Promise<void> {
  return withFiles({ title: 'Choose a truth file for this case', choose: 'file' }, ([truth]) =>
    api.setTruth(truth),
  );
}

/** It is saved with the case. */
export function useTruth(): FileHandle | undefined {
  return useCase(useShallow(({ status }) => status?.truth ?? undefined));
}

export function pickTrainingFile(): Promise<void> {
  return withFiles({ title: 'Choose labelled data to learn from', choose: 'file' }, ([file]) =>
    choose({
      source: 'file',
      file,
      fileTruth: undefined,
      tree: { ...useChoices.getState().tree, without: [] },
    }),
  );
}

export function useHasLabels(): boolean {
  const { provides } = useSummary();
  return useTruth() !== undefined || provides.labels;
}

/** Whether any flow has the verdict Attack. */
export function useHasAttacks(): boolean {
  return useCase(({ work }) =>
    work.annotations.some(({ verdict, kind }) => verdict === 'attack' && kind !== 'host' && kind !== 'range'),
  );
}

export function useStudy(source: Source | 'none', mostShare = 1): Study {
  const truth = useTruth();
  const { share, file, fileTruth, portable = source === 'verdicts', tree } = useChoices();
  return useMemo(() => {
    const teachers: Record<typeof source, Teacher | undefined> = {
      none: undefined,
      labels: { kind: 'labels', share: Math.min(share, mostShare) },
      verdicts: { kind: 'verdicts' },
      file: file && { kind: 'file', file, truth: fileTruth },
    };
    return { truth, teacher: teachers[source], tree: { ...tree, portable } };
  }, [source, mostShare, truth, share, file, fileTruth, portable, tree]);
}

/** The counts in these views are of the whole case, so the chip takes the place of the filter. Back restores it. */
export function showFlows(text: string, label?: string): void {
  go({ view: 'flows', focus: null, clauses: [{ text, label, origin: 'learning' }] });
}

export async function showPicked(name: string, picked: Picked): Promise<void> {
  const text = await attempt(api.pickFlows(name, picked), 'Finding the flows');
  if (text) showFlows(text, name);
}
