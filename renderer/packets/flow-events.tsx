import { Copy, FileDown } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { FlowDetail } from '@shared/api/packets';
import type { EventRow } from '@shared/api/protocols';
import { formatTime } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import { EVENT_KINDS } from '@shared/traffic/event-kinds';
import { api } from '../engine/connection';
import { save } from '../stores/actions';
import { useTimeZone } from '../stores/case';
import { addClause } from '../stores/selection';
import { copyText } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, Tip } from '../widgets/button';
import { Facts } from '../widgets/panel';
import { Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import { lineOf, textsOf, titleOfField } from './event-text';
import { flowTarget } from './flow-target';
import styles from './packets.module.css';

const EVENTS_LISTED = 2000;

function EventFacts({ event }: { event: EventRow }): ReactElement {
  const zone = useTimeZone();
  const facts = [...textsOf(event, zone)].map(([name, text]) => [
    titleOfField(name),
    <span key={name} className={styles.value} data-reveals-payload>
      {text}
      <button
        type="button"
        aria-label={`Copy the ${titleOfField(name)}`}
        onClick={() => void copyText(text, 'the value')}
      >
        <Copy size={12} aria-hidden />
      </button>
    </span>,
  ]);
  const time = `${formatTime(Number(event.values.time), zone, 'precise')} ${zone}`;
  return (
    <Facts
      items={{
        [EVENT_KINDS[event.kind].title]: `${time} · record ${formatCount(event.record)}`,
        ...Object.fromEntries(facts),
      }}
    />
  );
}

function SaveFile({ event }: { event: EventRow }): ReactElement {
  return (
    <Tip text="It may be harmful, so it is saved under a name that cannot be run">
      <Button
        icon={FileDown}
        className={styles.saveFile}
        onClick={() => void save(api.exportCarriedFile(event.event))}
      >
        Save file
      </Button>
    </Tip>
  );
}

/** What happened inside a flow, in order, and all the facts of one event. `opened` is the one to begin with. */
export function FlowEvents({ detail, opened }: { detail: FlowDetail; opened?: EventRow }): ReactElement {
  const zone = useTimeZone();
  const query = useEngine(() => api.flowEvents(detail.flow, EVENTS_LISTED), [detail.flow]);
  const [picked, setPicked] = useState<{ event: EventRow; since?: EventRow }>();
  const columns = useMemo(
    (): TableColumn<EventRow>[] => [
      {
        title: 'Time',
        width: 104,
        value: ({ values }) => values.time,
        cell: ({ values }) => formatTime(Number(values.time), zone, 'fineClock'),
      },
      { title: 'Table', width: 84, value: ({ kind }) => EVENT_KINDS[kind].title },
      {
        title: 'What',
        value: (event) => lineOf(event, zone),
        cell: (event) => <span data-reveals-payload>{lineOf(event, zone)}</span>,
      },
    ],
    [zone],
  );
  return (
    <Loaded query={query}>
      {({ total, rows }) => {
        const shown = (picked && picked.since === opened ? picked.event : opened) ?? rows.at(0);
        return (
          <div className={styles.facts}>
            <div className={styles.list}>
              <Table
                label="Events of the flow"
                rowHeight={26}
                {...{ columns, rows }}
                isSelected={({ kind, event }) => kind === shown?.kind && event === shown.event}
                onSelect={(event) => setPicked({ event, since: opened })}
              />
              {total > rows.length && (
                <div className={styles.footer}>
                  <span className="grow">
                    The first {formatCount(rows.length)} of {formatCount(total)}
                  </span>
                  <Button
                    look="quiet"
                    onClick={() =>
                      addClause(
                        { text: flowTarget(detail).filter, label: flowTarget(detail).title },
                        'protocols',
                      )
                    }
                  >
                    Show all in Protocols
                  </Button>
                </div>
              )}
            </div>
            <section className="scroll padded" aria-label="Facts of the event">
              {shown?.kind === 'file' && detail.evidence === 'bytes' && <SaveFile event={shown} />}
              {shown && <EventFacts event={shown} />}
            </section>
          </div>
        );
      }}
    </Loaded>
  );
}
