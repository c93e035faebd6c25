import { UserError } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import { formatCount } from '@shared/base/units';
import { NORMAL_CLASS } from '@shared/methods/evaluation';
import type { Traffic } from '../../../traffic/traffic';
import { attributeOf } from '../features/attributes';

export const UNLABELLED = -1;
export const NORMAL = 0;

/** What each flow really is. */
export interface Labels {
  /** The first is "normal"; the others are attacks. */
  classes: string[];
  /** Per flow, its place in `classes`, or UNLABELLED. */
  ofFlow: Int32Array;
  /** Each class is one incident, however its flows are spread in time. */
  areIncidents: boolean;
  /** What a reader of the results should know about these labels. */
  warnings: string[];
}

const MAX_CLASSES = 1000;
const SAYS_NORMAL =
  /^(?:0(?:\.0+)?|false|no|good|clean|ok)$|(?<![a-z])(?:(?<!(?:non|not)[ _-])(?:normal|benign|legit(?:imate)?)|(?:non|not?)[ _-]?(?:attack|malicious|anomaly))(?![a-z])/i;
const SAYS_NOTHING = /^(?:|-|\?|\(empty\)|n\/a|null)$|(?<![a-z])(?:background|unknown|unlabell?ed)(?![a-z])/i;
const SAYS_ATTACK = /malicious|malware|botnet|attack/i;

/** Data sets spell it "BENIGN", "normal.", "0" or "flow=From-Normal-V42". "Background" was never judged. */
export function meaningOf(label: string): 'normal' | 'attack' | 'nothing' {
  if (SAYS_NORMAL.test(label)) return 'normal';
  return SAYS_NOTHING.test(label) && !SAYS_ATTACK.test(label) ? 'nothing' : 'attack';
}

/** Where nothing is said to be normal, whatever is not labelled has to do. */
export function withNormalFlows(labels: Labels): Labels {
  const { ofFlow, warnings } = labels;
  if (ofFlow.includes(NORMAL) || !ofFlow.includes(UNLABELLED)) return labels;
  return {
    ...labels,
    ofFlow: relabelled(ofFlow, (label) => Math.max(NORMAL, label)),
    warnings: [
      ...warnings,
      'Nothing is labelled normal, so unlabelled flows count as normal. Some may be attacks.',
    ],
  };
}

export function relabelled(
  ofFlow: Int32Array | Uint32Array,
  change: (label: number, flow: number) => number,
): Int32Array {
  const changed = sharedColumn(Int32Array, ofFlow.length);
  for (let flow = 0; flow < changed.length; flow++) changed[flow] = change(ofFlow[flow], flow);
  return changed;
}

export const nameOf = ({ files }: Traffic): string => files.map(({ name }) => name).join(', ');

/** From the file's own label column. */
export function columnLabels(traffic: Traffic): Labels {
  if (!traffic.provides.labels)
    throw new UserError(
      `${nameOf(traffic)}: there is no label column, or it is empty. Name one, or give a truth file.`,
    );
  const { codes, levels, textOf } = attributeOf(traffic, 'label');
  if (levels > MAX_CLASSES) {
    throw new UserError(
      `${nameOf(traffic)}: the label column has ${formatCount(levels)} different values; at most ${formatCount(MAX_CLASSES)} can be classes.`,
    );
  }
  const classes = [NORMAL_CLASS];
  const classOf = Array.from({ length: levels }, (_, code) => {
    const text = textOf(code).trim();
    const meaning = meaningOf(text);
    if (meaning !== 'attack') return meaning === 'normal' ? NORMAL : UNLABELLED;
    const name = /^(?:1(?:\.0+)?|true|yes)$/i.test(text) ? 'attack' : text.replace(/^flow=|\.$/g, '');
    return classes.includes(name) ? classes.indexOf(name) : classes.push(name) - 1;
  });
  return withNormalFlows({
    classes,
    ofFlow: relabelled(codes, (code) => classOf[code]),
    areIncidents: false,
    warnings: [],
  });
}

export function countClasses({ classes, ofFlow }: Pick<Labels, 'classes' | 'ofFlow'>): number[] {
  const counts = classes.map(() => 0);
  for (let flow = 0; flow < ofFlow.length; flow++) if (ofFlow[flow] >= 0) counts[ofFlow[flow]]++;
  return counts;
}

/** The first flow of the later part, after `share` of the flows. Flows that start together stay together. */
export function splitByTime({ flows, provides }: Traffic, share: number): number {
  let first = Math.floor(flows.count * share);
  while (provides.times && first > 0 && flows.start[first - 1] === flows.start[first]) first--;
  return first;
}

/** The labels of the flows from `start` up to `end`; the others lose theirs. */
export function labelsBetween(labels: Labels, start: number, end = Infinity): Labels {
  return {
    ...labels,
    ofFlow: relabelled(labels.ofFlow, (label, flow) => (flow >= start && flow < end ? label : UNLABELLED)),
  };
}
