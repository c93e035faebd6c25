import { create, type StoreApi, type UseBoundStore } from 'zustand';

/** What a store hands over to the same window after a reload. */
interface Keeping<State> {
  /** Unique among stores. */
  name: string;
  /** Their values must be plain JSON. */
  fields: (keyof State)[];
}

interface Handover {
  caseId?: string;
  states: Record<string, object>;
}

const HANDOVER_KEY = 'before-reload';
const NOTHING: Handover = { states: {} };

let handover = (JSON.parse(sessionStorage.getItem(HANDOVER_KEY) ?? 'null') as Handover | null) ?? NOTHING;
sessionStorage.removeItem(HANDOVER_KEY);

let openCaseId: string | undefined;
const resets: (() => void)[] = [];
const keepers = new Map<string, () => object>();

/** A store that outlasts its view and starts afresh with each case. */
export function caseStore<State extends object>(
  start: State,
  keeping?: Keeping<State>,
): UseBoundStore<StoreApi<State>> {
  const store = create<State>(() => start);
  const reset = (): void => {
    const kept = keeping && handover.caseId === openCaseId ? handover.states[keeping.name] : {};
    store.setState({ ...start, ...kept }, true);
  };
  reset();
  resets.push(reset);
  if (keeping) {
    const read = (): object =>
      Object.fromEntries(keeping.fields.map((field) => [field, store.getState()[field]]));
    keepers.set(keeping.name, read);
  }
  return store;
}

/** Resets every case store. With no id, no case is open. */
export function enterCase(id: string | undefined): void {
  openCaseId = id;
  if (handover.caseId !== id) handover = NOTHING;
  for (const reset of resets) reset();
}

// Written only for the moment of a reload, so that no filter or query of a closed case lies about.
addEventListener('pagehide', () => {
  if (openCaseId === undefined) return;
  const states = Object.fromEntries([...keepers].map(([name, read]) => [name, read()]));
  sessionStorage.setItem(HANDOVER_KEY, JSON.stringify({ caseId: openCaseId, states } satisfies Handover));
});
