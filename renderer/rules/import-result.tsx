import { useState, type ReactElement } from 'react';
import { causesOf, type RuleImport, type UnusableRule } from '@shared/api/rules';
import { formatCount, plural } from '@shared/base/units';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Facts } from '../widgets/panel';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import styles from './rules.module.css';

const COLUMNS: TableColumn<UnusableRule>[] = [
  { title: 'File', width: 150, value: ({ file }) => file, cell: ({ file }) => file.split('/').at(-1) },
  { title: 'Line', width: 60, numeric: true, value: ({ line }) => line },
  { title: 'Sid', width: 80, value: ({ sid }) => sid ?? null, cell: ({ sid }) => sid },
  { title: 'Rule', value: ({ name }) => name },
  { title: 'Why', value: ({ reason }) => reason },
];

function Unusable({ rules }: { rules: UnusableRule[] }): ReactElement {
  const [current, setCurrent] = useState(rules[0]);
  return (
    <>
      <div className="row">
        <strong className="grow">{plural(rules.length, 'rule')} cannot be used</strong>
        <ExportRows label="unusable rules" columns={COLUMNS} rows={rules} />
      </div>
      {rules.some(({ needs }) => needs) && <p className="soft">Left out for {causesOf(rules)}.</p>}
      <div className={`stack ${styles.unusable}`} style={{ maxHeight: 32 + 28 * rules.length }}>
        <Table
          label="Unusable rules"
          columns={COLUMNS}
          rows={rules}
          isSelected={(rule) => rule === current}
          onSelect={setCurrent}
        />
      </div>
      <p className={`soft ${styles.prose}`} style={{ minHeight: 36 }}>
        <b>{current.name}:</b> {current.reason}
      </p>
    </>
  );
}

export function ImportResult({ result, onClose }: { result: RuleImport; onClose: () => void }): ReactElement {
  const { added, updated, present, unusable, assumed, warnings } = result;
  const counts = [
    `${plural(added, 'rule')} added`,
    updated > 0 && `${formatCount(updated)} brought to a later revision`,
    present > 0 && `${formatCount(present)} already in the book`,
  ];
  return (
    <Dialog
      title="Imported rules"
      description={`${counts.filter(Boolean).join(', ')}.`}
      width={unusable.length > 0 ? 940 : 520}
      onClose={onClose}
      footer={
        <Button look="primary" autoFocus onClick={onClose}>
          Done
        </Button>
      }
    >
      {warnings.length > 0 && (
        <p role="alert" className={styles.problem}>
          {warnings[0]}
          {warnings.length > 1 && `, and ${plural(warnings.length - 1, 'more file')}`}.
        </p>
      )}
      {unusable.length > 0 ? (
        <Unusable rules={unusable} />
      ) : (
        added + updated + present > 0 && <p>Every rule can be used.</p>
      )}
      {Object.keys(assumed).length > 0 && (
        <section className={`stack ${styles.part}`} aria-label="Assumed variables">
          <h3 className="eyebrow">Variables that no file defines were taken as</h3>
          <Facts items={assumed} />
        </section>
      )}
    </Dialog>
  );
}
