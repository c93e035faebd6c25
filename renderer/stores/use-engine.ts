import { useEffect, useRef, useState, type DependencyList } from 'react';
import { messageOf } from '@shared/base/errors';
import { useCase } from './case';

export interface Query<Data> {
  /** The last answer, which stays while the next is on its way. */
  data: Data | undefined;
  error: string | null;
  loading: boolean;
}

/**
 * Asks the engine, and again whenever `deps`, the results or the thresholds change. One call is under way
 * at a time and only the newest waits, so a dragged slider builds no queue. Return null to ask nothing.
 */
export function useEngine<Data>(ask: () => Promise<Data> | null, deps: DependencyList): Query<Data> {
  const epoch = useCase((state) => state.epoch);
  const [query, setQuery] = useState<Query<Data>>({ data: undefined, error: null, loading: true });
  const turn = useRef(Promise.resolve());

  useEffect(() => {
    let newest = true;
    setQuery((last) => (last.loading ? last : { ...last, loading: true }));
    turn.current = turn.current.then(async () => {
      if (!newest) return;
      try {
        const data = (await ask()) ?? undefined;
        setQuery({ data, error: null, loading: !newest });
      } catch (error) {
        if (newest) setQuery({ data: undefined, error: messageOf(error), loading: false });
      }
    });
    return () => void (newest = false);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the linter checks `deps` at each caller
  }, [epoch, ...deps]);

  return query;
}
