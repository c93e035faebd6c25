import { Search } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useEffect, useId, useState, type KeyboardEvent, type ReactElement } from 'react';
import { caseStore } from '../stores/case-store';
import { stepOfKey } from '../widgets/keys';
import overlays from '../widgets/overlays.module.css';
import { useDestinations, type Destination } from './destinations';
import styles from './palette.module.css';

const useShown = caseStore({ isShown: false });

export const showPalette = (): void => useShown.setState({ isShown: true });
const close = (): void => useShown.setState({ isShown: false });

function leave({ run }: Destination): void {
  close();
  run();
}

function Finder(): ReactElement {
  const id = useId();
  const [typed, setTyped] = useState('');
  const [place, setPlace] = useState(0);
  /** Enter may come before the engine's answer, and must not go to a line that is about to move. */
  const [isEntered, setEntered] = useState(false);
  const { destinations, isLoading } = useDestinations(typed.trim());
  const active = destinations.at(place);

  useEffect(
    () => void document.getElementById(`${id}-${place}`)?.scrollIntoView({ block: 'nearest' }),
    [id, place],
  );
  useEffect(() => {
    if (isEntered && !isLoading && active) leave(active);
  }, [isEntered, isLoading, active]);

  function onKeyDown(event: KeyboardEvent): void {
    const next = /^(Arrow|Page)/.test(event.key) ? stepOfKey(event.key, place, destinations.length) : null;
    if (next !== null) setPlace(next);
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing) setEntered(true);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className={styles.entry}>
        <Search size={16} className="faint" aria-hidden />
        <input
          role="combobox"
          aria-label="Go to"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={active && `${id}-${place}`}
          placeholder="An address, a name, a finding, a view or a command"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => (setTyped(target.value), setPlace(0), setEntered(false))}
          onKeyDown={onKeyDown}
        />
        <kbd>Esc</kbd>
      </div>
      <ul id={id} className={styles.list} role="listbox" aria-label="Destinations" aria-busy={isLoading}>
        {destinations.map((destination, at) => (
          <li
            key={at}
            id={`${id}-${at}`}
            role="option"
            aria-selected={at === place}
            onClick={() => leave(destination)}
          >
            <destination.icon size={15} aria-hidden />
            <strong className="ellipsis">{destination.title}</strong>
            <span className="grow ellipsis faint">{destination.about}</span>
            <small className="faint">{destination.kind}</small>
          </li>
        ))}
      </ul>
    </>
  );
}

/** Jumps to anything in the case. Its key works in text fields too. */
export function Palette(): ReactElement | null {
  const { isShown } = useShown();
  useEffect(() => {
    function onKeyDown(event: globalThis.KeyboardEvent): void {
      const isInDialog = (event.target as Element).closest('[role=dialog]');
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey) || isInDialog) return;
      event.preventDefault();
      showPalette();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  if (!isShown) return null;
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className={overlays.backdrop} />
        <Radix.Content className={styles.palette} aria-describedby={undefined}>
          <Radix.Title hidden>Go to anything</Radix.Title>
          <Finder />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
