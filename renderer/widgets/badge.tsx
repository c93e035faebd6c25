import type { ReactElement, ReactNode } from 'react';
import { capitalised } from '@shared/base/units';
import type { Verdict } from '@shared/case/casework';
import type { Severity } from '@shared/findings/finding';
import styles from './controls.module.css';

/** `tone` is a design token. */
export function Badge({
  tone = 'text-soft',
  children,
}: {
  tone?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <span className={styles.badge} style={{ color: `var(--${tone})` }}>
      {children}
    </span>
  );
}

export function SeverityBadge({ severity }: { severity: Severity }): ReactElement {
  return <Badge tone={severity}>{capitalised(severity)}</Badge>;
}

const VERDICT_TONES: Record<Verdict, string> = { attack: 'high', benign: 'good', unsure: 'medium' };

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactElement {
  return <Badge tone={VERDICT_TONES[verdict]}>{capitalised(verdict)}</Badge>;
}
