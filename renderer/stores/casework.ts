import { annotationOf, type Annotation, type Casework, type Target } from '@shared/case/casework';
import { api } from '../engine/connection';
import { refreshQueries, useCase } from './case';
import { attempt, notify } from './toasts';

const UNDO_DEPTH = 200;
/** Typing and dragging make many edits with one label, which undo as one. */
const MERGE_WITHIN_MS = 1000;

let unsent: Partial<Casework> = {};
let sending = false;

async function send(): Promise<void> {
  sending = true;
  while (Object.keys(unsent).length > 0) {
    const change = unsent;
    unsent = {};
    await attempt(api.changeCasework(change));
    if (change.thresholds) refreshQueries();
  }
  sending = false;
}

/** Applies a change here at once and in the engine soon, and returns what it replaced. */
function apply(change: Partial<Casework>): Partial<Casework> {
  const { work } = useCase.getState();
  useCase.setState({ work: { ...work, ...change } });
  unsent = { ...unsent, ...change };
  if (!sending) void send();
  return Object.fromEntries(Object.keys(change).map((field) => [field, work[field as keyof Casework]]));
}

/** The one way to change a case's work. `label` reads on from "Undid ". */
export function edit(label: string, change: (work: Casework) => Partial<Casework>): void {
  const { work, undoable } = useCase.getState();
  const [last, at] = [undoable.at(-1), Date.now()];
  const before = apply(change(work));
  const goesOn = last?.label === label && at - last.at < MERGE_WITHIN_MS;
  const entry = { label, at, before: goesOn ? { ...before, ...last.before } : before };
  useCase.setState({
    undoable: [...undoable.slice(-UNDO_DEPTH, goesOn ? -1 : undefined), entry],
    redoable: [],
  });
}

function replay(from: 'undoable' | 'redoable', to: 'undoable' | 'redoable', verb: string): void {
  const state = useCase.getState();
  const last = state[from].at(-1);
  if (!last) return;
  const reverse = { label: last.label, before: apply(last.before), at: 0 };
  useCase.setState({ [from]: state[from].slice(0, -1), [to]: [...state[to], reverse] });
  notify(`${verb} ${last.label}.`);
}

export const undo = (): void => replay('undoable', 'redoable', 'Undid');
export const redo = (): void => replay('redoable', 'undoable', 'Redid');

export function useAnnotation({ kind, key }: Pick<Target, 'kind' | 'key'>): Annotation | undefined {
  return useCase(({ work }) => annotationOf(work, kind, key));
}

/** An annotation that is left with nothing in it goes. */
export function annotate(target: Target, change: Partial<Omit<Annotation, keyof Target>>): void {
  edit(`the ${Object.keys(change)[0]} on “${target.title}”`, (work) => {
    const earlier = annotationOf(work, target.kind, target.key);
    const annotation: Annotation = { tags: [], note: '', ...earlier, ...target, ...change };
    const says = annotation.verdict || annotation.name || annotation.note || annotation.tags.length > 0;
    const annotations = earlier
      ? work.annotations.map((each) => (each === earlier ? annotation : each))
      : [...work.annotations, annotation];
    return { annotations: says ? annotations : annotations.filter((each) => each !== annotation) };
  });
}

/** A detector's threshold, or with null the overall one. No value means automatic. */
export function setThreshold(detector: string | null, value: number | undefined): void {
  edit(`the ${detector ?? 'overall'} threshold`, ({ thresholds }) => {
    if (detector === null) return { thresholds: { ...thresholds, overall: value } };
    const others = Object.entries(thresholds.detectors).filter(([id]) => id !== detector);
    const detectors = Object.fromEntries(value === undefined ? others : [...others, [detector, value]]);
    return { thresholds: { ...thresholds, detectors } };
  });
}
