import type { ReactElement } from 'react';
import type { Stage } from '@shared/api/cases';
import styles from './controls.module.css';

export const STAGE_NAMES: Partial<Record<Stage, string>> = {
  checking: 'Checking files',
  reading: 'Reading',
  baseline: 'Learning',
  scoring: 'Scoring',
  clustering: 'Clustering',
};

export function ProgressBar({ label, done }: { label: string; done: number }): ReactElement {
  return (
    <div
      className={styles.progress}
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.round(100 * done)}
    >
      <div style={{ width: `${Math.max(3, 100 * done)}%` }} />
    </div>
  );
}
