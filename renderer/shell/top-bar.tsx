import {
  Check,
  EllipsisVertical,
  FileDown,
  FilePlus,
  FileText,
  FolderOpen,
  Keyboard,
  LogOut,
  Monitor,
  Moon,
  Redo2,
  Sun,
  Undo2,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Theme } from '@shared/api/host';
import { formatDuration, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { FilterBar } from '../filter/filter-bar';
import { addFiles, closeCase, openFiles, save } from '../stores/actions';
import { useCase, useSummary, useTimeZone } from '../stores/case';
import { redo, undo } from '../stores/casework';
import { showView } from '../stores/selection';
import { useTheme } from '../stores/theme';
import { Button, IconButton, Tip } from '../widgets/button';
import { Logo } from '../widgets/logo';
import { Menu, type MenuItem } from '../widgets/menu';
import { showShortcuts } from './commands';
import styles from './shell.module.css';

const THEMES: [Theme, string, MenuItem['icon']][] = [
  ['system', 'System theme', Monitor],
  ['light', 'Light theme', Sun],
  ['dark', 'Dark theme', Moon],
];

function CaseMenu(): ReactElement {
  const chosen = useTheme((state) => state.theme);
  const canRedo = useCase(({ redoable }) => redoable.length > 0);
  return (
    <Menu
      items={[
        { label: 'Open…', icon: FolderOpen, run: openFiles },
        { label: 'Add files to this case…', icon: FilePlus, run: addFiles },
        { label: 'Save a copy of the case…', icon: FileDown, run: () => save(api.exportCase()) },
        { label: 'Close the case', icon: LogOut, run: closeCase },
        'separator',
        { label: 'Redo', icon: Redo2, disabled: !canRedo, run: redo },
        { label: 'Keyboard shortcuts', icon: Keyboard, run: showShortcuts },
        'separator',
        ...THEMES.map(([theme, label, icon]) => ({
          label,
          icon: theme === chosen ? Check : icon,
          run: () => useTheme.setState({ theme }),
        })),
      ]}
    >
      <IconButton icon={EllipsisVertical} label="Menu" />
    </Menu>
  );
}

export function TopBar(): ReactElement {
  const name = useCase(({ status, work }) => work.title || status?.name);
  const lastEdit = useCase(({ undoable }) => undoable.at(-1)?.label);
  const { flows, span, provides } = useSummary();
  const zone = useTimeZone();
  const facts = [
    plural(flows, provides.addresses ? 'flow' : 'record'),
    ...(span ? [formatDuration(span.end - span.start), zone] : []),
  ];
  return (
    <header className={styles.topBar}>
      <Tip text="Close the case. It is saved.">
        <button type="button" className={styles.brand} onClick={closeCase}>
          <Logo size={24} />
          Oddflow
        </button>
      </Tip>
      <button type="button" className={styles.caseName} title={name} onClick={() => showView('capture')}>
        <strong className="ellipsis">{name}</strong>
        <small className="ellipsis">{facts.join(' · ')}</small>
      </button>
      <FilterBar />
      <IconButton icon={Undo2} label={`Undo ${lastEdit ?? ''}`.trim()} disabled={!lastEdit} onClick={undo} />
      <Button look="primary" icon={FileText} onClick={() => showView('report')}>
        Export
      </Button>
      <CaseMenu />
    </header>
  );
}
