import { useState } from 'react';
import type { Annotation } from '@shared/case/casework';

export const idOf = ({ kind, key }: Annotation): string => `${kind} ${key}`;

interface Entries {
  entries: Annotation[];
  /** Keeps an entry in its place while the view is open, even if it is emptied and so leaves the case. */
  hold(entry: Annotation, isHeld: boolean): void;
}

export function useEntries(annotations: Annotation[]): Entries {
  const [{ order, held }, setState] = useState({ order: annotations, held: new Set<string>() });
  const now = new Map(annotations.map((each) => [idOf(each), each]));
  const placed = order.flatMap((each) => {
    const { kind, key, title, filter } = each;
    return (
      now.get(idOf(each)) ?? (held.has(idOf(each)) ? { kind, key, title, filter, tags: [], note: '' } : [])
    );
  });
  const ids = new Set(placed.map(idOf));
  const entries = [...placed, ...annotations.filter((each) => !ids.has(idOf(each)))];

  function hold(entry: Annotation, isHeld: boolean): void {
    const others = [...held].filter((id) => id !== idOf(entry));
    setState({ order: entries, held: new Set(isHeld ? [...others, idOf(entry)] : others) });
  }
  return { entries, hold };
}
