import { FileClock, FileWarning, Trash2 } from 'lucide-react';
import { DateTime } from 'luxon';
import { useState, type ReactElement } from 'react';
import type { RecentCase } from '@shared/api/cases';
import { formatBytes, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { refreshQueries } from '../stores/case';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import styles from './start.module.css';

function factsOf({ notes, bytes, savedAt, damage, origin }: RecentCase): string {
  const age = DateTime.fromSeconds(savedAt).toRelative({ locale: 'en-US', padding: 1000 });
  return [origin && `from ${origin}`, notes > 0 && plural(notes, 'note'), !damage && formatBytes(bytes), age]
    .filter(Boolean)
    .join(' · ');
}

export function RecentCases(): ReactElement | null {
  const { data: cases } = useEngine(() => api.recentCases(), []);
  const [doomed, setDoomed] = useState<RecentCase | null>(null);
  if (!cases?.length) return null;

  async function remove({ id }: RecentCase): Promise<void> {
    setDoomed(null);
    await attempt(api.deleteCase(id));
    refreshQueries();
  }

  return (
    <section className="stack" aria-label="Recent cases">
      <h2 className="eyebrow">Recent cases</h2>
      <ul className={`${styles.card} ${styles.recent}`}>
        {cases.map((recent) => (
          <li key={recent.id}>
            <button
              type="button"
              className="row"
              title={recent.damage}
              onClick={() => attempt(api.openCase(recent.id))}
            >
              {recent.damage ? (
                <FileWarning size={15} color="var(--high)" />
              ) : (
                <FileClock size={15} className="faint" />
              )}
              <span className="grow ellipsis">{recent.name}</span>
              <span className="faint number">{factsOf(recent)}</span>
            </button>
            <IconButton
              icon={Trash2}
              label={`Delete the case ${recent.name}`}
              onClick={() => setDoomed(recent)}
            />
          </li>
        ))}
      </ul>
      {doomed && (
        <Dialog
          title={`Delete the case ${doomed.name}?`}
          description="Its notes, verdicts and settings go for good, and so do its kept results and the copies that were uploaded for it. Your own files stay."
          onClose={() => setDoomed(null)}
          footer={
            <>
              <Button onClick={() => setDoomed(null)}>Keep it</Button>
              <Button look="primary" onClick={() => remove(doomed)}>
                Delete
              </Button>
            </>
          }
        />
      )}
    </section>
  );
}
