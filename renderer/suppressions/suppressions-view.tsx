import { BellOff, Filter, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { SuppressionEffect } from '@shared/api/suppressions';
import { plural } from '@shared/base/units';
import type { Suppression } from '@shared/case/casework';
import { isSameRule, suppressionFilter } from '@shared/case/suppressions';
import { api } from '../engine/connection';
import { useVocabulary } from '../filter/vocabulary';
import { useCase } from '../stores/case';
import { addClause, setFocus, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Facts, Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';
import { AffectedFindings } from './affected-findings';
import { effectWords, KIND_NAMES } from './describe';
import { SuppressDialog } from './suppress-dialog';
import { applySuppression, keepForNewCases, removeSuppression } from './suppression-actions';
import styles from './suppressions.module.css';

interface Row {
  suppression: Suppression;
  /** Otherwise it is only kept for new cases. */
  isApplied: boolean;
  isKept: boolean;
  effect?: SuppressionEffect;
}

function switchColumn(
  title: string,
  isOn: (row: Row) => boolean,
  turn: (suppression: Suppression, on: boolean) => unknown,
): TableColumn<Row> {
  return {
    title,
    width: 84,
    value: (row) => (isOn(row) ? 'yes' : 'no'),
    cell: (row) => (
      <input
        type="checkbox"
        className={styles.check}
        aria-label={`${title}: ${row.suppression.value}`}
        checked={isOn(row)}
        onChange={({ target }) => turn(row.suppression, target.checked)}
      />
    ),
  };
}

const COLUMNS: TableColumn<Row>[] = [
  { title: 'By', width: 76, value: ({ suppression }) => KIND_NAMES[suppression.kind] },
  {
    title: 'Value',
    value: ({ suppression }) => suppression.value,
    cell: ({ suppression, effect }) => (
      <code className={effect?.problem && styles.problem} title={suppression.value}>
        {suppression.value}
      </code>
    ),
  },
  { title: 'Reason', value: ({ suppression }) => suppression.reason },
  { title: 'Findings', width: 76, numeric: true, value: ({ effect }) => effect?.hidden.length ?? null },
  { title: 'Flows', width: 84, numeric: true, value: ({ effect }) => effect?.flows ?? null },
  switchColumn(
    'This case',
    (row) => row.isApplied,
    (suppression, on) => (on ? applySuppression : removeSuppression)(suppression),
  ),
  switchColumn('New cases', (row) => row.isKept, keepForNewCases),
];

function Detail({
  row: { suppression, effect, isApplied },
  onEdit,
}: {
  row: Row;
  onEdit: () => void;
}): ReactElement {
  const vocabulary = useVocabulary();
  const showFlows = (): void => addClause({ text: suppressionFilter(suppression, vocabulary) }, 'flows');
  return (
    <Panel
      title="What it hides"
      className={styles.detail}
      actions={
        isApplied && (
          <>
            <IconButton
              icon={Filter}
              label="Show its flows"
              disabled={!effect?.flows || suppression.kind === 'detector'}
              onClick={showFlows}
            />
            <IconButton icon={Pencil} label="Change the suppression" onClick={onEdit} />
            <IconButton
              icon={Trash2}
              label="Remove from this case"
              onClick={() => removeSuppression(suppression)}
            />
          </>
        )
      }
    >
      <div className="stack padded scroll" style={{ gap: 12 }}>
        <Facts
          items={{
            [KIND_NAMES[suppression.kind]]: <code>{suppression.value}</code>,
            Reason: suppression.reason,
          }}
        />
        {!isApplied && <p className="soft">It is kept for new cases, and does not apply to this one.</p>}
        {effect?.problem && <p className={styles.problem}>It does nothing in this case. {effect.problem}</p>}
        {effect && !effect.problem && <strong>{effectWords(effect)}</strong>}
        {effect && <AffectedFindings effect={effect} byDetector={suppression.kind === 'detector'} />}
      </div>
    </Panel>
  );
}

export function SuppressionsView(): ReactElement {
  const applied = useCase(({ work }) => work.suppressions);
  const hasFindings = useCase(({ results }) => !!results);
  const focus = useSelection((state) => state.focus);
  const [dialog, setDialog] = useState<{ editing?: Suppression }>();
  const effects = useEngine(() => api.suppressionEffects(), []).data;
  const { data: standing = [], error } = useEngine(() => api.standingSuppressions(), []);

  const isAmong = (list: Suppression[], suppression: Suppression): boolean =>
    list.some((each) => isSameRule(each, suppression));
  const rows: Row[] = [
    ...applied.map((suppression) => ({
      suppression,
      isApplied: true,
      isKept: isAmong(standing, suppression),
      effect: effects?.[suppression.id],
    })),
    ...standing
      .filter((each) => !isAmong(applied, each))
      .map((suppression) => ({ suppression, isApplied: false, isKept: true })),
  ];
  const current = rows.find(({ suppression }) => suppression.id === focus) ?? rows[0];
  const hidden = new Set(rows.flatMap(({ effect }) => effect?.hidden.map(({ key }) => key) ?? []));
  const add = (
    <Button look="primary" icon={Plus} disabled={!hasFindings} onClick={() => setDialog({})}>
      New suppression
    </Button>
  );

  return (
    <View
      title="Suppressed"
      hint="Known behaviour, kept out of the findings. A finding goes only when nearly all of it is suppressed."
      actions={current && add}
    >
      {error && (
        <p role="alert" className={styles.problem}>
          {error}
        </p>
      )}
      {current ? (
        <div className="row grow" style={{ alignItems: 'stretch' }}>
          <Panel
            title="Suppressions"
            className="grow"
            note={`${plural(hidden.size, 'finding')} hidden`}
            actions={<ExportRows label="suppressions" columns={COLUMNS} rows={rows} />}
          >
            <Table
              label="Suppressions"
              columns={COLUMNS}
              rows={rows}
              rowHeight={32}
              isSelected={(row) => row === current}
              onSelect={({ suppression }) => setFocus(suppression.id)}
              onOpen={(row) => row.isApplied && setDialog({ editing: row.suppression })}
            />
          </Panel>
          <Detail row={current} onEdit={() => setDialog({ editing: current.suppression })} />
        </div>
      ) : (
        <Empty icon={BellOff} title="Nothing is suppressed" actions={add}>
          Suppress a backup job, a scanner of your own or a vendor’s updater by network, port, domain, pattern
          or detector. You see what it would hide before it applies.
        </Empty>
      )}
      {dialog && <SuppressDialog editing={dialog.editing} onClose={() => setDialog(undefined)} />}
    </View>
  );
}
