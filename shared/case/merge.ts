import type { Casework } from './casework';

type Fields = Record<string, unknown>;

/** Where both sides changed one value: `ours` prevails, with texts joined, or `theirs` stands. */
export type Precedence = 'ours' | 'theirs';

/** The analyst's prose, of which no version may be lost. */
const PROSE = ['note', 'summary', 'caption'];

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const namesOf = (...all: Fields[]): string[] => [...new Set(all.flatMap((fields) => Object.keys(fields)))];

/** As JSON, whatever the order of fields. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || (isFields(a) && isFields(b) && namesOf(a, b).every((name) => isSame(a[name], b[name])));
}

function idOf(entry: unknown): unknown {
  return isFields(entry) ? (entry.id ?? `${String(entry.kind)} ${String(entry.key)}`) : entry;
}

function mergeProse(base: string, ours: string, theirs: string): string {
  if (base !== '' && theirs.includes(base)) return theirs.replace(base, () => ours);
  if (ours.includes(theirs)) return ours;
  return theirs.includes(ours) ? theirs : `${theirs}\n\n${ours}`;
}

function mergeLists(base: unknown[], ours: unknown[], theirs: unknown[], precedence: Precedence): unknown[] {
  const [was, our, their] = [base, ours, theirs].map(
    (list) => new Map(list.map((each) => [idOf(each), each])),
  );
  return [...new Set([...their.keys(), ...our.keys()])]
    .map((id) => merge(was.get(id), our.get(id), their.get(id), precedence))
    .filter((entry) => entry !== undefined);
}

/** Taking an entry away takes what was in it then. What the other side has put in since stays. */
function emptied(entry: Fields): Fields {
  if (!('note' in entry)) return entry;
  return { ...entry, note: '', tags: [], verdict: undefined, name: undefined, severity: undefined };
}

function merge(base: unknown, ours: unknown, theirs: unknown, precedence: Precedence, name = ''): unknown {
  if (isSame(base, theirs)) return ours;
  if (isSame(base, ours) || isSame(ours, theirs)) return theirs;
  if (Array.isArray(ours) && Array.isArray(theirs))
    return mergeLists(Array.isArray(base) ? base : [], ours, theirs, precedence);
  if (isFields(base) && ours === undefined && theirs !== undefined)
    return merge(base, emptied(base), theirs, 'theirs');
  if (isFields(ours) && isFields(theirs)) {
    const was = isFields(base) ? base : {};
    const fields = namesOf(theirs, ours).map((each) => [
      each,
      merge(was[each], ours[each], theirs[each], precedence, each),
    ]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  if (precedence === 'theirs') return theirs;
  if (PROSE.includes(name)) return mergeProse(String(base ?? ''), String(ours ?? ''), String(theirs ?? ''));
  return ours ?? theirs;
}

/** A change to a case's work, told so that it can be made to work that others have changed meanwhile. */
export interface WorkEdit {
  before: Partial<Casework>;
  after: Partial<Casework>;
}

/** Holds only the fields that were replaced. */
export function editBetween(before: Casework, after: Casework): WorkEdit {
  const names = (Object.keys({ ...before, ...after }) as (keyof Casework)[]).filter(
    (name) => before[name] !== after[name],
  );
  const pick = (work: Casework): Partial<Casework> =>
    Object.fromEntries(names.map((name) => [name, work[name]]));
  return { before: pick(before), after: pick(after) };
}

/** Lists merge entry by entry, and entries field by field. Whatever does not change stays the same object. */
export function applyEdit(
  work: Casework,
  { before, after }: WorkEdit,
  precedence: Precedence = 'ours',
): Casework {
  const changes = (Object.keys(after) as (keyof Casework)[])
    .map((name) => [name, merge(before[name], after[name], work[name], precedence, name)] as const)
    .filter(([name, value]) => !isSame(value, work[name]));
  return changes.length === 0 ? work : { ...work, ...Object.fromEntries(changes) };
}
