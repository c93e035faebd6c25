import clsx from 'clsx';
import type { ReactElement } from 'react';
import type { WorkedEvent } from '@shared/api/simplicity';
import { formatTime } from '@shared/base/time';
import { formatBits, formatCount } from '@shared/base/units';
import type { EventKind, Term } from '@shared/methods/simplicity';
import { stackCost } from '@shared/methods/simplicity-codes';
import { useTimeZone } from '../stores/case';
import { Panel } from '../widgets/panel';
import styles from './simplicity.module.css';
import { descriptionStory, formatValue } from './wording';

interface StackProps {
  worked: WorkedEvent;
  term: Term;
  kind: EventKind;
  onPick: (event: number) => void;
}

/** Cd: the earlier events of the context, and what it costs to point to each. */
export function MemoryStack({
  worked: { memory, memoryLength, terms },
  term,
  kind,
  onPick,
}: StackProps): ReactElement {
  const zone = useTimeZone();
  const column = terms.indexOf(term);
  // Beyond the unbroken top, places are there for one dimension's pointer only.
  const rows = memory.filter(({ back }, place) => back === place + 1 || back === term.pointer?.back);
  const deeper = memoryLength - (rows.at(-1)?.back ?? 0);
  return (
    <Panel title="To describe it" note="memory" figure>
      <p className={styles.story}>{descriptionStory(term, memoryLength, kind)}</p>
      <ol className={clsx('grow scroll', styles.stack)} aria-label="Memory stack">
        <li className={clsx(styles.line, 'faint')} aria-hidden>
          <small className={styles.rank}>Ago</small>
          <small className="grow">Value</small>
          <small>Bits</small>
        </li>
        <li className={styles.line}>
          <small className={styles.rank}>now</small>
          <strong className="grow ellipsis">{formatValue(term, term.value)}</strong>
        </li>
        {rows.map(({ back, event, time, values }, place) => {
          const { value, cost } = values[column];
          const isUsed = back === term.pointer?.back;
          const price = `${formatBits(stackCost(back))} to point here`;
          const distance =
            cost !== null && cost > stackCost(back)
              ? `, ${cost - stackCost(back)} more for the difference`
              : '';
          return (
            <li key={back} className={clsx(back > place + 1 && styles.afterGap)}>
              <button
                type="button"
                className={clsx(styles.line, cost === null && 'faint')}
                aria-current={isUsed}
                ref={(element) => void (isUsed && element?.scrollIntoView({ block: 'nearest' }))}
                title={`${formatValue(term, value)} at ${formatTime(time, zone, 'fineClock')}: ${price}${distance}`}
                onClick={() => onPick(event)}
              >
                <small className={styles.rank}>{formatCount(back)}</small>
                <span className="grow ellipsis">{formatValue(term, value)}</span>
                <span className="number">
                  {cost === null ? '–' : distance ? `${stackCost(back)} + ${cost - stackCost(back)}` : cost}
                </span>
              </button>
            </li>
          );
        })}
        {deeper > 0 && <li className={styles.remark}>{formatCount(deeper)} more below</li>}
      </ol>
      <p className={styles.total}>
        {term.description < term.generation ? 'From memory' : 'By its code'}
        <output aria-label="Cost to describe">{formatBits(term.description)}</output>
      </p>
    </Panel>
  );
}
