import {
  annotationOf,
  saysAnything,
  type Annotation,
  type Casework,
  type Target,
} from '@shared/case/casework';
import { applyEdit, editBetween, type WorkEdit } from '@shared/case/merge';
import { exchangeWork, useCase, type Edit } from './case';
import { notify } from './toasts';

const UNDO_DEPTH = 200;
/** Typing and dragging make many edits with one label, which undo as one. */
const MERGE_WITHIN_MS = 1000;

/** Here at once, and in the engine soon. */
function setWork(work: Casework): void {
  useCase.setState({ work });
  void exchangeWork();
}

/**
 * The one way to change a case's work. `label` reads on from "Undid ". Whatever else belongs to the edit goes in
 * `beside`, so that it is undone and redone with it.
 */
export function edit(
  label: string,
  change: (work: Casework) => Partial<Casework>,
  beside?: Edit['beside'],
): void {
  const { work, undoable } = useCase.getState();
  const [last, at] = [undoable.at(-1), Date.now()];
  const next = { ...work, ...change(work) };
  // Never across another window's edit, which undoing would then take back too.
  const goesOn =
    !beside &&
    !last?.beside &&
    last?.label === label &&
    at - last.at < MERGE_WITHIN_MS &&
    Object.entries(last.change.after).every(([name, value]) => work[name as keyof Casework] === value);
  const entry = {
    label,
    at,
    beside,
    change: editBetween({ ...work, ...(goesOn && last.change.before) }, next),
  };
  useCase.setState({
    undoable: [...undoable.slice(-UNDO_DEPTH, goesOn ? -1 : undefined), entry],
    redoable: [],
  });
  setWork(next);
  beside?.(true);
}

const reversed = ({ before, after }: WorkEdit): WorkEdit => ({ before: after, after: before });

/** What somebody else has changed since stays as they left it. */
function replay(from: 'undoable' | 'redoable', to: 'undoable' | 'redoable', verb: string): void {
  const state = useCase.getState();
  const last = state[from].at(-1);
  if (!last) return;
  const isRedo = from === 'redoable';
  useCase.setState({ [from]: state[from].slice(0, -1), [to]: [...state[to], { ...last, at: 0 }] });
  setWork(applyEdit(state.work, isRedo ? last.change : reversed(last.change), 'theirs'));
  last.beside?.(isRedo);
  notify(`${verb} ${last.label}.`);
}

export const undo = (): void => replay('undoable', 'redoable', 'Undid');
export const redo = (): void => replay('redoable', 'undoable', 'Redid');

export function useAnnotation({ kind, key }: Pick<Target, 'kind' | 'key'>): Annotation | undefined {
  return useCase(({ work }) => annotationOf(work, kind, key));
}

type Remarks = Partial<Omit<Annotation, keyof Target>>;

/** An annotation that is left with nothing in it goes. */
export function annotated(work: Casework, target: Target, change: Remarks): Annotation[] {
  const earlier = annotationOf(work, target.kind, target.key);
  const annotation: Annotation = { tags: [], note: '', ...earlier, ...target, ...change };
  const annotations = earlier
    ? work.annotations.map((each) => (each === earlier ? annotation : each))
    : [...work.annotations, annotation];
  return saysAnything(annotation) ? annotations : annotations.filter((each) => each !== annotation);
}

export function annotate(target: Target, change: Remarks): void {
  edit(`the ${Object.keys(change)[0]} on “${target.title}”`, (work) => ({
    annotations: annotated(work, target, change),
  }));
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
