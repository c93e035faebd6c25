import { TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Vocabulary } from '@shared/filter/fields';
import { filterError } from '@shared/filter/parse';
import { api } from '../engine/connection';
import { useCase, useTimeZone } from '../stores/case';
import { removeClauses, type Clause } from '../stores/selection';
import { timeLabel } from '../stores/time-brush';
import { useEngine } from '../stores/use-engine';
import styles from './filter.module.css';

const MAX_TITLE = 600;

/** Why a chip cannot match, as one cannot whose cluster or finding is gone. */
function useProblem({ text }: Clause, vocabulary: Vocabulary): string | undefined {
  const fault = filterError(text, vocabulary)?.message;
  // Results that are still to come may yet give it flows.
  const isDue = useCase(({ status }) => status?.stage === 'ready') && !fault;
  const { data, error } = useEngine(() => (isDue ? api.filterDoubts(text) : null), [text, isDue]);
  return fault ?? error ?? data?.at(0);
}

interface ChipProps {
  clause: Clause;
  vocabulary: Vocabulary;
  /** Its text is in the line. It goes on filtering until that is applied. */
  isEdited: boolean;
  onEdit: () => void;
}

export function Chip({ clause, vocabulary, isEdited, onEdit }: ChipProps): ReactElement {
  const label = timeLabel(clause, useTimeZone()) ?? clause.label;
  const shown = (label ?? clause.text).slice(0, MAX_TITLE);
  const problem = useProblem(clause, vocabulary);
  return (
    <li
      className={styles.chip}
      data-broken={problem && ''}
      data-edited={isEdited || undefined}
      title={[problem, label, clause.text.slice(0, MAX_TITLE)].filter(Boolean).join('\n')}
    >
      <button
        type="button"
        className={label ? 'ellipsis' : 'ellipsis mono'}
        aria-label={`Edit ${shown}`}
        onClick={onEdit}
      >
        {shown}
      </button>
      {problem && (
        <small role="status">
          <TriangleAlert size={12} aria-hidden />
          {problem}
        </small>
      )}
      <button
        type="button"
        aria-label={`Remove ${shown}`}
        onClick={() => removeClauses((each) => each === clause)}
      >
        <X size={12} aria-hidden />
      </button>
    </li>
  );
}
