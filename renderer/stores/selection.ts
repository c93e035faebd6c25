import { useEffect, useRef } from 'react';
import { allOf } from '@shared/filter/write';
import { caseStore } from './case-store';

export type ViewId =
  | 'findings'
  | 'graph'
  | 'map'
  | 'clusters'
  | 'hosts'
  | 'protocols'
  | 'flows'
  | 'simplicity'
  | 'payloads'
  | 'patterns'
  | 'learn'
  | 'evaluate'
  | 'sql'
  | 'capture'
  | 'network'
  | 'baseline'
  | 'inventory'
  | 'rules'
  | 'suppressions'
  | 'notes'
  | 'report';

/** One chip of the filter. All chips hold together. */
export interface Clause {
  /** In the filter language. */
  text: string;
  /** Shown instead of the text. */
  label?: string;
  /** The brush or control that set it. A newer clause of the same origin takes its place. */
  origin?: string;
}

/** Where the user is. Back and forward move between these. */
export interface Place {
  view: ViewId;
  /** What the view should show: a finding's key, a host's address, … */
  focus: string | null;
  clauses: Clause[];
}

interface SelectionState extends Place {
  past: Place[];
  future: Place[];
  /** The flow in the inspector. */
  inspected: number | null;
}

const START: SelectionState = {
  view: 'findings',
  focus: null,
  clauses: [],
  past: [],
  future: [],
  inspected: null,
};
const HISTORY_DEPTH = 100;

export const useSelection = caseStore(START, {
  name: 'selection',
  fields: ['view', 'focus', 'clauses', 'past', 'future'],
});

const placeOf = ({ view, focus, clauses }: Place): Place => ({ view, focus, clauses });

export function go(change: Partial<Place>): void {
  useSelection.setState((state) => {
    const [here, there] = [placeOf(state), placeOf({ ...state, ...change })];
    if (JSON.stringify(here) === JSON.stringify(there)) return state;
    const inspected = here.view === there.view && here.focus === there.focus ? state.inspected : null;
    return { ...there, inspected, past: [...state.past.slice(-HISTORY_DEPTH), here], future: [] };
  });
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  useSelection.setState((state) => {
    const place = state[from].at(-1);
    return place
      ? { ...place, inspected: null, [from]: state[from].slice(0, -1), [to]: [...state[to], placeOf(state)] }
      : state;
  });
}

export const goBack = (): void => travel('past', 'future');
export const goForward = (): void => travel('future', 'past');

export function showView(view: ViewId, focus: string | null = null): void {
  go({ view, focus });
  inspectFlow(null);
}

/** Moves within a view without a step in the history, as arrow keys do. */
export function setFocus(focus: string | null): void {
  useSelection.setState({ focus });
}

export function inspectFlow(flow: number | null): void {
  useSelection.setState({ inspected: flow });
}

/** An open inspector belongs to a subject, such as a finding. With another subject it moves to that one's flow, or closes. */
export function useInspectorFollows(subject: string | undefined, flow: number | null = null): void {
  const last = useRef(subject);
  useEffect(() => {
    if (subject !== last.current && useSelection.getState().inspected !== null) inspectFlow(flow);
    last.current = subject;
  }, [subject, flow]);
}

/** With a view, goes there in the same step. */
export function addClause(clause: Clause, view?: ViewId): void {
  const isReplaced = ({ text, origin }: Clause): boolean =>
    text === clause.text || (!!origin && origin === clause.origin);
  const clauses = [...useSelection.getState().clauses.filter((each) => !isReplaced(each)), clause];
  go(view ? { clauses, view, focus: null } : { clauses });
}

export function removeClauses(matches: (clause: Clause) => boolean): void {
  go({ clauses: useSelection.getState().clauses.filter((clause) => !matches(clause)) });
}

const filterOf = ({ clauses }: Place, exceptOrigin?: string): string =>
  allOf(...clauses.filter(({ origin }) => !origin || origin !== exceptOrigin).map(({ text }) => text));

export const currentFilter = (exceptOrigin?: string): string =>
  filterOf(useSelection.getState(), exceptOrigin);

/** The shared filter. A brush names its own origin, so that it still shows what lies outside itself. */
export function useFilter(exceptOrigin?: string): string {
  return useSelection((place) => filterOf(place, exceptOrigin));
}
