import { useState, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import { SENSOR_NAMES, type MessageId, type SensorId, type ServiceReport } from '@shared/methods/payloads';
import { api } from '../engine/connection';
import { useDetector } from '../stores/case';
import { useFilter, useSelection } from '../stores/selection';
import { useEngine } from '../stores/use-engine';
import { Segmented, Select } from '../widgets/fields';
import { FoundBy } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { AfterDetector, Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { AlertRateChart } from './alert-rate-chart';
import { MessageDetail } from './message-detail';
import { LISTS, MessageList, type ListName } from './message-list';
import { NewContentChart } from './new-content-chart';
import styles from './payloads.module.css';
import { SensorSettings } from './sensor-settings';
import { VoteChart } from './vote-chart';

const HINTS: Record<ServiceReport['learnedFrom'], string> = {
  capture: 'Slices of this capture vote out what the others lack; the rest is normal.',
  baseline: 'Slices of the baseline voted out what the others lack; the rest is normal.',
  followed: 'Slices of the baseline and of this capture vote on what is normal.',
};

function ServiceView({
  service,
  sensor,
  linked,
}: {
  service: ServiceReport;
  sensor?: SensorId;
  linked?: MessageId;
}): ReactElement {
  const filter = useFilter();
  const [list, setList] = useState<ListName>('alerts');
  const [chosen, setChosen] = useState<MessageId>();
  const query = useEngine(() => api.payloadMessages(service.key, filter), [service.key, filter]);
  const { training } = service;
  const votes = training.votes.find((report) => report.sensor === sensor) ?? training.votes[0];
  const wanted = chosen ?? linked;
  return (
    <>
      {service.ignoredSites.length > 0 && (
        <p className={styles.notice}>
          Ignored here, because it matches this service’s ordinary traffic: the abnormal content of{' '}
          {service.ignoredSites.join(', ')}.
        </p>
      )}
      <div className={styles.charts}>
        <NewContentChart training={training} votes={votes} />
        <VoteChart service={service} votes={votes} />
        <AlertRateChart service={service} />
      </div>
      <Loaded query={query}>
        {(messages) => {
          const shown = messages.filter(LISTS[list].holds);
          const selected =
            shown.find(({ flow, part }) => flow === wanted?.flow && part === wanted.part) ?? shown.at(0);
          return (
            <div className={styles.messages}>
              <MessageList
                {...{ service, messages, list, selected }}
                isFiltered={filter !== ''}
                onList={setList}
                onSelect={setChosen}
              />
              {selected ? (
                <MessageDetail service={service} message={selected} />
              ) : (
                <Panel title="Message">
                  <Empty title="No message selected">
                    Its bytes appear here, with the surprising parts marked.
                  </Empty>
                </Panel>
              )}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}

export function PayloadsView(): ReactElement {
  const ran = useDetector('payload')?.ran;
  const focus = useSelection((state) => state.focus);
  const [key, setKey] = useState<string>();
  const [sensor, setSensor] = useState<SensorId>();
  const query = useEngine(
    () => (ran ? Promise.all([api.payloadOverview(), focus ? api.payloadAlertOf(focus) : null]) : null),
    [ran, focus],
  );
  const [overview, linked] = query.data ?? [];
  const services = overview?.services ?? [];
  const service = services.find((report) => report.key === (key ?? linked?.service)) ?? services.at(0);
  // Clearing an alert may reorder the services, and must not take the analyst to another.
  if (service && key === undefined) setKey(service.key);
  const sensors = service?.training.votes.map((report) => report.sensor) ?? [];

  return (
    <View
      title="Payloads"
      hint={HINTS[service?.learnedFrom ?? 'capture']}
      needs="payload"
      actions={
        <>
          {sensors.length > 1 && (
            <Segmented
              label="Sensor"
              value={sensor ?? sensors[0]}
              options={Object.fromEntries(sensors.map((id) => [id, SENSOR_NAMES[id]]))}
              onChange={setSensor}
            />
          )}
          {service && (
            <Select
              label="Service"
              value={service.key}
              options={Object.fromEntries(
                services.map((each) => [each.key, `${each.name} · ${plural(each.alerts, 'alert')}`]),
              )}
              onChange={setKey}
            />
          )}
          <SensorSettings unjudged={overview?.unjudged ?? []} />
        </>
      }
    >
      <AfterDetector id="payload">
        <FoundBy detector="payload" evidence="Unusual content" />
        <Loaded query={query}>
          {() =>
            service && <ServiceView key={service.key} service={service} sensor={sensor} linked={linked?.id} />
          }
        </Loaded>
      </AfterDetector>
    </View>
  );
}
