import { CalendarDays, FolderOpen, Settings2, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { CalendarDay, NetworkOverview } from '@shared/api/networks';
import { formatDay } from '@shared/base/time';
import { formatBytes, plural } from '@shared/base/units';
import type { Day } from '@shared/case/network';
import { api } from '../engine/connection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Facts, Panel } from '../widgets/panel';
import { Empty, Failure, Loaded, Loading } from '../widgets/states';
import { Calendar, severityWords } from './calendar';
import { ConfirmLoss } from './confirm';
import { DayFindings, type DayProps } from './day-findings';
import { Changes, Sightings } from './day-tables';
import styles from './networks.module.css';
import { SettingsDialog } from './settings-dialog';
import { SliceDialog } from './warehouse/slice-dialog';

const TABS = { findings: 'Findings', changes: 'Changes', things: 'Hosts and parties' };

interface Props {
  network: string;
  /** The day that is open as a case, and how to show flows in that. */
  open?: { day: Day; showFlows: DayProps['showFlows'] };
}

function DayPage({
  network,
  open,
  overview,
  kept,
  onChoose,
}: Props & { overview: NetworkOverview; kept: CalendarDay; onChoose: (day: Day) => void }): ReactElement {
  const { day } = kept;
  const [tab, setTab] = useState<keyof typeof TABS>('findings');
  const [dialog, setDialog] = useState<'settings' | 'removal' | 'slice'>();
  const warehouse = kept.isFetched ? overview.warehouse : undefined;
  // A case from a warehouse may be any slice of its day.
  const isOpen = open?.day === day && !warehouse;
  const { data, error } = useEngine(() => api.networkDay(network, day), [network, day]);
  const judgement = data?.day === day ? data : undefined;
  const severities = judgement?.findings.map(({ severity }) => severity) ?? kept.severities;
  const props = judgement && {
    network,
    judgement,
    showFlows: open?.day === day ? open.showFlows : undefined,
  };

  const frame = (content: ReactElement): ReactElement => (
    <Panel
      title="This day"
      className="grow"
      note={<Segmented label="Part of the day" value={tab} options={TABS} onChange={setTab} />}
      actions={
        judgement && (
          <span className="faint" style={{ paddingRight: 6 }}>
            against {plural(judgement.days.length - 1, 'earlier day')}
            {judgement.suppressed > 0 && `; ${plural(judgement.suppressed, 'finding')} suppressed`}
          </span>
        )
      }
    >
      {content}
      {!!judgement?.caveats.length && <p className={styles.caveats}>{judgement.caveats.join(' ')}</p>}
    </Panel>
  );

  return (
    <div className="stack grow">
      <div className={styles.split} style={{ flex: 'none' }}>
        <Calendar
          days={overview.calendar.map((other) => (other === kept ? { ...kept, severities } : other))}
          chosen={day}
          onChoose={onChoose}
        />
        <Panel
          title={formatDay(day)}
          note={overview.settings.timeZone}
          className={styles.day}
          actions={
            <IconButton
              icon={Settings2}
              label="Settings of the network"
              onClick={() => setDialog('settings')}
            />
          }
        >
          <div className="grow padded">
            <Facts
              items={{
                Findings: severityWords(severities),
                Traffic: `${plural(kept.flows, 'flow')}, ${formatBytes(kept.bytes)}`,
              }}
            />
          </div>
          <div className={`row ${styles.footer}`}>
            <Button
              look="primary"
              icon={FolderOpen}
              disabled={isOpen}
              onClick={() =>
                warehouse ? setDialog('slice') : void attempt(api.openNetworkDay(network, day), 'Opening')
              }
            >
              {isOpen ? 'This is the open case' : `Open as a case${warehouse ? '…' : ''}`}
            </Button>
            <span className="grow" />
            <IconButton icon={Trash2} label="Remove this day" onClick={() => setDialog('removal')} />
          </div>
        </Panel>
      </div>
      <div className={styles.split}>
        {!props ? (
          frame(error ? <Failure message={error} /> : <Loading text="Comparing with earlier days" />)
        ) : tab === 'findings' ? (
          <DayFindings {...props} frame={frame} />
        ) : (
          frame(
            tab === 'changes' ? (
              <Changes {...props} />
            ) : (
              <Sightings {...props} hostNames={overview.settings.hostNames} />
            ),
          )
        )}
      </div>
      {dialog === 'settings' && (
        <SettingsDialog network={network} settings={overview.settings} onClose={() => setDialog(undefined)} />
      )}
      {dialog === 'slice' && warehouse && (
        <SliceDialog
          {...{ network, warehouse, day }}
          suspects={judgement?.findings.map(({ subject }) => subject) ?? []}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === 'removal' && (
        <ConfirmLoss
          title={`Remove ${formatDay(day)} from the history?`}
          description="Its summary goes, and it no longer votes on what is usual. Your files and cases stay."
          verb="Remove"
          act={() => api.removeNetworkDay(network, day)}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}

export function NetworkPage({ network, open }: Props): ReactElement {
  const query = useEngine(() => api.networkOverview(network), [network]);
  const [chosen, setChosen] = useState<Day>();
  return (
    <Loaded query={query}>
      {(overview) => {
        const kept = [chosen, open?.day, overview.newest]
          .flatMap((wanted) => overview.calendar.find(({ day }) => day === wanted) ?? [])
          .at(0);
        return kept ? (
          <DayPage {...{ network, open, overview, kept }} onChoose={setChosen} />
        ) : (
          <Empty icon={CalendarDays} title="No day yet">
            Add a case in its Network view, or run oddflow track each day.
          </Empty>
        );
      }}
    </Loaded>
  );
}
