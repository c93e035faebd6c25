import { useId, useState, type FormEvent, type ReactElement, type ReactNode } from 'react';
import type { NewRule } from '@shared/api/rules';
import { api } from '../engine/connection';
import { showView } from '../stores/selection';
import { notify } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Dialog } from '../widgets/dialog';
import { Field } from '../widgets/fields';
import { Preview } from '../widgets/preview';
import { effectWords, TouchedFindings } from './effect-summary';
import { changeBook } from './rule-actions';

interface SaveRuleProps {
  /** What the form starts with. A new filter here replaces what was typed. */
  rule: NewRule;
  /** Of the rule to change. Without it, one is added. */
  id?: string;
  onClose: () => void;
  onSaved?: (id: string) => void;
  /** Controls that vary the filter. */
  children?: ReactNode;
}

export function SaveRuleDialog({ rule, id, onClose, onSaved, children }: SaveRuleProps): ReactElement {
  const form = useId();
  const [name, setName] = useState(rule.name);
  const [note, setNote] = useState(rule.note);
  const [signature, setSignature] = useState(rule.signature);
  const [typed, setTyped] = useState({ over: rule.filter, text: rule.filter });
  const filter = typed.over === rule.filter ? typed.text : rule.filter;
  const isSnort = signature !== undefined;
  const hasTest = (signature ?? filter).trim() !== '';
  const preview = useEngine(
    () => (hasTest ? api.ruleEffect({ filter, signature: signature?.trim() }, '') : null),
    [hasTest, filter, signature],
  );
  const effect = preview.data;
  const problem = preview.error ?? effect?.problem;
  const isReady = hasTest && name.trim() !== '';

  async function save(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!isReady) return;
    const draft = { name, filter, signature, note, origin: rule.origin };
    const saved = await changeBook(id ? api.changeRule(id, draft) : api.addRule(draft));
    if (!saved) return;
    const show = { label: 'Show', run: () => showView('rules', saved.id) };
    const isAnother = saved.name !== name.trim();
    notify(
      isAnother
        ? `The book has this rule already, as “${saved.name}”.${note.trim() ? ' Your note was added to it.' : ''}`
        : `“${saved.name}” is in the rule book.`,
      onSaved ? undefined : show,
    );
    onSaved?.(saved.id);
    onClose();
  }

  return (
    <Dialog
      title={id ? 'Change the rule' : 'Save as a rule'}
      description="Rules are kept across cases, and their matches are listed as known."
      width={620}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" type="submit" form={form} disabled={!isReady}>
            Save rule
          </Button>
        </>
      }
    >
      <form id={form} className="stack" style={{ flex: 'none', gap: 12 }} onSubmit={save}>
        <Field label="Name">
          <input
            placeholder="What a match means"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
        {isSnort && (
          <Field label="Snort rule">
            <textarea
              className="mono"
              rows={4}
              spellCheck={false}
              placeholder='alert tcp $EXTERNAL_NET any -> $HOME_NET 80 (content:"/etc/passwd"; nocase;)'
              value={signature}
              onChange={({ target }) => setSignature(target.value)}
            />
          </Field>
        )}
        <Field label={isSnort ? 'Only in flows that match this filter (optional)' : 'Filter'}>
          <textarea
            className="mono"
            rows={isSnort ? 1 : 3}
            spellCheck={false}
            placeholder={isSnort ? 'not src = 10.0.0.5' : 'outbound and dport in {23, 445}'}
            value={filter}
            onChange={({ target }) => setTyped({ over: rule.filter, text: target.value })}
          />
        </Field>
        {children}
        <Field label="Note">
          <textarea rows={2} value={note} onChange={({ target }) => setNote(target.value)} />
        </Field>
      </form>
      <Preview
        loading={preview.loading}
        problem={problem}
        placeholder="What it matches in this case is shown here."
      >
        {effect && (
          <>
            <strong>{effectWords(effect)}</strong>
            <TouchedFindings effect={effect} />
          </>
        )}
      </Preview>
    </Dialog>
  );
}
