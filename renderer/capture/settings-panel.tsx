import { useState, type ReactElement } from 'react';
import type { CaseStatus } from '@shared/api/cases';
import { describeRange } from '@shared/base/time';
import type { Settings } from '@shared/case/casework';
import { readBlockList } from '@shared/network/blocks';
import { api } from '../engine/connection';
import { TableMappings } from '../import/import-dialog';
import { useCase, useSummary } from '../stores/case';
import { attempt } from '../stores/toasts';
import { Button } from '../widgets/button';
import { Field } from '../widgets/fields';
import { Panel } from '../widgets/panel';
import { zonesWith } from '../widgets/time-zones';
import { CaseFiles } from './case-files';
import { RangeDialog } from './range-dialog';

const change = (settings: Partial<Settings>): unknown => attempt(api.changeSettings(settings));

function HomeNetworks({ inUse, given }: { inUse: string[]; given: boolean }): ReactElement {
  const [text, setText] = useState(inUse.join('\n'));
  const {
    blocks: home,
    unread: [wrong],
  } = readBlockList(text);
  const hint = given
    ? 'Set by you.'
    : 'Inferred from the traffic. Severities depend on what is inside, so correct them if they are wrong.';
  return (
    <div className="stack">
      <Field
        label="Home networks"
        hint={
          wrong ? (
            <span style={{ color: 'var(--high)' }}>“{wrong}” is not a network such as 10.0.0.0/8.</span>
          ) : (
            hint
          )
        }
      >
        <textarea
          className="mono"
          rows={6}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <div className="row">
        <Button
          look="primary"
          disabled={!!wrong || home.join() === inUse.join()}
          onClick={() => change({ home })}
        >
          Apply
        </Button>
        {given && <Button onClick={() => change({ home: [] })}>Infer them</Button>}
      </div>
    </div>
  );
}

export function SettingsPanel(): ReactElement {
  const { settings, homeNetworks, files } = useCase((state) => state.status) as CaseStatus;
  const { span, provides, health } = useSummary();
  const [choosingRange, setChoosingRange] = useState(false);
  const { timeZone, range } = settings;
  const shownRange = range ?? (span && { start: span.start, end: span.end + 1 });
  return (
    <Panel title="Settings">
      <div className="stack scroll padded" style={{ gap: 18 }}>
        {provides.addresses && (
          <HomeNetworks key={homeNetworks.join()} inUse={homeNetworks} given={settings.home.length > 0} />
        )}
        <Field label="Time zone" hint="For every time shown, and for times in the files that name no zone.">
          <select value={timeZone} onChange={({ target }) => change({ timeZone: target.value })}>
            {zonesWith(timeZone).map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </select>
        </Field>
        {shownRange && (
          <div className="stack" style={{ gap: 4 }}>
            <span style={{ fontWeight: 500 }}>Time range</span>
            <span className="soft">{range ? describeRange(range, timeZone) : 'Everything in the files'}</span>
            <div className="row">
              <Button onClick={() => setChoosingRange(true)}>Change…</Button>
              {range && <Button onClick={() => change({ range: undefined })}>Read everything</Button>}
            </div>
            {choosingRange && <RangeDialog initial={shownRange} onClose={() => setChoosingRange(false)} />}
          </div>
        )}
        {(health.holdsNetflow || settings.netflow) && (
          <Field
            label="NetFlow and IPFIX"
            hint="The capture holds datagrams that report flows seen elsewhere."
          >
            <select
              value={`${!!settings.netflow}`}
              onChange={({ target }) => change({ netflow: target.value === 'true' })}
            >
              <option value="false">Read the packets</option>
              <option value="true">Read the flows that they report</option>
            </select>
          </Field>
        )}
        <CaseFiles files={files} />
        <TableMappings />
      </div>
    </Panel>
  );
}
