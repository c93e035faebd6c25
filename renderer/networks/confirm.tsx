import type { ReactElement } from 'react';
import { refreshQueries } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';

interface Props {
  title: string;
  description: string;
  verb: string;
  act: () => Promise<unknown>;
  onClose: () => void;
}

export function ConfirmLoss({ title, description, verb, act, onClose }: Props): ReactElement {
  async function confirm(): Promise<void> {
    onClose();
    await attempt(act());
    refreshQueries();
  }
  return (
    <Dialog
      {...{ title, description, onClose }}
      footer={
        <>
          <Button onClick={onClose}>Keep it</Button>
          <Button look="primary" onClick={() => void confirm()}>
            {verb}
          </Button>
        </>
      }
    />
  );
}
