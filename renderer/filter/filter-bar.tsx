import { ArrowLeft, ArrowRight, Copy, Flag, ListFilter, X } from 'lucide-react';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { clausesOf } from '@shared/filter/write';
import { refreshQueries, useCase } from '../stores/case';
import { makeFinding } from '../stores/last-word';
import { go, goBack, goForward, useFilter, useSelection, type Clause } from '../stores/selection';
import { copyText } from '../stores/toasts';
import { IconButton } from '../widgets/button';
import { useShortcuts } from '../widgets/keys';
import { Chip } from './chip';
import { FilterInput } from './filter-input';
import styles from './filter.module.css';
import { useVocabulary } from './vocabulary';

/** The one selection that every view follows, as chips, with the line in which more is typed. */
export function FilterBar(): ReactElement {
  const { clauses, past, future } = useSelection();
  const [filter, vocabulary] = [useFilter(), useVocabulary()];
  const [text, setText] = useState('');
  const [opened, setEdited] = useState<Clause>();
  const edited = opened && clauses.includes(opened) ? opened : undefined;
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ '/': () => input.current?.focus(), 'Mod+f': () => input.current?.focus() });

  // Notes do not otherwise change what a query gives.
  const marks = useCase(({ work }) => (/\bmarked\b/i.test(filter) ? work.annotations.length : -1));
  useEffect(() => void (marks >= 0 && refreshQueries()), [marks]);

  function edit(clause?: Clause): void {
    setEdited(clause);
    setText(clause?.text ?? '');
    if (clause) input.current?.focus();
  }

  function apply(): void {
    const others = clauses.filter((clause) => clause !== edited);
    const pieces = [...new Set(clausesOf(text))].filter(
      (piece) => !others.some((clause) => clause.text === piece),
    );
    const typed = edited?.text === text ? [edited] : pieces.map((piece) => ({ text: piece }));
    go({
      clauses: others.toSpliced(edited ? clauses.indexOf(edited) : Infinity, 0, ...typed),
    });
    edit();
  }

  return (
    <div className="row grow" style={{ gap: 2 }} role="search">
      <IconButton icon={ArrowLeft} label="Back" disabled={past.length === 0} onClick={goBack} />
      <IconButton icon={ArrowRight} label="Forward" disabled={future.length === 0} onClick={goForward} />
      <div className={styles.bar}>
        <ListFilter size={14} className="faint" aria-hidden />
        <ul className={styles.chips} aria-label="Parts of the filter">
          {clauses.map((clause) => (
            <Chip
              key={clause.text}
              {...{ clause, vocabulary }}
              isEdited={clause === edited}
              onEdit={() => edit(clause)}
            />
          ))}
        </ul>
        <FilterInput
          input={input}
          text={text}
          placeholder={clauses.length > 0 ? 'and …' : 'Filter every view: src in 10.0.0.0/8 and dport = 443'}
          vocabulary={vocabulary}
          onChange={setText}
          onApply={apply}
          onCancel={() => (edit(), input.current?.blur())}
          onLeave={() => opened?.text === text && edit()}
          onEraseBefore={() => (edited ? apply() : edit(clauses.at(-1)))}
        />
        {clauses.length === 0 ? (
          <kbd aria-hidden>/</kbd>
        ) : (
          <div className="row" style={{ flex: 'none', gap: 0, marginRight: -6 }}>
            <IconButton
              icon={Flag}
              label="Make a finding of these flows"
              onClick={() => makeFinding(filter)}
            />
            <IconButton icon={Copy} label="Copy the filter" onClick={() => copyText(filter, 'the filter')} />
            <IconButton icon={X} label="Clear the filter" onClick={() => (edit(), go({ clauses: [] }))} />
          </div>
        )}
      </div>
    </div>
  );
}
