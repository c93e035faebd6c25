import clsx from 'clsx';
import { ListFilter, ScanSearch, Sparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import type { WorkedEvent } from '@shared/api/simplicity';
import { formatTime } from '@shared/base/time';
import { formatBits, formatCount } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { bitsOf, type Dimension, type EventKind, type Term } from '@shared/methods/simplicity';
import { useTimeZone } from '../stores/case';
import { addClause, inspectFlow } from '../stores/selection';
import { IconButton } from '../widgets/button';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import styles from './simplicity.module.css';
import { DIMENSION_TITLES, formatValue, verdictOf } from './wording';

interface SumProps {
  worked: WorkedEvent;
  kind: EventKind;
  current?: Term;
  onChoose: (dimension: Dimension) => void;
}

export function WorkedSum({ worked, kind, current, onChoose }: SumProps): ReactElement {
  const { record, file, time, source, destination, info, context, terms, bits, flow } = worked;
  const zone = useTimeZone();
  const between = {
    text: allOf(`host = ${source}`, `host = ${destination}`),
    label: `${source} ↔ ${destination}`,
  };
  const actions = (
    <>
      <IconButton icon={ListFilter} label="Filter to these two hosts" onClick={() => addClause(between)} />
      <IconButton icon={ScanSearch} label="Inspect its flow" onClick={() => inspectFlow(flow)} />
    </>
  );
  return (
    <Panel
      title={`${kind === 'packet' ? 'Packet' : 'Row'} ${formatCount(record)}`}
      note={
        <span title={[formatTime(time, zone, 'precise'), file].filter(Boolean).join(' in ')}>
          {formatTime(time, zone, 'clock')}
        </span>
      }
      actions={actions}
      figure
    >
      <div className={styles.story}>
        <p className="ellipsis">
          <HostLink address={source} /> → <HostLink address={destination} />
        </p>
        <p className="ellipsis" title={info} data-reveals-payload>
          <strong>{context.label}</strong> {info}
        </p>
      </div>
      {context.isNew ? (
        <Empty icon={Sparkles} title="A new context">
          The baseline has no {context.label}, so there is nothing to judge this by. It is listed as novelty.
        </Empty>
      ) : (
        <>
          <ul className="grow scroll" aria-label="Unexpectedness by dimension">
            {terms.map((term) => (
              <li key={term.dimension}>
                <button
                  type="button"
                  className={styles.term}
                  aria-current={term === current}
                  onClick={() => onChoose(term.dimension)}
                >
                  <span className="ellipsis">
                    <strong>{DIMENSION_TITLES[term.dimension]}</strong> {formatValue(term, term.value)}
                  </span>
                  <span className="number faint">
                    {term.generation} − {term.description} ={' '}
                    <b className={clsx(bitsOf(term) > 0 && styles.bits)}>{bitsOf(term)}</b>
                  </span>
                  <small>{verdictOf(term)}</small>
                </button>
              </li>
            ))}
          </ul>
          <p className={styles.total}>
            <span>
              Unexpectedness <small>{terms.map(bitsOf).join(' + ')}</small>
            </span>
            <output aria-label="Unexpectedness" className={clsx(bits > 0 && styles.bits)}>
              {formatBits(bits)}
            </output>
          </p>
        </>
      )}
    </Panel>
  );
}
