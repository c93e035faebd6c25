import type { ReactElement } from 'react';
import { formatCount } from '@shared/base/units';
import { useCase, useListedFindings, useSummary } from '../stores/case';
import { showView, useSelection, type ViewId } from '../stores/selection';
import { Activity } from './activity';
import styles from './shell.module.css';
import { GROUPS, VIEWS } from './views';

export function Navigation(): ReactElement {
  const current = useSelection((state) => state.view);
  const { annotations, pins, suppressions } = useCase((state) => state.work);
  const counts: Partial<Record<ViewId, number>> = {
    findings: useListedFindings().length,
    capture: useSummary().health.warnings.length,
    suppressions: suppressions.length,
    notes: annotations.length + pins.length,
  };
  return (
    <nav className={styles.nav} aria-label="Views">
      {GROUPS.map((group) => (
        <section key={group}>
          <h2 className="eyebrow">{group}</h2>
          <ul>
            {(Object.keys(VIEWS) as ViewId[])
              .filter((id) => VIEWS[id].group === group)
              .map((id) => {
                const { title, icon: Icon } = VIEWS[id];
                return (
                  <li key={id}>
                    <button
                      type="button"
                      aria-label={title}
                      aria-current={id === current ? 'page' : undefined}
                      onClick={() => showView(id)}
                    >
                      <Icon size={15} aria-hidden />
                      {title}
                      {!!counts[id] && <small>{formatCount(counts[id])}</small>}
                    </button>
                  </li>
                );
              })}
          </ul>
        </section>
      ))}
      <Activity />
    </nav>
  );
}
