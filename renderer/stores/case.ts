import { useMemo } from 'react';
import { create } from 'zustand';
import type { CaseStatus, Results } from '@shared/api/cases';
import { NO_CASEWORK, type Casework } from '@shared/case/casework';
import type { DetectorStatus } from '@shared/findings/finding';
import { listFindings, type RankedFinding } from '@shared/findings/ranking';
import type { CaptureSummary } from '@shared/traffic/capture';
import { api, engineEvents } from '../engine/connection';
import { enterCase } from './case-store';
import { attempt, showError } from './toasts';

export interface Edit {
  label: string;
  /** The fields that the edit replaced. */
  before: Partial<Casework>;
  at: number;
}

interface CaseState {
  /** Undefined until the engine has answered; null with no case open. */
  status: CaseStatus | null | undefined;
  results: Results | null;
  work: Casework;
  /** Until the case's work has arrived, an edit would overwrite it. */
  workLoaded: boolean;
  undoable: Edit[];
  redoable: Edit[];
  /** Grows whenever the engine would answer a query differently. */
  epoch: number;
}

const CLOSED = { results: null, work: NO_CASEWORK, workLoaded: false, undoable: [], redoable: [] };

export const useCase = create<CaseState>(() => ({ ...CLOSED, status: undefined, epoch: 0 }));

export function refreshQueries(): void {
  useCase.setState(({ epoch }) => ({ epoch: epoch + 1 }));
}

async function takeStatus(status: CaseStatus | null): Promise<void> {
  const earlier = useCase.getState().status;
  const isAnother = status?.id !== earlier?.id;
  if (isAnother) enterCase(status?.id);
  useCase.setState({ status, ...(isAnother && CLOSED) });
  if (!status) return;
  const stillOpen = (): boolean => useCase.getState().status?.id === status.id;
  try {
    if (isAnother) {
      const work = await api.casework();
      if (stillOpen()) useCase.setState({ work, workLoaded: true });
    }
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
  engineEvents.caseworkChanged = (change) =>
    useCase.setState(({ work, epoch }) => ({ work: { ...work, ...change }, epoch: epoch + 1 }));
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
