import { Download, Ellipsis, ToggleLeft, ToggleRight, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { ORIGIN_NAMES, type RuleHead, type RuleOutcome } from '@shared/api/rules';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { setFocus } from '../stores/selection';
import { IconButton } from '../widgets/button';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { deleteRules, enableRules } from './rule-actions';
import styles from './rules.module.css';

/** `flows` is missing for a rule that is off, and until the matching has ended. */
export type RuleRow = RuleHead & Partial<RuleOutcome>;

const SHOWN = {
  all: { title: 'All', test: (): boolean => true },
  matching: { title: 'Matching', test: ({ flows }: RuleRow): boolean => !!flows },
  failing: { title: 'Cannot apply', test: ({ problem }: RuleRow): boolean => !!problem },
  off: { title: 'Off', test: ({ enabled }: RuleRow): boolean => !enabled },
};

export interface Sieve {
  show: keyof typeof SHOWN;
  search: string;
}

export function sift(rows: RuleRow[], { show, search }: Sieve): RuleRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = ({ name, sid, source, origin }: RuleRow): string =>
    [name, sid, source, origin].join(' ').toLowerCase();
  return rows.filter((row) => SHOWN[show].test(row) && words.every((word) => textOf(row).includes(word)));
}

const COLUMNS: TableColumn<RuleRow>[] = [
  {
    title: 'On',
    width: 44,
    value: ({ enabled }) => (enabled ? 'yes' : 'no'),
    cell: ({ id, name, enabled }) => (
      <input
        type="checkbox"
        className={styles.check}
        aria-label={`On: ${name}`}
        checked={enabled}
        onChange={({ target }) => enableRules([id], target.checked)}
      />
    ),
  },
  {
    title: 'Rule',
    value: ({ name }) => name,
    cell: ({ name, enabled }) => (
      <span className={enabled ? undefined : 'faint'} title={name}>
        {name}
      </span>
    ),
  },
  { title: 'Kind', width: 66, value: ({ origin }) => ORIGIN_NAMES[origin] },
  {
    title: 'Flows',
    width: 94,
    numeric: true,
    value: ({ flows, problem }) => (problem ? null : (flows ?? null)),
    cell: ({ flows, problem }) =>
      flows ? (
        <b>{formatCount(flows)}</b>
      ) : (
        <span className="faint" title={problem}>
          {problem ? 'cannot apply' : flows}
        </span>
      ),
  },
];

interface RuleListProps {
  all: RuleRow[];
  shown: RuleRow[];
  current?: RuleRow;
  sieve: Sieve;
  isMatching: boolean;
  onSieve: (sieve: Sieve) => void;
  onOpen: (id: string) => void;
}

export function RuleList({
  all,
  shown,
  current,
  sieve,
  isMatching,
  onSieve,
  onOpen,
}: RuleListProps): ReactElement {
  const ids = (): string[] => shown.map(({ id }) => id);
  const these =
    shown.length === all.length
      ? `all ${plural(all.length, 'rule')}`
      : `the ${formatCount(shown.length)} shown`;
  const matching = all.filter(SHOWN.matching.test).length;
  const failing = all.filter(SHOWN.failing.test).length;
  return (
    <Panel
      title="Rule book"
      note={
        <span aria-busy={isMatching}>
          {isMatching
            ? 'Matching…'
            : `${formatCount(matching)} of ${plural(all.length, 'rule')} ${matching === 1 ? 'matches' : 'match'}${failing > 0 ? `; ${formatCount(failing)} cannot apply` : ''}`}
        </span>
      }
      actions={
        <>
          <ExportRows label="matches per rule" columns={COLUMNS} rows={shown} />
          <Menu
            items={[
              { label: `Turn ${these} on`, icon: ToggleRight, run: () => enableRules(ids(), true) },
              { label: `Turn ${these} off`, icon: ToggleLeft, run: () => enableRules(ids(), false) },
              { label: `Export ${these}`, icon: Download, run: () => save(api.exportRules(ids())) },
              'separator',
              { label: `Delete ${these}`, icon: Trash2, run: () => deleteRules(ids()) },
            ]}
          >
            <IconButton icon={Ellipsis} label="For the rules shown" disabled={shown.length === 0} />
          </Menu>
        </>
      }
    >
      <div className={`row ${styles.tools}`} data-not-in-figure>
        <input
          type="search"
          className="grow"
          aria-label="Search the rules"
          placeholder="Name, sid or file"
          value={sieve.search}
          onChange={({ target }) => onSieve({ ...sieve, search: target.value })}
        />
        <select
          aria-label="Show"
          value={sieve.show}
          onChange={({ target }) => onSieve({ ...sieve, show: target.value as Sieve['show'] })}
        >
          {Object.entries(SHOWN).map(([value, { title, test }]) => (
            <option key={value} value={value}>
              {title} ({formatCount(all.filter(test).length)})
            </option>
          ))}
        </select>
      </div>
      {shown.length > 0 ? (
        <Table
          label="Rules"
          columns={COLUMNS}
          rows={shown}
          rowHeight={30}
          isSelected={(row) => row === current}
          onSelect={({ id }) => setFocus(id)}
          onOpen={({ id }) => onOpen(id)}
        />
      ) : (
        <Empty title="No such rule">The book has {plural(all.length, 'other')}.</Empty>
      )}
    </Panel>
  );
}
