import type { TimeRange } from '@shared/base/time';
import type { Account, Reason } from '@shared/findings/finding';
import type { Provides } from '@shared/traffic/capture';
import type { Scene } from '../../traffic/behaviours/scene';

/**
 * Flows that a detector takes for one behaviour, with its case against them. Its severity is what it deserves
 * if the evidence is convincing; a finding with fewer bits gets less.
 */
export interface Claim extends Account {
  /** Made of addresses, ports and names, never of codes or ranks: the same behaviour has it in any run. */
  identity: string;
  kind: string;
  /** Ascending. Empty for a behaviour that is no flow, such as an ARP claim. */
  flows: Uint32Array;
  /** When a behaviour without flows took place. */
  span?: TimeRange;
  /** On the detector's own scale. */
  score: number;
  /** Surprise, less the bits that come free from having looked at so many. */
  bits: number;
  reasons: Reason[];
}

export interface Assessment<Detail = unknown> {
  /** Shared memory. Higher is stranger; NaN where the detector has nothing to judge. */
  flowScores: Float32Array;
  /** Automatic. A score at or above it flags the flow. */
  threshold: number;
  /** Groups that can be findings in their own right. */
  claims?: Claim[];
  /** Shared memory. Surprise of each flow, which supports whatever finding the flow falls into. */
  flowBits?: Float32Array;
  /** What the detector's own view needs. Keep what is large in shared memory. */
  detail: Detail;
}

export interface Abstention {
  /** Reads on from "Did not run: ". */
  abstains: string;
  /** It stopped with an error. */
  hasFailed?: boolean;
}

interface ScoreOptions<Model, Parameters, Detail> {
  /** Learned from a baseline. Without one, the detector learns from the scene itself. */
  model?: Model;
  parameters: Parameters;
  /** Its last detail for the same scene and model, so that a new parameter can reuse work. */
  previous?: Detail;
}

/** What can be known of a detector without loading it. */
export interface DetectorInfo {
  id: string;
  /** Raised when its model changes shape or its results change meaning. */
  version: number;
  title: string;
  /** One sentence on what it finds. */
  description: string;
  /** What its score is measured in: "bits", "LOF", … */
  unit: string;
  /** Detectors that rest on the same facts share a family, and their evidence does not add up. */
  family: string;
  /** Families that fire on what this one finds by its nature, and so add nothing to it. */
  implies?: string[];
  needs: (keyof Provides | 'baseline')[];
  /** Slow enough that the window shows findings before it ends. */
  late?: boolean;
  /** Its `score` takes an `Outline` and reads no events, so it can start before they are decoded. */
  outlineOnly?: boolean;
  /** It can judge a capture that has no flows, only ARP. */
  withoutFlows?: boolean;
  /** It knows the shape of no attack. */
  general?: boolean;
  /** Its reasons quote captured content, which a report may have to withhold. */
  quotesContent?: boolean;
  /** Its model is `Habits`. */
  learnsHabits?: boolean;
  /** The parameters that shape what it learns from a baseline. */
  learnsWith?: string[];
}

/** Pure functions over columns: the same input gives the same result on any thread. */
export interface Detector<
  Model = unknown,
  Parameters extends object = object,
  Detail = unknown,
> extends DetectorInfo {
  /** Plain JSON, saved with the case. */
  defaults: Parameters;
  /**
   * A model that can be saved: plain data and typed arrays, with no dictionary codes and no raw payload.
   * With `earlier`, that model brought up to date.
   */
  learn(scene: Scene, parameters: Parameters, earlier?: Model): Model;
  score(scene: Scene, options: ScoreOptions<Model, Parameters, Detail>): Assessment<Detail> | Abstention;
  /** For detectors with `flowBits`: why this flow stands out, as one sentence in real units. */
  explain?(scene: Scene, assessment: Assessment<Detail>, flow: number): string;
}

/** By id, the detail of each detector that has a view of its own. Each adds itself here. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Details {}

export type Outcome<Detail = unknown> = Assessment<Detail> | Abstention;

/** By detector id. A detector that has not ended yet is missing. */
export type Outcomes = Record<string, Outcome> & { [Id in keyof Details]?: Outcome<Details[Id]> };

export function hasRun<Detail>(outcome: Outcome<Detail> | undefined): outcome is Assessment<Detail> {
  return outcome !== undefined && !('abstains' in outcome);
}
