import { useEffect, type ReactElement } from 'react';
import { api } from '../engine/connection';
import { save, useClosing } from '../stores/actions';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';

/** Stands between work that could not be saved and the closing of its case or window. */
export function UnsavedDialog(): ReactElement | null {
  const saveError = useCase(({ status }) => status?.saveError);
  const isAsking = useClosing((state) => state.isAsking);
  const stay = (): void => useClosing.setState({ isAsking: false });

  useEffect(() => {
    if (!saveError) return;
    const hold = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', hold);
    return (): void => removeEventListener('beforeunload', hold);
  }, [saveError]);

  if (!isAsking) return null;
  return (
    <Dialog
      title={saveError ? 'Your latest changes are not saved' : 'Your changes are saved now'}
      description={
        saveError
          ? `Oddflow cannot write to its data folder: ${saveError}. Make room there, or save a copy of the case somewhere else before you close it.`
          : 'The data folder can be written to again.'
      }
      onClose={stay}
      footer={
        <>
          <Button onClick={() => attempt(api.closeCase(!!saveError))}>
            {saveError ? 'Close without saving' : 'Close the case'}
          </Button>
          <span className="grow" />
          <Button onClick={stay}>Keep it open</Button>
          <Button look="primary" onClick={() => save(api.exportCase())}>
            Save a copy…
          </Button>
        </>
      }
    />
  );
}
