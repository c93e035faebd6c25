import { useEffect, useMemo, useState, type ReactElement } from 'react';
import { conditionsOf } from '@shared/filter/conditions';
import type { Vocabulary } from '@shared/filter/fields';
import { filterError, parseFilter } from '@shared/filter/parse';
import { api } from '../engine/connection';
import { useVocabulary } from '../filter/vocabulary';
import { removeClauses, useSelection } from '../stores/selection';
import { Button } from '../widgets/button';
import { Spinner } from '../widgets/states';
import styles from './shell.module.css';

/** A search that ends before the first look is never shown. */
const LOOK_EVERY_MS = 300;

const searches = (text: string, vocabulary: Vocabulary): boolean =>
  !filterError(text, vocabulary) &&
  conditionsOf(parseFilter(text, vocabulary)).some(({ field, isColumn }) => field === 'payload' && !isColumn);

/** While `payload contains` reads the packets, every view waits for it. */
export function PayloadSearch(): ReactElement | null {
  const [clauses, vocabulary] = [useSelection((state) => state.clauses), useVocabulary()];
  const [done, setDone] = useState<number | null>(null);
  const asking = useMemo(
    () => clauses.filter(({ text }) => searches(text, vocabulary)),
    [clauses, vocabulary],
  );
  const asked = asking.map(({ text }) => text).join('\n');
  useEffect(() => {
    if (asked === '') return undefined;
    let isWanted = true;
    const look = async (): Promise<void> => {
      const share = await api.payloadSearchProgress().catch(() => null);
      if (isWanted) setDone(share);
    };
    const timer = setInterval(look, LOOK_EVERY_MS);
    return () => {
      isWanted = false;
      clearInterval(timer);
      setDone(null);
      // The views' next questions wait behind the last one, so a search that nobody wants must end.
      api.cancelPayloadSearch().catch(() => {});
    };
  }, [asked]);
  if (done === null) return null;

  return (
    <div className={styles.banner} role="status">
      <Spinner />
      <span className="grow">Searching the packets: {Math.floor(100 * done)}%</span>
      <Button look="quiet" onClick={() => removeClauses((clause) => asking.includes(clause))}>
        Cancel the search
      </Button>
    </div>
  );
}
