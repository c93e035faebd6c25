import type { FileHandle } from '../base/handles';
import { formatShare } from '../base/units';
import type { WindowSpec } from '../traffic/window-features';

export interface TreeSettings {
  /** Only features that the filter language knows, so that every leaf can be saved as a rule. */
  portable: boolean;
  criterion: 'gain' | 'ratio';
  prune: boolean;
  maxDepth: number;
  /** Names of features to leave out. */
  without: string[];
  /** Mine the training flows for intrusion-only episodes, and construct features from them. */
  mine: boolean;
  /** Window features besides KDD's. They are not portable. */
  windows: WindowSpec[];
}

export const DEFAULT_TREE: TreeSettings = {
  portable: false,
  criterion: 'ratio',
  prune: true,
  maxDepth: 40,
  without: [],
  mine: true,
  windows: [],
};

/** The share of normal flows that the anomaly half of hybrid detection may flag. */
export const DEFAULT_ALARM_BUDGET = 0.04;

/** What a tree learns from. The window names files by handle, the engine by path. */
export type Teacher<File = FileHandle> =
  /** The case's own labels: this share of its flows, the earliest. The rest are kept for testing. */
  { kind: 'labels'; share: number } | { kind: 'verdicts' } | { kind: 'file'; file: File; truth?: File };

export interface Study<File = FileHandle> {
  /** Labels for the case, in place of its label column. */
  truth?: File;
  /** Without one, nothing is trained. */
  teacher?: Teacher<File>;
  tree: TreeSettings;
}

export interface NodeView {
  /** The class that it gives; 0 is normal. */
  label: number;
  /** How many flows of the case reach it. */
  flows: number;
  /** In a leaf, the first of them. */
  example?: number;
  /** The share of attacks in the training weight that reached it. */
  attackShare: number;
  /** Of the case's flows that reach it and are known to be one or the other. See `TreeView.checkedOn`. */
  attacks: number;
  normals: number;
  /** All conditions on the way here, merged. */
  conditions: string[];
  /** In an attack leaf: the same, held to the few categories that all its examples have. */
  narrowed?: { conditions: string[]; flows: number };
  /** Whether the conditions, joined by "and", are a filter. */
  portable: boolean;
  fork?: { feature: string; question: string; about?: string; gain: number; yes: number; no: number };
}

export interface TreeView {
  /** The root comes first, and every node before its children. */
  nodes: NodeView[];
  classes: string[];
  /** Training flows of each class. */
  examples: number[];
  /** Which flows the nodes' `attacks` and `normals` count. */
  checkedOn: 'training' | 'held-out' | 'nothing';
  features: number;
  /** Those of them that were constructed from mined episodes. */
  constructed: string[];
  /** Each used feature's share of all the entropy that the tree removes, largest first. */
  importance: { feature: string; about?: string; share: number }[];
  warnings: string[];
}

/** A feature that alone tells attacks from normal flows. */
export interface Leak {
  feature: string;
  /** The mean of the shares of attacks and of normal flows that it gets right, on flows it was not fitted to. */
  accuracy: number;
  /** False for addresses and time, which no tree is given. */
  learnable: boolean;
}

/** A flow in one line. */
export interface FlowBrief {
  flow: number;
  record: number;
  start: number | null;
  text: string;
  /** Its label or verdict, if it has one. */
  truth?: string;
}

/** One of the flows that a filter matches. Places count from 0 and wrap around. */
export interface Trace {
  filter: string;
  place: number;
}

export interface FlowPath extends FlowBrief {
  place: number;
  among: number;
  leaf: number;
  /** The flow's own value at each fork, from the root down. */
  steps: { node: number; value: string; answer: boolean }[];
}

/** Known: the tree names an attack. Novel: it does not, but the flow is unlike the normal training flows. */
export const HYBRID_VERDICTS = ['known', 'novel', 'normal'] as const;
export type HybridVerdict = (typeof HYBRID_VERDICTS)[number];

export interface HybridView {
  /** Why there is no anomaly half. */
  abstains?: string;
  /** Why its normal does not fit this case, and what was done about it. */
  misfit?: string;
  verdicts: Record<HybridVerdict, { flows: number; attacks: number; normals: number }>;
  /** Flows of each class, as the tree has it. */
  known: number[];
  /** The novel flows that are least like the normal ones, one of each conversation, with their surprise. */
  strangest: (FlowBrief & { bits: number })[];
}

export interface LookalikeSearch {
  /** Selects the examples. Without it they are the flows with the verdict Attack. */
  filter?: string;
  /** 1 is as like the examples as they are themselves, 0 no more than any flow. */
  least: number;
}

export interface Trait {
  feature: string;
  about?: string;
  value: string;
  /** How many of the examples have it, and which share of all flows. */
  examples: number;
  share: number;
  bits: number;
}

export interface Lookalikes {
  examples: number;
  /** What sets the examples apart from other flows, most telling first. */
  traits: Trait[];
  /** Other flows that reach the likeness asked for, and the best of them, one of each conversation. */
  count: number;
  best: (FlowBrief & { likeness: number })[];
}

export function describeLeak({ feature, accuracy, learnable }: Leak): string {
  const advice = learnable
    ? 'It may be an artefact of how the data was made.'
    : 'No tree is given it, but the figures say little about other traffic.';
  return `${feature} alone gives the label away (${formatShare(accuracy)} right). ${advice}`;
}
