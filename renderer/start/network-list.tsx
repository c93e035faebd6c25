import { CalendarDays, FileWarning } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatDay } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import styles from './start.module.css';

export function NetworkList({ onChoose }: { onChoose: (name: string) => void }): ReactElement | null {
  const { data: networks } = useEngine(() => api.networks(), []);
  if (!networks?.length) return null;
  return (
    <section className="stack" aria-label="Networks">
      <h2 className="eyebrow">Networks</h2>
      <ul className={`${styles.card} ${styles.recent}`}>
        {networks.map(({ name, days, newest, damage }) => (
          <li key={name}>
            <button type="button" className="row" title={damage} onClick={() => onChoose(name)}>
              {damage ? (
                <FileWarning size={15} color="var(--high)" />
              ) : (
                <CalendarDays size={15} className="faint" />
              )}
              <span className="grow ellipsis">{name}</span>
              <span className="faint number">
                {newest && `${plural(days, 'day')} · to ${formatDay(newest)}`}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
