import type { ReactElement } from 'react';
import type { Warehouse } from '@shared/case/warehouse';
import { Field } from '../../widgets/fields';
import { PasswordField } from './parts';
import styles from './warehouse.module.css';

interface Props {
  warehouse: Warehouse;
  password: string;
  onChange: (change: Partial<Warehouse>) => void;
  onPassword: (password: string) => void;
}

export function LoginForm({ warehouse, password, onChange, onPassword }: Props): ReactElement {
  const input = (key: 'url' | 'table' | 'user', placeholder: string): ReactElement => (
    <input
      value={warehouse[key]}
      placeholder={placeholder}
      spellCheck={false}
      onChange={({ target }) => onChange({ [key]: target.value })}
    />
  );
  return (
    <>
      <Field label="Address" hint="Of ClickHouse’s HTTP interface.">
        {input('url', 'https://clickhouse.example:8443')}
      </Field>
      <Field label="Table" hint="Those of Akvorado, goflow2 and RITA are recognised.">
        {input('table', 'default.flows')}
      </Field>
      <div className={styles.pair}>
        <Field label="User" hint="It need only read.">
          {input('user', 'default')}
        </Field>
        <PasswordField warehouse={warehouse} value={password} onChange={onPassword} />
      </div>
      <details className={styles.authority} open={warehouse.authority ? true : undefined}>
        <summary>The certificate is from the site’s own authority</summary>
        <Field label="Certificate of the authority" hint="Only servers that it has signed are then trusted.">
          <textarea
            className="mono"
            rows={3}
            spellCheck={false}
            placeholder="-----BEGIN CERTIFICATE-----"
            value={warehouse.authority ?? ''}
            onChange={({ target }) => onChange({ authority: target.value || undefined })}
          />
        </Field>
      </details>
    </>
  );
}
