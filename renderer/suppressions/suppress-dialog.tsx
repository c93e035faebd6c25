import { useId, useState, type FormEvent, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import type { Suppression } from '@shared/case/casework';
import { isSameRule } from '@shared/case/suppressions';
import type { Finding } from '@shared/findings/finding';
import { api } from '../engine/connection';
import { useCase } from '../stores/case';
import { showView } from '../stores/selection';
import { notify } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Checkbox, Field, Segmented } from '../widgets/fields';
import { Preview } from '../widgets/preview';
import { AffectedFindings } from './affected-findings';
import { effectWords, KIND_NAMES } from './describe';
import { applySuppression, forNewCases } from './suppression-actions';
import styles from './suppressions.module.css';
import { useSuggestions } from './use-suggestions';

type Kind = Suppression['kind'];

const HINTS: Record<Kind, [example: string, hint: string]> = {
  pattern: ['src = 10.0.0.5 and dport = 9100', 'Any filter. The narrowest choice, and so the safest.'],
  network: ['192.0.2.0/24', 'An address or a block, at either end of a flow.'],
  port: ['udp/123', 'The port that was called, or a range such as 6881-6889.'],
  domain: ['example.com', 'The domain and every name below it.'],
  detector: ['', 'Its evidence no longer counts. Findings with enough other evidence stay.'],
};

interface SuppressDialogProps {
  finding?: Finding;
  /** A host to start from. */
  address?: string;
  /** A filter to start from. */
  pattern?: string;
  /** One to change, instead of making a new one. */
  editing?: Suppression;
  onClose: () => void;
}

export function SuppressDialog({
  finding,
  address,
  pattern,
  editing,
  onClose,
}: SuppressDialogProps): ReactElement {
  const form = useId();
  const [id] = useState(() => editing?.id ?? crypto.randomUUID());
  const [kind, setKind] = useState<Kind>(editing?.kind ?? (address ? 'network' : 'pattern'));
  const [typed, setTyped] = useState<Partial<Record<Kind, string>>>(
    editing ? { [editing.kind]: editing.value } : { network: address, pattern },
  );
  const [reason, setReason] = useState(editing?.reason ?? '');
  const [keepChoice, setKeep] = useState<boolean>();
  const detectors = useCase(({ results }) => results?.set.detectors) ?? [];
  const standing = useEngine(() => api.standingSuppressions(), []).data;
  const suggestions = useSuggestions(finding)[kind];

  const wasKept = !!editing && !!standing?.some((each) => isSameRule(each, editing));
  const keep = keepChoice ?? wasKept;
  const entered = typed[kind] ?? suggestions[0] ?? '';
  const value = entered.trim();
  const preview = useEngine(
    () => (value ? api.previewSuppression({ id, kind, value, reason: '' }) : null),
    [id, kind, value],
  );
  const effect = value ? preview.data : undefined;
  const problem = effect?.problem ?? preview.error;
  const isReady = !!effect && !problem && !preview.loading && reason.trim() !== '';
  const Entry = kind === 'pattern' ? 'textarea' : 'input';
  const setValue = (next: string): void => setTyped({ ...typed, [kind]: next });

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!isReady) return;
    const suppression = { id, kind, value, reason: reason.trim() };
    const replaced = standing?.find(
      (each) => (wasKept && isSameRule(each, editing)) || (keep && isSameRule(each, suppression)),
    );
    applySuppression(suppression, forNewCases(replaced, keep ? suppression : undefined));
    notify(`Suppressed, which hides ${plural(effect.hidden.length, 'finding')}.`, {
      label: 'Review',
      run: () => showView('suppressions', id),
    });
    onClose();
  }

  return (
    <Dialog
      title={editing ? 'Change the suppression' : 'Suppress'}
      description="Findings that you can explain leave the list. Their flows stay, the report names the suppression, and it can be taken back."
      width={600}
      onClose={onClose}
      footer={
        <>
          <div className="grow">
            <Checkbox label="Also in every new case" checked={keep} onChange={setKeep} />
          </div>
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" type="submit" form={form} disabled={!isReady}>
            {editing ? 'Save' : 'Suppress'}
          </Button>
        </>
      }
    >
      <form id={form} className="stack" style={{ gap: 12 }} onSubmit={submit}>
        <div>
          <Segmented label="Suppress by" value={kind} options={KIND_NAMES} onChange={setKind} />
        </div>
        <Field label={KIND_NAMES[kind]} hint={HINTS[kind][1]}>
          {kind === 'detector' ? (
            <select value={entered} onChange={({ target }) => setValue(target.value)}>
              <option value="">Choose a detector</option>
              {detectors.map((detector) => (
                <option key={detector.id} value={detector.id}>
                  {detector.title}
                </option>
              ))}
            </select>
          ) : (
            <Entry
              className="mono"
              spellCheck={false}
              autoFocus={!finding && !value}
              placeholder={HINTS[kind][0]}
              value={entered}
              aria-invalid={!!problem}
              onChange={({ target }) => setValue(target.value)}
            />
          )}
        </Field>
        {suggestions.length > 1 && (
          <div className="row wrap" style={{ gap: 4 }} role="group" aria-label="From this finding">
            {suggestions.map((suggestion) => (
              <Button
                key={suggestion}
                className={styles.suggestion}
                aria-pressed={suggestion === value}
                onClick={() => setValue(suggestion)}
              >
                {suggestion.startsWith('finding = ') ? (
                  'Just this finding'
                ) : (
                  <code className="ellipsis">{suggestion}</code>
                )}
              </Button>
            ))}
          </div>
        )}
        <Field label="Reason">
          <input
            required
            autoFocus={!!finding || !!value}
            placeholder="Why this is known and harmless"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </Field>
      </form>
      <Preview
        loading={preview.loading}
        problem={problem}
        placeholder="What it would hide is shown here first."
      >
        {effect && (
          <>
            <strong>{effectWords(effect)}</strong>
            <AffectedFindings effect={effect} byDetector={kind === 'detector'} />
          </>
        )}
      </Preview>
    </Dialog>
  );
}
