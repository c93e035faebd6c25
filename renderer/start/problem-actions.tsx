import { useState, type ReactElement } from 'react';
import type { Problem } from '@shared/api/cases';
import { RangeDialog } from '../capture/range-dialog';
import { api } from '../engine/connection';
import { ImportDialog } from '../import/import-dialog';
import { openFiles, withFiles } from '../stores/actions';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { PasswordDialog } from './password-dialog';

/** What the user can do about a case that stopped. */
export function ProblemActions({ problem }: { problem: Problem }): ReactElement {
  const [asking, setAsking] = useState(true);
  // Stages that have ended are kept, but a reading that was stopped begins anew.
  const isRead = useCase(({ status }) => !!status?.summary);
  const resume = (): unknown => attempt(api.resume());
  switch (problem.kind) {
    case 'cancelled':
      return (
        <Button look="primary" onClick={resume}>
          {isRead ? 'Resume' : 'Read again'}
        </Button>
      );
    case 'failed':
      return (
        <>
          <Button onClick={resume}>Try again</Button>
          <Button look="primary" onClick={openFiles}>
            Open other files…
          </Button>
        </>
      );
    case 'mapping':
    case 'range':
      return (
        <>
          <Button look="primary" onClick={() => setAsking(true)}>
            {problem.kind === 'range' ? 'Choose a time range…' : 'Say how to read it…'}
          </Button>
          {asking && problem.kind === 'range' && (
            <RangeDialog initial={problem.fits} onClose={() => setAsking(false)} />
          )}
          {asking && problem.kind === 'mapping' && (
            <ImportDialog file={problem.file} onClose={() => setAsking(false)} />
          )}
        </>
      );
    case 'password':
      return (
        <>
          <Button look="primary" onClick={() => setAsking(true)}>
            Enter the password…
          </Button>
          {asking && <PasswordDialog {...problem} onClose={() => setAsking(false)} />}
        </>
      );
    case 'moved':
    case 'changed':
      return (
        <>
          {problem.kind === 'changed' && (
            <Button onClick={() => attempt(api.acceptChangedFile(), 'Checking the file')}>
              Use it as it is now
            </Button>
          )}
          <Button
            look="primary"
            onClick={() =>
              withFiles({ title: `Locate ${problem.name}`, choose: 'file' }, ([file]) => api.locateFile(file))
            }
          >
            Locate the file…
          </Button>
        </>
      );
  }
}
