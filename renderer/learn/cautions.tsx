import { TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { formatRate } from '@shared/methods/evaluation';
import { describeLeak, type Study } from '@shared/methods/learning';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import styles from './learn.module.css';
import { changeTree } from './study';

export function Caution({ children }: { children: ReactNode }): ReactElement {
  return (
    <li className="row">
      <TriangleAlert size={13} aria-hidden />
      <span className="grow">{children}</span>
    </li>
  );
}

/** Reasons to trust the figures less: what was said of the labels, and features that give them away. */
export function Cautions({ study, warnings }: { study: Study; warnings: string[] }): ReactElement | null {
  const { data: leaks = [] } = useEngine(() => api.labelLeaks(study), [study]);
  if (leaks.length + warnings.length === 0) return null;
  const features = leaks.filter(({ learnable }) => learnable).map(({ feature }) => feature);
  return (
    <ul className={styles.cautions} aria-label="Cautions">
      {warnings.map((warning) => (
        <Caution key={warning}>{warning}</Caution>
      ))}
      {leaks.length > 0 && (
        <Caution>
          {leaks.length > 1 ? 'Each of these alone gives' : 'This alone gives'} the label away, so the figures
          may not hold elsewhere:{' '}
          {leaks.map((leak, at) => (
            <span key={leak.feature} title={describeLeak(leak)}>
              <code>{leak.feature}</code> ({formatRate(leak.accuracy)} right)
              {at + 1 < leaks.length ? ', ' : '. '}
            </span>
          ))}
          {study.teacher && features.length > 0 && (
            <button
              type="button"
              className="link"
              onClick={() => changeTree({ without: [...study.tree.without, ...features] })}
            >
              Train without {features.length > 1 ? 'them' : features[0]}
            </button>
          )}
        </Caution>
      )}
    </ul>
  );
}
