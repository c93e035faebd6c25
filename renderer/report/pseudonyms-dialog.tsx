import { KeyRound } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { Redactions } from '@shared/api/reports';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useCase } from '../stores/case';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { chooseWord } from './choices';
import styles from './report.module.css';

const MOST_SHOWN = 300;
/** Addresses and files are always replaced. */
const CAN_STAY = /^(?:name|user|mail|word)-/;

function Line({
  word,
  about,
  children,
}: {
  word: string;
  about: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <li>
      <span className="mono ellipsis" title={word}>
        {word}
      </span>
      <span className="soft ellipsis">{about}</span>
      {children}
    </li>
  );
}

function Action({ verb, word, replaces }: { verb: string; word: string; replaces?: boolean }): ReactElement {
  return (
    <Button look="quiet" aria-label={`${verb} ${word}`} onClick={() => chooseWord(word, replaces)}>
      {verb}
    </Button>
  );
}

export function PseudonymsDialog({
  redactions: { replacements, doubts },
  onClose,
}: {
  redactions: Redactions;
  onClose: () => void;
}): ReactElement {
  const choices = useCase(({ work }) => work.report);
  const [typed, setTyped] = useState('');
  const kept = Object.keys(choices.words).filter((word) => !choices.words[word]);
  const wordsFirst = replacements.toSorted(
    (a, b) => +CAN_STAY.test(b.pseudonym) - +CAN_STAY.test(a.pseudonym),
  );
  return (
    <Dialog
      title="Pseudonyms"
      description="What this report replaces, and what only you can judge. Your choices are saved with the case."
      width={640}
      onClose={onClose}
      footer={
        <>
          <Button icon={KeyRound} onClick={() => save(api.exportPseudonyms(choices))}>
            Save the key to the pseudonyms
          </Button>
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </>
      }
    >
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          chooseWord(typed, true);
          setTyped('');
        }}
      >
        <input
          className="grow"
          aria-label="Another word to replace"
          placeholder="Another word to replace, such as a person or your organisation"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" disabled={typed.trim() === ''}>
          Replace
        </Button>
      </form>
      <section>
        <h3 className="eyebrow">Doubtful, and still in your own words</h3>
        {doubts.length === 0 && (
          <p className="faint">Nothing that Oddflow can tell. Read your notes once more.</p>
        )}
        <ul className={styles.words} aria-label="Doubtful">
          {doubts.map(({ word, why, count }) => (
            <Line key={word} word={word} about={count > 1 ? `${why}, ${plural(count, 'time')}` : why}>
              <Action verb="Replace" word={word} replaces />
            </Line>
          ))}
        </ul>
      </section>
      {kept.length > 0 && (
        <section>
          <h3 className="eyebrow">Kept on your word</h3>
          <ul className={styles.words} aria-label="Kept">
            {kept.map((word) => (
              <Line key={word} word={word} about="Stays as it is">
                <Action verb="Replace" word={word} />
              </Line>
            ))}
          </ul>
        </section>
      )}
      <section>
        <h3 className="eyebrow">Replaced</h3>
        <ul className={styles.words} aria-label="Replaced">
          {wordsFirst.slice(0, MOST_SHOWN).map(({ pseudonym, original }) => (
            <Line key={pseudonym} word={original} about={pseudonym}>
              {CAN_STAY.test(pseudonym) && (
                <Action
                  verb="Keep"
                  word={original}
                  replaces={pseudonym.startsWith('word') ? undefined : false}
                />
              )}
            </Line>
          ))}
        </ul>
        {replacements.length > MOST_SHOWN && (
          <p className="faint">The key lists {formatCount(replacements.length - MOST_SHOWN)} more.</p>
        )}
      </section>
    </Dialog>
  );
}
