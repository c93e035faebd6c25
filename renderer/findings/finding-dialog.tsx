import { Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { messageOf } from '@shared/base/errors';
import { capitalised, plural } from '@shared/base/units';
import { SEVERITIES, type Finding, type Severity } from '@shared/findings/finding';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { annotated, edit } from '../stores/casework';
import { newKey, placedIn, removeOwnFinding, useFindingDialog } from '../stores/last-word';
import { showView } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field, Segmented } from '../widgets/fields';
import { findingTarget } from './finding-target';

const [NO_INCIDENT, NEW_INCIDENT] = ['none', 'new'];
const SEVERITY_NAMES = Object.fromEntries(SEVERITIES.map((level) => [level, capitalised(level)]));

const close = (): void => useFindingDialog.setState({ subject: null });

function showOnceCounted(key: string): void {
  const stop = useCase.subscribe(({ results }) => {
    if (!results?.set.findings.some((finding) => finding.key === key)) return;
    stop();
    showView('findings', key);
  });
}

function Form({ finding, filter: given }: { finding?: Finding; filter: string }): ReactElement {
  const incidents = useCase(({ work }) => work.incidents);
  const [key] = useState(() => finding?.key ?? newKey());
  const [title, setTitle] = useState(finding?.title ?? '');
  const [severity, setSeverity] = useState<Severity>(finding?.severity ?? 'medium');
  const [filter, setFilter] = useState(given);
  const [incident, setIncident] = useState(
    incidents.find(({ findings }) => findings.includes(key))?.id ?? NO_INCIDENT,
  );
  const [incidentTitle, setIncidentTitle] = useState('');
  const detected = finding && !finding.isOwn ? (finding.detected ?? finding) : undefined;

  const { data: picked } = useEngine(
    () =>
      detected
        ? null
        : api.flowsForFinding(filter).then(
            (found) => ({ ...found, filter, problem: '' }),
            (error: unknown) => ({
              filter,
              flows: 0,
              messages: 0,
              start: 0,
              lasting: '',
              problem: messageOf(error),
            }),
          ),
    [detected, filter],
  );
  // One that is already there can be renamed even where its flows are missing.
  const isPicked =
    (finding && filter === given) || (picked?.filter === filter && picked.flows + picked.messages > 0);
  const isComplete =
    (detected || (isPicked && title.trim() !== '')) &&
    (incident !== NEW_INCIDENT || incidentTitle.trim() !== '');

  function apply(): void {
    const target = incidents.find(({ id }) => id === incident) ?? null;
    const home = incident === NEW_INCIDENT ? { id: newKey(), title: incidentTitle.trim() } : target;
    const name = title.trim();
    edit(finding ? `the change to “${finding.title}”` : `your finding “${name}”`, (work) => {
      const placed = { incidents: placedIn(work, key, home, finding?.span.start ?? picked?.start) };
      if (finding && detected) {
        const change = {
          name: name === '' || name === detected.title ? undefined : name,
          severity: severity === detected.severity ? undefined : severity,
        };
        return { ...placed, annotations: annotated(work, findingTarget(finding), change) };
      }
      const own = {
        id: key,
        title: name,
        severity,
        filter: finding && filter === given ? given : (picked?.lasting ?? filter),
      };
      const ownFindings = finding
        ? work.ownFindings.map((each) => (each.id === key ? own : each))
        : [...work.ownFindings, own];
      return { ...placed, ownFindings };
    });
    close();
    if (!finding) showOnceCounted(key);
  }

  return (
    <Dialog
      title={finding ? 'Edit the finding' : 'Make a finding'}
      description={
        detected
          ? 'Your title and severity stand in every view and in the report. An empty title brings Oddflow’s back.'
          : 'It is listed first at any threshold, and is told in the report.'
      }
      width={540}
      onClose={close}
      footer={
        <>
          {finding?.isOwn && (
            <Button
              icon={Trash2}
              style={{ marginRight: 'auto' }}
              onClick={() => (removeOwnFinding(key), close())}
            >
              Remove
            </Button>
          )}
          <Button onClick={close}>Cancel</Button>
          <Button look="primary" type="submit" form="finding-form" disabled={!isComplete}>
            {finding ? 'Save' : 'Make the finding'}
          </Button>
        </>
      }
    >
      <form
        id="finding-form"
        className="stack"
        style={{ gap: 12 }}
        onSubmit={(event) => (event.preventDefault(), apply())}
      >
        <Field label="Title">
          <input
            value={title}
            placeholder={detected?.title ?? 'Who did what'}
            onChange={({ target }) => setTitle(target.value)}
          />
        </Field>
        <div className="row">
          <span className="soft">Severity</span>
          <Segmented label="Severity" value={severity} options={SEVERITY_NAMES} onChange={setSeverity} />
          {detected && severity !== detected.severity && (
            <span className="faint">Oddflow says {detected.severity}.</span>
          )}
        </div>
        {!detected && (
          <Field
            label="Its flows"
            hint={
              picked
                ? picked.problem ||
                  `Matches ${picked.messages > 0 ? plural(picked.messages, 'message') : plural(picked.flows, 'flow')}.`
                : 'Counting…'
            }
          >
            <input
              className="mono"
              spellCheck={false}
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          </Field>
        )}
        <Field
          label="Incident"
          hint="The report tells an incident step by step. Order the steps in the Report view."
        >
          <select value={incident} onChange={({ target }) => setIncident(target.value)}>
            <option value={NO_INCIDENT}>None</option>
            {incidents.map((each) => (
              <option key={each.id} value={each.id}>
                {each.title}
              </option>
            ))}
            <option value={NEW_INCIDENT}>A new incident…</option>
          </select>
        </Field>
        {incident === NEW_INCIDENT && (
          <Field label="Name of the incident">
            <input value={incidentTitle} onChange={({ target }) => setIncidentTitle(target.value)} />
          </Field>
        )}
      </form>
    </Dialog>
  );
}

/** Makes a finding of the analyst's own, or changes any finding. Any view can ask for it. */
export function FindingDialog(): ReactElement | null {
  const subject = useFindingDialog((state) => state.subject);
  return subject && <Form {...subject} />;
}
