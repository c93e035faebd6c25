import { ChevronDown, ChevronRight, Search } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { formatCount } from '@shared/base/units';
import { useCase, useListedFindings, useSummary } from '../stores/case';
import { showView, useSelection, type ViewId } from '../stores/selection';
import { MOD } from '../widgets/keys';
import { Activity } from './activity';
import { showPalette } from './palette';
import styles from './shell.module.css';
import { GROUPS, VIEWS, viewsIn, type Group } from './views';

const useUnfolded = create(persist<Partial<Record<Group, boolean>>>(() => ({}), { name: 'unfolded' }));

function Links({ group }: { group?: Group }): ReactElement {
  const current = useSelection((state) => state.view);
  const { annotations, pins, suppressions } = useCase((state) => state.work);
  const counts: Partial<Record<ViewId, number>> = {
    findings: useListedFindings().length,
    capture: useSummary().health.warnings.length,
    suppressions: suppressions.length,
    notes: annotations.length + pins.length,
  };
  return (
    <ul>
      {viewsIn(group).map((id) => {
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
  );
}

export function Navigation(): ReactElement {
  const unfolded = useUnfolded();
  const current = useSelection((state) => state.view);
  useEffect(() => {
    const { group } = VIEWS[current];
    if (group) useUnfolded.setState({ [group]: true });
  }, [current]);
  return (
    <nav className={styles.nav} aria-label="Views">
      <button type="button" className={styles.jump} aria-label="Go to anything" onClick={showPalette}>
        <Search size={14} aria-hidden />
        <span className="grow">Go to</span>
        <kbd>{MOD} K</kbd>
      </button>
      <Links />
      {GROUPS.map((group) => {
        const Chevron = unfolded[group] ? ChevronDown : ChevronRight;
        return (
          <section key={group}>
            <h2 className="eyebrow">
              <button
                type="button"
                aria-expanded={!!unfolded[group]}
                title={viewsIn(group)
                  .map((id) => VIEWS[id].title)
                  .join(', ')}
                onClick={() => useUnfolded.setState({ [group]: !unfolded[group] })}
              >
                {group}
                <Chevron size={13} aria-hidden />
              </button>
            </h2>
            {unfolded[group] && <Links group={group} />}
          </section>
        );
      })}
      <Activity />
    </nav>
  );
}
