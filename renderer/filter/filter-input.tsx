import { CircleAlert } from 'lucide-react';
import {
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
} from 'react';
import type { Vocabulary } from '@shared/filter/fields';
import { filterError } from '@shared/filter/parse';
import type { Span } from '@shared/filter/tokens';
import styles from './filter.module.css';
import { useCompletions } from './use-completions';

interface FilterInputProps {
  input: RefObject<HTMLInputElement | null>;
  text: string;
  placeholder: string;
  vocabulary: Vocabulary;
  onChange: (text: string) => void;
  /** Only with a text that has no error. */
  onApply: () => void;
  onCancel: () => void;
  onLeave: () => void;
  onEraseBefore: () => void;
}

/** A line of the filter language, with completion and its error marked where it is. */
export function FilterInput({
  input,
  text,
  placeholder,
  vocabulary,
  onChange,
  onApply,
  onCancel,
  onLeave,
  onEraseBefore,
}: FilterInputProps): ReactElement {
  const id = useId();
  const [caret, setCaret] = useState(0);
  const [scrolled, setScrolled] = useState(0);
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const [refused, setRefused] = useState<string>();
  const wantedCaret = useRef<number>(null);
  const offer = useCompletions(text, Math.min(caret, text.length), vocabulary);

  // What is still being typed is not yet wrong.
  const fault = filterError(text, vocabulary);
  const isBehind =
    fault &&
    fault.span.end < text.trimEnd().length &&
    fault.span.end < offer.span.start &&
    !/never closed/.test(fault.message);
  const error = refused === text || isBehind ? fault : undefined;
  const completions = isOpen && !error ? offer.completions : [];

  useLayoutEffect(() => {
    if (wantedCaret.current !== null)
      input.current?.setSelectionRange(wantedCaret.current, wantedCaret.current);
    wantedCaret.current = null;
  });

  function change(next: string, at: number): void {
    onChange(next);
    setCaret(at);
    setActive(-1);
    setOpen(true);
  }

  function replace({ start, end }: Span, piece: string): void {
    const head = `${text.slice(0, start)}${piece} `;
    wantedCaret.current = head.length;
    change(head + text.slice(end).trimStart(), head.length);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, nativeEvent } = event;
    if (nativeEvent.isComposing) return;
    const isMidWord = offer.span.end > offer.span.start;
    const chosen = completions[active] ?? (key === 'Tab' && isMidWord ? completions[0] : undefined);
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      setOpen(true);
      // One more place than there are completions, which stands for the text as typed.
      const places = completions.length + 1;
      setActive(((active + 1 + places + (key === 'ArrowDown' ? 1 : -1)) % places) - 1);
    } else if (chosen && (key === 'Enter' || (key === 'Tab' && !shiftKey))) replace(offer.span, chosen.text);
    else if (key === 'Tab' && !shiftKey && error?.suggestion) replace(error.span, error.suggestion);
    else if (key === 'Enter' && fault) setRefused(text);
    else if (key === 'Enter') {
      setOpen(false);
      onApply();
    } else if (key === 'Escape' && completions.length > 0 && text !== '') setOpen(false);
    else if (key === 'Escape') onCancel();
    else if (key === 'Backspace' && text === '' && !event.repeat) onEraseBefore();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className={styles.entry}>
        {error && (
          <div className={styles.marks} aria-hidden>
            <span style={{ marginLeft: -scrolled }}>{text.slice(0, error.span.start)}</span>
            <mark>{text.slice(error.span.start, error.span.end)}</mark>
          </div>
        )}
        <input
          ref={input}
          role="combobox"
          aria-label="Filter"
          aria-keyshortcuts="/"
          aria-autocomplete="list"
          aria-expanded={completions.length > 0}
          aria-controls={id}
          aria-activedescendant={completions[active] && `${id}-${active}`}
          aria-invalid={!!error}
          autoComplete="off"
          spellCheck={false}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => change(target.value, target.selectionStart ?? 0)}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart ?? 0)}
          onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollLeft)}
          onFocus={() => setOpen(true)}
          onClick={() => setOpen(true)}
          onBlur={() => (setOpen(false), onLeave())}
          onKeyDown={onKeyDown}
        />
      </div>
      {/* Pressing in the popup must not take the focus from the text. */}
      {error && isOpen && (
        <div className={`${styles.popup} ${styles.error}`} onMouseDown={(event) => event.preventDefault()}>
          <CircleAlert size={14} aria-hidden />
          <span role="alert" className="grow">
            {error.message}
          </span>
          {error.suggestion && (
            <button
              type="button"
              tabIndex={-1}
              className="row link"
              onClick={() => replace(error.span, error.suggestion as string)}
            >
              Fix <kbd>Tab</kbd>
            </button>
          )}
        </div>
      )}
      {completions.length > 0 && (
        <div className={styles.popup} onMouseDown={(event) => event.preventDefault()}>
          <ul id={id} role="listbox" aria-label="Completions">
            {completions.map((completion, at) => (
              <li
                key={completion.text}
                id={`${id}-${at}`}
                role="option"
                aria-selected={at === active}
                onClick={() => replace(offer.span, completion.text)}
              >
                <code className="ellipsis">{completion.text}</code>
                <span className="ellipsis faint">{completion.about}</span>
              </li>
            ))}
          </ul>
          <footer className="row faint">
            <kbd>Tab</kbd> completes <kbd>Enter</kbd> filters
            <span className="grow ellipsis number">
              Wireshark’s names work too: <code>tcp.port == 445</code>
            </span>
          </footer>
        </div>
      )}
    </>
  );
}
