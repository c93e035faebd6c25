import { useEffect, useState, type ReactElement } from 'react';
import { conditionsOf } from '@shared/filter/conditions';
import type { Vocabulary } from '@shared/filter/fields';
import { filterError, parseFilter } from '@shared/filter/parse';
import { api } from '../engine/connection';
import { useVocabulary } from '../filter/vocabulary';
import { removeClauses, useSelection } from '../stores/selection';
import { attempt } from '../stores/toasts';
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
  useEffect(() => {
    if (!clauses.some(({ text }) => searches(text, vocabulary))) return undefined;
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
    };
  }, [clauses, vocabulary]);
  if (done === null) return null;

  function cancel(): void {
    removeClauses(({ text }) => searches(text, vocabulary));
    void attempt(api.cancelPayloadSearch());
  }

  return (
    <div className={styles.banner} role="status">
      <Spinner />
      <span className="grow">Searching the packets: {Math.floor(100 * done)}%</span>
      <Button look="quiet" onClick={cancel}>
        Cancel the search
      </Button>
    </div>
  );
}
