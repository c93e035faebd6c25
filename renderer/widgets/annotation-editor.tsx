import { Check, CircleHelp, ShieldAlert, X, type LucideIcon } from 'lucide-react';
import { useState, type ReactElement, type Ref } from 'react';
import { capitalised } from '@shared/base/units';
import { VERDICTS, type Target, type Verdict } from '@shared/case/casework';
import { useCase } from '../stores/case';
import { annotate, useAnnotation } from '../stores/casework';
import { Badge } from './badge';
import { Button } from './button';

const ICONS: Record<Verdict, LucideIcon> = { attack: ShieldAlert, benign: Check, unsure: CircleHelp };

interface AnnotationEditorProps {
  target: Target;
  /** Whether the view gives the verdicts their first letters as keys. */
  hasKeys?: boolean;
  /** Shows, below the note, those on the findings that had these keys. */
  formerKeys?: string[];
  noteRef?: Ref<HTMLTextAreaElement>;
  startsInNote?: boolean;
}

/** Verdict, tags and note of anything. Each change is saved at once. */
export function AnnotationEditor({
  target,
  hasKeys,
  formerKeys = [],
  noteRef,
  startsInNote,
}: AnnotationEditorProps): ReactElement {
  const { verdict, tags = [], note = '' } = useAnnotation(target) ?? {};
  const annotations = useCase(({ work }) => work.annotations);
  const takenIn = annotations.filter(({ kind, key }) => kind === target.kind && formerKeys.includes(key));
  const [tag, setTag] = useState('');

  function addTag(): void {
    if (tag.trim() !== '') annotate(target, { tags: [...new Set([...tags, tag.trim()])] });
    setTag('');
  }

  return (
    <div className="stack" style={{ gap: 6, flex: 'none' }} data-not-in-figure>
      <div className="row" style={{ gap: 4 }} role="group" aria-label="Verdict">
        {VERDICTS.map((choice) => (
          <Button
            key={choice}
            icon={ICONS[choice]}
            aria-pressed={verdict === choice}
            aria-keyshortcuts={hasKeys ? choice[0] : undefined}
            title={hasKeys ? `Key: ${choice[0].toUpperCase()}` : undefined}
            onClick={() => annotate(target, { verdict: verdict === choice ? undefined : choice })}
          >
            {capitalised(choice)}
          </Button>
        ))}
        <input
          className="grow"
          style={{ width: 0 }}
          aria-label="Add a tag"
          placeholder="Add a tag"
          value={tag}
          onChange={(event) => setTag(event.target.value)}
          onKeyDown={({ key }) => key === 'Enter' && addTag()}
          onBlur={addTag}
        />
      </div>
      {tags.length > 0 && (
        <div className="row wrap" style={{ gap: 4 }}>
          {tags.map((each) => (
            <Badge key={each} tone="accent">
              <span className="ellipsis" title={each}>
                {each}
              </span>
              <button
                type="button"
                aria-label={`Remove the tag ${each}`}
                onClick={() => annotate(target, { tags: tags.filter((other) => other !== each) })}
              >
                <X size={11} />
              </button>
            </Badge>
          ))}
        </div>
      )}
      <textarea
        ref={noteRef}
        autoFocus={startsInNote}
        aria-label="Note"
        placeholder="Note, for you and for the report"
        rows={2}
        value={note}
        onChange={(event) => annotate(target, { note: event.target.value })}
        onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
      />
      {takenIn.map((earlier) => {
        const said = [earlier.verdict && capitalised(earlier.verdict), ...earlier.tags, earlier.note]
          .filter(Boolean)
          .join(' · ');
        return (
          <p key={earlier.key} className="soft ellipsis" title={`${earlier.title}\n${said}`}>
            On a part of it: {said}
          </p>
        );
      })}
    </div>
  );
}
