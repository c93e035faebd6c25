import { FolderOpen, History, RefreshCw, Save, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { BaselineOverview } from '@shared/api/baselines';
import { formatTime } from '@shared/base/time';
import { formatDuration, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { save, withFiles } from '../stores/actions';
import { useCase, useTimeZone } from '../stores/case';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton, Tip } from '../widgets/button';
import { Found } from '../widgets/found';
import { Panel } from '../widgets/panel';
import { Empty, Loaded, Loading } from '../widgets/states';
import { View } from '../widgets/view';
import styles from './baseline.module.css';
import { NewcomerPanel } from './newcomer-panel';
import { SitesPanel } from './sites-panel';

const choose = (): void =>
  void withFiles({ title: 'Choose earlier traffic or a saved baseline', choose: 'files' }, api.setBaselines);

function NoBaseline(): ReactElement {
  return (
    <Panel title="New since the baseline">
      <Empty
        icon={History}
        title="This case is its own baseline"
        actions={
          <>
            <Button look="primary" icon={FolderOpen} onClick={choose}>
              Choose a baseline…
            </Button>
            <Button icon={Save} onClick={() => void save(api.exportBaseline('fresh'))}>
              Save this case as a baseline
            </Button>
          </>
        }
      >
        Choose earlier traffic of the same network, or a saved baseline. Every detector then learns what is
        normal from that, and the hosts, services and peers that are new appear here.
      </Empty>
    </Panel>
  );
}

function LessonsPanel({ overview: { lessons, warnings } }: { overview: BaselineOverview }): ReactElement {
  const zone = useTimeZone();
  const flows = lessons.reduce((total, lesson) => total + lesson.flows, 0);
  return (
    <Panel
      title="Learned from"
      note={plural(flows, 'flow')}
      actions={
        <>
          <IconButton icon={FolderOpen} label="Choose another baseline" onClick={choose} />
          <IconButton
            icon={X}
            label="Stop using this baseline"
            onClick={() => void attempt(api.setBaselines([]))}
          />
        </>
      }
    >
      <ul className={styles.entries}>
        {lessons.toReversed().map(({ files, flows: count, span }, at) => (
          <li key={at}>
            <strong className="ellipsis">
              {files[0]}
              {files.length > 1 && ` and ${plural(files.length - 1, 'more file')}`}
            </strong>
            <span className="soft">
              {plural(count, 'flow')}
              {span &&
                ` in ${formatDuration(span.end - span.start)} from ${formatTime(span.start, zone, 'minute')}`}
            </span>
          </li>
        ))}
        {warnings.map((warning) => (
          <li key={warning} className={styles.warning}>
            {warning}
          </li>
        ))}
      </ul>
      <footer className={styles.footer}>
        <Tip text="A saved baseline holds no raw payload, and opens at once.">
          <Button icon={Save} onClick={() => void save(api.exportBaseline('current'))}>
            Save
          </Button>
        </Tip>
        <Tip text="What this case does becomes usual. Its alarms stay listed, unless you have judged them benign.">
          <Button icon={RefreshCw} onClick={() => void save(api.exportBaseline('updated'))}>
            Update with this case and save
          </Button>
        </Tip>
      </footer>
    </Panel>
  );
}

export function BaselineView(): ReactElement {
  const isLearning = useCase(
    ({ status }) => status?.stage === 'baseline' || !!status?.pending.includes('novelty'),
  );
  const query = useEngine(async () => ({ overview: await api.baselineOverview() }), []);
  return (
    <View
      title="Baseline"
      hint="What this traffic has that earlier traffic did not. Being new supports a finding, but never makes one alone."
    >
      <Loaded query={query}>
        {({ overview }) => (
          <div className={styles.layout}>
            {overview && !isLearning && (
              <Found>{`The baseline explains ${plural(overview.explained, 'finding')}, and also holds ${plural(overview.running, 'alarm')} that ${overview.running === 1 ? 'is' : 'are'} still running.`}</Found>
            )}
            {isLearning ? (
              <Loading text="Learning what is normal" />
            ) : overview ? (
              <NewcomerPanel novelties={overview.novelties} />
            ) : (
              <NoBaseline />
            )}
            <div className={styles.side}>
              {overview && <LessonsPanel overview={overview} />}
              <SitesPanel />
            </div>
          </div>
        )}
      </Loaded>
    </View>
  );
}
