import type { ReactElement } from 'react';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { ProgressBar, STAGE_NAMES } from '../widgets/progress';
import styles from './shell.module.css';

/** What the engine is doing while the window is already in use. */
export function Activity(): ReactElement | null {
  const status = useCase((state) => state.status);
  const doing = status && STAGE_NAMES[status.stage];
  if (!doing) return null;
  return (
    <div className={styles.activity}>
      <div className="row">
        <span className="grow soft ellipsis">{doing}…</span>
        <button type="button" className="link" onClick={() => attempt(api.cancel())}>
          Cancel
        </button>
      </div>
      <ProgressBar label={doing} done={status.progress} />
    </div>
  );
}
