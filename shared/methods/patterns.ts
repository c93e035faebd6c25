import type { FileHandle } from '../base/handles';
import type { WindowSpec } from '../traffic/window-features';
import type { FlowBrief } from './learning';

/** Which flows are set against the normal ones. */
export interface Contrast<File = FileHandle> {
  of: 'flagged' | 'top' | 'verdicts' | 'labels';
  /** Only the flows that it matches count, on either side. */
  filter: string;
  /** Labels for the case, in place of its label column. */
  truth?: File;
}

/** Flows that are neither anomalous nor normal, such as unlabelled ones, are `other`. */
export interface SideCounts {
  anomalous: number;
  normal: number;
  other: number;
}

/** Conditions that hold together. The counts add up to the flows that its filter selects. */
export interface Pattern extends SideCounts {
  conditions: string[];
  filter: string;
}

export interface SummaryLine extends Pattern {
  /** "10.0.0.5 → 182 hosts, TCP port 445" */
  description: string;
  /** The conditions that the description leaves out. */
  details: string[];
  /** The flows of its side that it stands for. Others that it matches belong to a larger line. */
  own: number;
  /** The mean score of its side's flows, in bits. */
  bits: number;
  /** The findings or labels of its anomalous flows, largest first. `place` counts from 1. */
  classes: { place: number; name: string; flows: number }[];
}

export interface Summary {
  lines: SummaryLine[];
  totals: SideCounts;
  /** The flows of its side that no line matches. */
  left: number;
}

export interface MiningSettings {
  /** The attribute that every itemset must hold. */
  axis: string;
  /** The attribute that all flows of one occurrence of an episode share. */
  reference: 'dst' | 'src' | 'dport';
  seconds: number;
  support: number;
  confidence: number;
}

export const DEFAULT_MINING: MiningSettings = {
  axis: 'dport',
  reference: 'dst',
  seconds: 2,
  support: 0.1,
  confidence: 0.5,
};

/** For what is left open, the engine chooses: the axis nearest to a service, or the episodes that tell most attacks. */
export type MiningRequest = Partial<MiningSettings> & { kind: 'associations' | 'episodes' };

/** One attribute of a pattern beside that of the nearest normal pattern; a text per step, empty if it has none. */
export interface Digits {
  attribute: string;
  own: string[];
  nearest: string[];
}

export interface Judgement {
  /** The attack or finding in whose flows it was mined; null for the normal flows. */
  attack: string | null;
  support: number;
  confidence: number;
  /** Its support among the normal flows. */
  normalSupport: number;
  /** From 0 to 1: how far it is from the nearest normal pattern. */
  difference: number;
  /** Most important first. Empty for a normal pattern. */
  digits: Digits[];
  isIntrusionOnly: boolean;
}

export interface Association extends Judgement, Pattern {
  given: string[];
  follows: string[];
}

export interface EpisodeRule extends Judgement {
  /** X, Y → Z, each as conditions. */
  steps: string[][];
  /** The three flows of one occurrence, with the seconds since its first. */
  example: (FlowBrief & { after: number })[];
  features: WindowSpec[];
}

export type MinedRule = Association | EpisodeRule;

export interface Mined {
  axes: string[];
  settings: MiningSettings;
  totals: SideCounts;
  /** How many attacks were mined, and how many there are. */
  attacks: { mined: number; all: number };
  /** Those of attacks, most unlike the normal ones first, and then the normal ones. Null for episodes without times. */
  rules: MinedRule[] | null;
  /** Constructed from all the intrusion-only episodes. */
  features: WindowSpec[];
}
