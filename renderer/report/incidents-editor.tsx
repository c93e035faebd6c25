import { ArrowDown, ArrowUp, Trash2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Incident } from '@shared/case/casework';
import { useCase } from '../stores/case';
import { moveStep, removeIncident, renameIncident, takeOutOfIncident } from '../stores/last-word';
import { showView } from '../stores/selection';
import { IconButton } from '../widgets/button';
import styles from './report.module.css';

function IncidentSteps({ incident }: { incident: Incident }): ReactElement {
  const findings = useCase(({ results }) => results?.set.findings);
  const { id, title, findings: keys } = incident;
  return (
    <div className={styles.incident} role="group" aria-label={`Incident ${title}`}>
      <div className="row" style={{ gap: 2 }}>
        <input
          className="grow"
          aria-label="Title of the incident"
          value={title}
          onChange={({ target }) => renameIncident(id, target.value)}
        />
        <IconButton icon={Trash2} label="Remove the incident" onClick={() => removeIncident(id)} />
      </div>
      <ol>
        {keys.map((key, at) => {
          const step = findings?.find((finding) => finding.key === key)?.title;
          return (
            <li key={key}>
              <span className="faint">{at + 1}</span>
              <button type="button" title={step} disabled={!step} onClick={() => showView('findings', key)}>
                {step ?? 'A finding that these files no longer give'}
              </button>
              <IconButton
                icon={ArrowUp}
                label="Earlier"
                disabled={at === 0}
                onClick={() => moveStep(id, at, -1)}
              />
              <IconButton
                icon={ArrowDown}
                label="Later"
                disabled={at === keys.length - 1}
                onClick={() => moveStep(id, at, 1)}
              />
              <IconButton icon={X} label="Take it out" onClick={() => takeOutOfIncident(key)} />
            </li>
          );
        })}
      </ol>
    </div>
  );
}

export function IncidentsEditor(): ReactElement {
  const incidents = useCase(({ work }) => work.incidents);
  return (
    <section className="stack" style={{ gap: 6, flex: 'none' }}>
      <h3 className="eyebrow">Incidents</h3>
      {incidents.map((incident) => (
        <IncidentSteps key={incident.id} incident={incident} />
      ))}
      {incidents.length === 0 && (
        <p className={styles.hint}>
          Findings are told in order of time. To group and order them yourself, edit a finding and put it into
          an incident.
        </p>
      )}
    </section>
  );
}
