import { Fragment, useEffect, type ReactElement } from 'react';
import { create } from 'zustand';
import type { MenuCommand } from '@shared/api/host';
import { host } from '../engine/connection';
import { addFiles, closeCase, openFiles, openFolder, openSample } from '../stores/actions';
import { redo, undo } from '../stores/casework';
import { goBack, goForward, inspectFlow, showView, useSelection, type ViewId } from '../stores/selection';
import { Dialog } from '../widgets/dialog';
import { MOD, useShortcuts } from '../widgets/keys';
import { VIEWS } from './views';

const useHelp = create(() => ({ shown: false }));

export const showShortcuts = (): void => useHelp.setState({ shown: true });

const MENU_COMMANDS: Record<MenuCommand, () => unknown> = {
  open: openFiles,
  'open-folder': openFolder,
  add: addFiles,
  sample: openSample,
  close: closeCase,
  report: () => showView('report'),
  shortcuts: showShortcuts,
};

const SHORTCUTS: [string[], string][] = [
  [[`${MOD} K`], 'Go to a host, name, finding or view'],
  [['J', 'K'], 'Next and previous finding'],
  [['A', 'B', 'U'], 'Verdict: attack, benign, unsure'],
  [['N'], 'Write a note on the finding'],
  [['E'], 'Edit its title, severity and incident'],
  [['F'], 'Filter to the finding'],
  [['S'], 'Suppress the finding'],
  [['/'], 'Type a filter'],
  [['[', ']'], 'Previous and next view'],
  [['Alt ←', 'Alt →'], 'Back and forward'],
  [[`${MOD} Z`, `${MOD} Shift Z`], 'Undo and redo'],
  [[`${MOD} O`], 'Open'],
  [['Esc'], 'Close the packets of a flow'],
  [['?'], 'This list'],
];

function stepView(step: number): void {
  const ids = Object.keys(VIEWS) as ViewId[];
  showView(ids[(ids.indexOf(useSelection.getState().view) + step + ids.length) % ids.length]);
}

/** The keys and menu commands that work everywhere, and the list of all keys. */
export function Commands(): ReactElement | null {
  const shown = useHelp((state) => state.shown);
  useEffect(() => host.onMenu((command) => void MENU_COMMANDS[command]()), []);
  useShortcuts({
    'Mod+o': openFiles,
    'Mod+z': undo,
    'Mod+Shift+z': redo,
    'Mod+y': redo,
    'Alt+ArrowLeft': goBack,
    'Alt+ArrowRight': goForward,
    '[': () => stepView(-1),
    ']': () => stepView(1),
    Escape: () => inspectFlow(null),
    '?': showShortcuts,
  });
  if (!shown) return null;
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Tab and the arrow keys reach everything else."
      onClose={() => useHelp.setState({ shown: false })}
    >
      <dl style={{ display: 'grid', gridTemplateColumns: 'max-content 1fr', gap: '6px 16px' }}>
        {SHORTCUTS.map(([keys, does]) => (
          <Fragment key={does}>
            <dt className="row" style={{ gap: 4 }}>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
