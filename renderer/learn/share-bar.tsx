import type { ReactElement } from 'react';
import { formatRate } from '@shared/methods/evaluation';
import styles from './learn.module.css';

/** A share as a small bar with its figure, for lists and table cells. */
export function ShareBar({ share }: { share: number }): ReactElement {
  return (
    <span className={styles.shareBar}>
      <span aria-hidden>
        <i style={{ width: `${100 * share}%` }} />
      </span>
      {formatRate(share)}
    </span>
  );
}
