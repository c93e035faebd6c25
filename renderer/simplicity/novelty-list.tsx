import clsx from 'clsx';
import { CircleCheck, Sparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Branch, SimplicityOverview } from '@shared/api/simplicity';
import { formatBits, formatCount, plural } from '@shared/base/units';
import { showView } from '../stores/selection';
import { Button } from '../widgets/button';
import { Empty } from '../widgets/states';
import styles from './simplicity.module.css';
import { nounOf } from './wording';

/** A first occurrence cannot be pointed to, and so scores nothing: what is new is listed apart. */
export function NoveltyList({
  overview,
  onPick,
}: {
  overview: SimplicityOverview;
  onPick: (branch: Branch) => void;
}): ReactElement {
  const { baseline, novelties, noveltyCount, kind } = overview;
  if (baseline !== 'used') {
    return (
      <Empty
        icon={Sparkles}
        title="New needs a baseline"
        actions={<Button onClick={() => showView('baseline')}>Choose one</Button>}
      >
        What happens only once is never unexpected. Against earlier traffic of the same kind, new values and
        contexts are listed here.
      </Empty>
    );
  }
  if (noveltyCount === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing is new">
        The baseline has every context and value.
      </Empty>
    );
  }
  return (
    <ul className={clsx('grow scroll', styles.list)} aria-label="Novelty">
      {novelties.map(({ context, contextLabel, dimension, rank, value, bits, events }) => (
        <li key={`${context} ${dimension} ${rank}`}>
          <button
            type="button"
            className={styles.novelty}
            onClick={() => onPick({ context, dimension, node: rank })}
          >
            <span className="row">
              <strong className="grow ellipsis">{value ?? contextLabel}</strong>
              <small>{plural(events, nounOf(kind))}</small>
            </span>
            <small className="ellipsis">
              {bits === undefined
                ? 'New context, not judged'
                : `New ${dimension} in ${contextLabel} · ${formatBits(bits)}`}
            </small>
          </button>
        </li>
      ))}
      {noveltyCount > novelties.length && (
        <li className={styles.remark}>
          {formatCount(noveltyCount - novelties.length)} quieter ones are marked “new” in the tree.
        </li>
      )}
    </ul>
  );
}
