import { useMemo } from 'react';
import { create } from 'zustand';
import type { CaseStatus, Results } from '@shared/api/cases';
import { NO_CASEWORK, type Casework } from '@shared/case/casework';
import { applyEdit, editBetween, type WorkEdit } from '@shared/case/merge';
import type { DetectorStatus } from '@shared/findings/finding';
import { listFindings, type RankedFinding } from '@shared/findings/ranking';
import type { CaptureSummary } from '@shared/traffic/capture';
import { api, engineEvents } from '../engine/connection';
import { enterCase } from './case-store';
import { attempt, notify, showError } from './toasts';

export interface Edit {
  label: string;
  change: WorkEdit;
  /** Makes (true) or takes back (false) the part of the edit that lies outside the work. */
  beside?: (isDone: boolean) => unknown;
  at: number;
}

interface CaseState {
  /** Undefined until the engine has answered; null with no case open. */
  status: CaseStatus | null | undefined;
  results: Results | null;
  work: Casework;
  /** The work as the engine was last known to have it. What differs in `work` has yet to be sent. */
  shared: Casework;
  /** Until the case's work has arrived, an edit would overwrite it. */
  workLoaded: boolean;
  undoable: Edit[];
  redoable: Edit[];
  /** Grows whenever the engine would answer a query differently. */
  epoch: number;
}

const CLOSED = {
  results: null,
  work: NO_CASEWORK,
  shared: NO_CASEWORK,
  workLoaded: false,
  undoable: [],
  redoable: [],
};

export const useCase = create<CaseState>(() => ({ ...CLOSED, status: undefined, epoch: 0 }));

export function refreshQueries(): void {
  useCase.setState(({ epoch }) => ({ epoch: epoch + 1 }));
}

let isStale = false;
let isExchanging = false;

async function exchangeOnce(): Promise<void> {
  const { status, shared, work } = useCase.getState();
  if (shared !== work) {
    const { before, after } = editBetween(shared, work);
    useCase.setState({ shared: work });
    await attempt(api.changeCasework(after, before));
    if (after.thresholds) refreshQueries();
    return;
  }
  isStale = false;
  const theirs = status && (await api.casework().catch(() => null));
  if (!theirs) return;
  useCase.setState((now) => {
    if (now.status?.id !== status.id) return now;
    const taken = applyEdit(shared, { before: shared, after: theirs });
    const merged = applyEdit(taken, editBetween(shared, now.work));
    return { shared: taken, work: merged, workLoaded: true, epoch: now.epoch + Number(taken !== shared) };
  });
}

/** Sends this window's edits and fetches those of others, one exchange at a time, until both sides agree. */
export async function exchangeWork(othersChanged = false): Promise<void> {
  isStale ||= othersChanged;
  if (isExchanging) return;
  isExchanging = true;
  while (isStale || useCase.getState().shared !== useCase.getState().work) await exchangeOnce();
  isExchanging = false;
}

async function takeStatus(status: CaseStatus | null): Promise<void> {
  const earlier = useCase.getState().status;
  const isAnother = status?.id !== earlier?.id;
  if (isAnother) enterCase(status?.id);
  useCase.setState({ status, ...(isAnother && CLOSED) });
  if (!status) return;
  const stillOpen = (): boolean => useCase.getState().status?.id === status.id;
  try {
    if (isAnother) await exchangeWork(true);
    if (isAnother || status.revision !== earlier?.revision) {
      const results = await api.results();
      if (stillOpen()) useCase.setState(({ epoch }) => ({ results, epoch: epoch + 1 }));
    }
  } catch (error) {
    if (stillOpen()) showError(error);
  }
}

export function followEngine(): void {
  engineEvents.statusChanged = (status) => void takeStatus(status);
  engineEvents.failed = showError;
  engineEvents.noted = (message) => notify(message);
  engineEvents.caseworkChanged = () => void exchangeWork(true);
  void attempt(api.status().then(takeStatus));
}

/** For views, which are shown only once the files are read. */
export function useSummary(): CaptureSummary {
  return useCase(({ status }) => status?.summary) as CaptureSummary;
}

export function useTimeZone(): string {
  return useCase(({ status }) => status?.settings.timeZone ?? 'UTC');
}

/** The user's changes to a detector's defaults. */
export function useParameters<Parameters>(detector: string): Partial<Parameters> | undefined {
  return useCase(({ status }) => status?.settings.parameters[detector]);
}

/** Undefined until the detector has ended. */
export function useDetector(id: string): DetectorStatus | undefined {
  return useCase(({ results }) => results?.set.detectors.find((status) => status.id === id));
}

/** The findings that pass thresholds and suppressions, best first. */
export function useListedFindings(): RankedFinding[] {
  const results = useCase((state) => state.results);
  const thresholds = useCase(({ work }) => work.thresholds);
  return useMemo(
    () => (results ? listFindings(results.set, thresholds, results.suppressed) : []),
    [results, thresholds],
  );
}
