import { useRef, useState } from 'react';
import type { Branch } from '@shared/api/simplicity';
import { quote } from '@shared/filter/write';
import type { Dimension } from '@shared/methods/simplicity';
import { api } from '../engine/connection';
import { useFilter, useSelection } from '../stores/selection';
import { attempt, notify } from '../stores/toasts';
import { useEngine, type Query } from '../stores/use-engine';

/** The event and the dimension that the view is explaining, and the ways to move on. */
export interface Cursor {
  /** Its data is null if no event matches the filter. */
  event: Query<{ event: number | null }>;
  /** Undefined stands for the event's most unexpected one. */
  dimension?: Dimension;
  show(event: number, dimension?: Dimension): void;
  showStrongest(branch: Branch): void;
  step(direction: 1 | -1, bits: number): void;
  /** Stays on this event when the scores change. */
  hold(): void;
}

/** It starts at the strongest event of the finding in focus, or else of the filter, and again when those change. */
export function useCursor(): Cursor {
  const filter = useFilter();
  const finding = useSelection(({ focus }) => focus);
  const origin = `${finding}\n${filter}`;
  const [choice, setChoice] = useState<{ origin: string; event: number; dimension?: Dimension }>();
  const chosen = choice?.origin === origin ? choice : undefined;
  const start = useEngine(async () => {
    const inFinding = finding === null ? null : await api.simplicityStrongest(`finding = ${quote(finding)}`);
    return { event: inFinding ?? (await api.simplicityStrongest(filter)) };
  }, [filter, finding]);
  const current = chosen?.event ?? start.data?.event ?? null;
  const show = (event: number, dimension?: Dimension): void => setChoice({ origin, event, dimension });
  // Keys can come faster than answers; each step then starts where the one before it ended.
  const lastStep = useRef<Promise<number> | null>(null);

  async function stepFrom(from: number, direction: 1 | -1, bits: number): Promise<number> {
    const next = await attempt(api.simplicityStep(filter, from, direction, bits));
    if (next === null)
      notify(
        `No ${direction > 0 ? 'later' : 'earlier'} event ${bits > 0 ? 'reaches the threshold' : 'matches'}.`,
      );
    else if (next !== undefined) show(next);
    return next ?? from;
  }

  return {
    event: chosen ? { data: chosen, error: null, loading: false } : start,
    dimension: chosen?.dimension,
    show,
    hold: () => current !== null && show(current, chosen?.dimension),
    async showStrongest(branch) {
      const event = await attempt(api.simplicityStrongest(filter, branch));
      if (event === null) notify(`No event ${filter ? 'within the filter ' : ''}has this value.`);
      else if (event !== undefined) show(event, branch.dimension);
    },
    step(direction, bits) {
      if (current === null) return;
      const step = (lastStep.current ?? Promise.resolve(current)).then((from) =>
        stepFrom(from, direction, bits),
      );
      lastStep.current = step;
      void step.then(() => lastStep.current === step && (lastStep.current = null));
    },
  };
}
