import { UserError } from '@shared/base/errors';
import { totalOf } from '@shared/base/statistics';
import type { Annotation } from '@shared/case/casework';
import { NORMAL_CLASS } from '@shared/methods/evaluation';
import { flowsOfKeys } from '../../../traffic/flow-identity';
import type { Traffic } from '../../../traffic/traffic';
import type { Analysis } from '../../kit/analysis';
import { pickExamples, type Lesson } from './examples';
import { NORMAL, relabelled, UNLABELLED, type Labels } from './labels';

/** From the widest to the narrowest: a verdict on a flow overrules one on its finding. */
const KINDS: Annotation['kind'][] = ['cluster', 'finding', 'flow'];
const MOST_EXAMPLES = 50_000;
/** A handful of marked flows weigh as much as this many, or no split would be worth its cost. */
const LEAST_CLASS_WEIGHT = 20;
/** Unmarked flows weigh at most so many times the attacks, since more attacks may well hide among them. */
const UNMARKED_WEIGHT = 20;

export function verdictsOf({ work }: Analysis): Annotation[] {
  return KINDS.flatMap((kind) => work.annotations.filter((note) => note.kind === kind && note.verdict));
}

/** The flows that the analyst has judged. An attack's class is their name for it, or else the kind of finding. */
export async function verdictLabels(analysis: Analysis): Promise<Labels> {
  const { findings } = analysis;
  const { flows } = analysis.traffic;
  const classes = [NORMAL_CLASS];
  const ofFlow = relabelled(flows.record, () => UNLABELLED);
  const ofFlowKey = new Map<string, number>();
  for (const { kind, key, filter, verdict, name } of verdictsOf(analysis)) {
    const place =
      kind === 'finding' && findings ? findings.set.findings.findIndex((finding) => finding.key === key) : -1;
    let label = verdict === 'benign' ? NORMAL : UNLABELLED;
    if (verdict === 'attack') {
      const title = name || findings?.set.findings[place]?.kind || 'attack';
      label = classes.includes(title, 1) ? classes.indexOf(title, 1) : classes.push(title) - 1;
    }
    if (kind === 'flow') ofFlowKey.set(key, label);
    else if (findings && place >= 0 && !findings.ownFlows?.has(place))
      findings.findingOfFlow.forEach((finding, flow) => finding === place && (ofFlow[flow] = label));
    else for (const flow of await analysis.store.select(filter)) ofFlow[flow] = label;
  }
  // There may be thousands of these, so they share one pass rather than take a query each.
  for (const [key, flow] of flowsOfKeys(analysis.traffic, [...ofFlowKey.keys()]))
    ofFlow[flow] = ofFlowKey.get(key) ?? UNLABELLED;
  return { classes, ofFlow, areIncidents: true, warnings: [] };
}

/**
 * A tree that saw only marked flows would tell them apart by anything, and its rules would match half of the
 * traffic. So the flows that are neither marked nor in a listed finding join the benign ones, with little weight.
 */
export function verdictLesson(traffic: Traffic, ranks: Uint16Array, marked: Labels): Lesson {
  if (!marked.ofFlow.some((label) => label > NORMAL))
    throw new UserError('No flow has the verdict Attack yet. Give it to a finding or to a few flows.');
  const unmarked = marked.classes.length;
  const ofFlow = relabelled(marked.ofFlow, (label, flow) =>
    label === UNLABELLED && ranks[flow] === 0 ? unmarked : label,
  );
  const examples = pickExamples(
    { ...marked, classes: [...marked.classes, ''], ofFlow },
    MOST_EXAMPLES,
    (sizes) => {
      const weights = sizes.slice(0, unmarked).map((size) => size && Math.max(size, LEAST_CLASS_WEIGHT));
      return [...weights, Math.min(sizes[unmarked], UNMARKED_WEIGHT * totalOf(weights.slice(1)))];
    },
  );
  const merged = (label: number): number => (label === unmarked ? NORMAL : label);
  return {
    traffic,
    labels: { ...marked, ofFlow: relabelled(ofFlow, merged) },
    examples: { ...examples, classes: examples.classes.map(merged), classCount: unmarked },
  };
}
