import { useEffect, useRef } from 'react';

export const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** Where a key moves the cursor of a list, or null if it is no such key. */
export function stepOfKey(key: string, current: number, count: number): number | null {
  return Object.hasOwn(STEPS, key) ? Math.max(0, Math.min(count - 1, current + STEPS[key])) : null;
}

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const mod = ctrlKey || metaKey;
  return `${mod ? 'Mod+' : ''}${altKey ? 'Alt+' : ''}${mod && shiftKey ? 'Shift+' : ''}${key.length === 1 ? key.toLowerCase() : key}`;
}

/** Keys such as "j", "Mod+z" or "Alt+ArrowLeft", for as long as the caller is shown. Text fields, dialogs and menus keep theirs. */
export function useShortcuts(shortcuts: Record<string, () => unknown>): void {
  const latest = useRef(shortcuts);
  useEffect(() => void (latest.current = shortcuts));
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const taken = (event.target as Element).closest(
        'input:not([type=range], [type=checkbox]), textarea, select, [role=dialog], [role=menu]',
      );
      const name = nameOf(event);
      if (taken || event.defaultPrevented || !Object.hasOwn(latest.current, name)) return;
      event.preventDefault();
      latest.current[name]();
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
