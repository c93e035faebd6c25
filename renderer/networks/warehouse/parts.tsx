import { CircleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { isExposed, type Warehouse } from '@shared/case/warehouse';
import { Field } from '../../widgets/fields';
import styles from './warehouse.module.css';

export function Fault({ text }: { text?: string }): ReactElement | null {
  if (!text) return null;
  return (
    <p role="alert" className={`row ${styles.fault}`}>
      <CircleAlert size={15} aria-hidden />
      <span className="grow">{text}</span>
    </p>
  );
}

export function PasswordField({
  warehouse: { url },
  value,
  onChange,
}: {
  warehouse: Warehouse;
  value: string;
  onChange: (password: string) => void;
}): ReactElement {
  const isOpen = /^http:\/\/./i.test(url.trim()) && isExposed(url.trim());
  return (
    <Field label="Password" hint={isOpen ? 'Without https, it travels unencrypted.' : 'It is saved nowhere.'}>
      <input
        type="password"
        autoComplete="off"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
