import { useState, type ReactElement } from 'react';
import { api } from '../engine/connection';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field } from '../widgets/fields';

interface PasswordProps {
  name: string;
  /** A password was given before, and did not fit. */
  tried: boolean;
  onClose: () => void;
}

export function PasswordDialog({ name, tried, onClose }: PasswordProps): ReactElement {
  const [password, setPassword] = useState('');
  function open(): void {
    if (!password) return;
    void attempt(api.unlock(password));
    setPassword('');
  }
  return (
    <Dialog
      title="This archive needs a password"
      description={`${name} is encrypted. Oddflow remembers the password until it quits, and saves it nowhere.`}
      onClose={onClose}
      footer={
        <Button look="primary" disabled={!password} onClick={open}>
          Open
        </Button>
      }
    >
      <Field label="Password" hint={tried ? 'The last password did not fit.' : '“infected” has been tried.'}>
        <input
          type="password"
          autoComplete="off"
          value={password}
          onChange={({ target }) => setPassword(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && open()}
        />
      </Field>
    </Dialog>
  );
}
