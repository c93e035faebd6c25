import { BellOff, BookMarked, ListFilter, Rows3 } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { formatShare } from '@shared/base/units';
import type { Pattern } from '@shared/methods/patterns';
import { SaveRuleDialog } from '../rules/save-rule-dialog';
import { addClause, type Clause } from '../stores/selection';
import { SuppressDialog } from '../suppressions/suppress-dialog';
import { Button } from '../widgets/button';
import { ORIGIN } from './choices';
import styles from './patterns.module.css';

export function clauseOf({ filter }: Pattern, title: string): Clause {
  return { text: filter, label: `Pattern: ${title}`, origin: ORIGIN };
}

/** A table cell with a fainter line below. */
export function TwoLines({ first, second }: { first: string; second: string }): ReactElement {
  return (
    <div className={styles.twoLines}>
      <div className="ellipsis" title={first}>
        {first}
      </div>
      <small className="ellipsis faint" title={second}>
        {second}
      </small>
    </div>
  );
}

export function Conditions({ conditions }: { conditions: string[] }): ReactElement {
  return (
    <ul className={styles.conditions} aria-label="Conditions">
      {conditions.map((condition) => (
        <li key={condition}>
          <code>{condition}</code>
        </li>
      ))}
    </ul>
  );
}

/** A share of one side's flows, on a scale from none to all of them. */
export function Meter({
  share,
  isNormal,
  children,
}: {
  share: number;
  isNormal?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <div className={styles.meter}>
      <span>{children}</span>
      <strong className="number">{formatShare(share || 0)}</strong>
      <div aria-hidden>
        {share > 0 && (
          <i style={{ width: `${100 * share}%`, background: `var(--${isNormal ? 'traffic' : 'flagged'})` }} />
        )}
      </div>
    </div>
  );
}

export function PatternActions({
  pattern,
  title,
  note,
}: {
  pattern: Pattern;
  title: string;
  note: string;
}): ReactElement {
  const [dialog, setDialog] = useState<'suppress' | 'rule'>();
  const [clause, { filter }] = [clauseOf(pattern, title), pattern];
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Button icon={ListFilter} title="Filter every view to this pattern" onClick={() => addClause(clause)}>
        Filter
      </Button>
      <Button
        icon={Rows3}
        title="Filter to this pattern and list its flows"
        onClick={() => addClause(clause, 'flows')}
      >
        Flows
      </Button>
      <Button icon={BellOff} onClick={() => setDialog('suppress')}>
        Suppress
      </Button>
      <Button icon={BookMarked} onClick={() => setDialog('rule')}>
        Save as rule
      </Button>
      {dialog === 'suppress' && <SuppressDialog pattern={filter} onClose={close} />}
      {dialog === 'rule' && (
        <SaveRuleDialog rule={{ name: title, filter, note, origin: 'pattern' }} onClose={close} />
      )}
    </>
  );
}
