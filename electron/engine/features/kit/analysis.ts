import type { FlowRow } from '@shared/api/flows';
import type { Rule } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import type { Casework, Settings } from '@shared/case/casework';
import type { Judgement } from '@shared/case/network';
import type { Suppressed } from '@shared/findings/finding';
import { NOTHING_SUPPRESSED, type RankedFinding } from '@shared/findings/ranking';
import type { Runner } from '../../base/pool/runner';
import type { FindingTable } from '../../detect/findings/assemble';
import {
  hasRun,
  type Assessment,
  type Detector,
  type Outcome,
  type Outcomes,
} from '../../detect/kit/detector';
import type { EvidenceFile } from '../../ingest/files/evidence';
import type { ReadOptions } from '../../ingest/files/source';
import type { Store } from '../../store/store';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Traffic } from '../../traffic/traffic';
import type { RegionFiles } from '../regions/region-files';

/** The effect of a case's suppressions. */
export interface Suppressing extends Suppressed {
  /** Per flow, 1 if a suppression matches it; null if none does. */
  flows: Uint8Array | null;
  /** What each suppression hides, by its id. */
  counts: Record<string, { flows: number; findings: number }>;
}

export const NOT_SUPPRESSING: Suppressing = { ...NOTHING_SUPPRESSED, flows: null, counts: {} };

/** The findings of a case: what the detectors found, with the analyst's last word laid over it. */
export interface CaseFindings extends FindingTable {
  /** Without the last word, if there is any. */
  detected?: FindingTable;
  /** The flows of the analyst's own findings, by place in the set. `findingOfFlow` knows nothing of these. */
  ownFlows?: Map<number, Uint32Array>;
}

/** The flows that a filter matches or, if there are none, its rows of `events.link`: ARP is no flow. */
export interface Picked {
  flows: Uint32Array;
  messages: Uint32Array;
}

/** What the filters of the analyst's own findings match. */
export interface OwnFlows {
  traffic: Traffic;
  byFilter: Map<string, Picked>;
}

/**
 * A case at one moment. It never changes, so it stays consistent across an `await`. The next moment is a new
 * analysis, in which whatever still holds is the same object.
 */
export interface Analysis {
  readonly settings: Settings;
  readonly readOptions: ReadOptions;
  readonly baselinePaths: string[];
  /** The files of traffic and baselines as they were when read, which they may no longer be. */
  readonly evidence: EvidenceFile[];
  readonly work: Casework;
  readonly traffic: Traffic;
  readonly scene: Scene;
  readonly outcomes: Outcomes;
  /** Missing until the first detectors have ended. */
  readonly findings?: CaseFindings;
  readonly ownFlows?: OwnFlows;
  /** Whether every detector has ended, and which of them with an error. */
  readonly isComplete: boolean;
  readonly failures: string[];
  readonly suppressing: Suppressing;
  /** The findings that pass thresholds and suppressions, best first. */
  readonly listed: RankedFinding[];
  /** Per flow, the rank from 1 of the listed finding that holds it, else 0. A flow with a rank is "flagged". */
  readonly ranks: Uint16Array;
  readonly store: Store;
  /** For heavy work, which must stay off the thread that answers the window. */
  readonly runner: Runner;
  /** The countries and owners of outside addresses. */
  readonly regions: RegionFiles;
  /** The rules to apply, as the same array until they change. */
  readonly rules: () => Promise<Rule[]>;
  /** Its day against the history of its network, where it has one. */
  readonly judgement?: (analysis: Analysis) => Promise<Judgement | undefined>;
}

export interface Assessed extends Analysis {
  readonly findings: CaseFindings;
}

const isAssessed = (analysis: Analysis): analysis is Assessed => analysis.findings !== undefined;

export function assessed(analysis: Analysis): Assessed {
  if (!isAssessed(analysis)) throw new UserError('The findings are not ready yet.');
  return analysis;
}

/** Refuses with the reason, if the detector has not run. */
export function assessmentOf<Detail>(outcome: Outcome<Detail> | undefined): Assessment<Detail> {
  if (!outcome) throw new UserError('This detector is not ready yet.');
  if (!hasRun(outcome)) throw new UserError(`Did not run: ${outcome.abstains}.`);
  return outcome;
}

/** What a detector runs with in a case: its defaults, and what the user changed. */
export function parametersOf<Parameters extends object>(
  { id, defaults }: Pick<Detector<unknown, Parameters>, 'id' | 'defaults'>,
  { parameters }: Settings,
): Parameters {
  return { ...defaults, ...parameters[id] };
}

/** A detector's scores and the least that flags a flow, the user's or the automatic one. Undefined if it has not run. */
export function flaggingOf(
  { outcomes, work }: Pick<Analysis, 'outcomes' | 'work'>,
  id: string,
): { scores: Float32Array; bar: number } | undefined {
  const outcome = Object.hasOwn(outcomes, id) ? outcomes[id] : undefined;
  if (!hasRun(outcome)) return undefined;
  return { scores: outcome.flowScores, bar: Math.fround(work.thresholds.detectors[id] ?? outcome.threshold) };
}

/** The listed finding that holds a flow, as a row of a grid names it. */
export function findingAt(
  { ranks, listed }: Pick<Analysis, 'ranks' | 'listed'>,
  flow: number,
): FlowRow['finding'] {
  const rank = ranks[flow];
  if (!(rank > 0)) return null;
  const { key, title, severity } = listed[rank - 1].finding;
  return { key, title, severity, rank };
}
