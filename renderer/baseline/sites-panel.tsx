import { Import, Share2, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { withFiles } from '../stores/actions';
import { useCase } from '../stores/case';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import styles from './baseline.module.css';
import { SummaryDialog } from './summary-dialog';

export function SitesPanel(): ReactElement {
  const query = useEngine(() => api.importedSites(), []);
  const hasFindings = useCase(({ results }) => results !== null);
  const [isSharing, setSharing] = useState(false);
  return (
    <Panel title="Other sites">
      <Loaded query={query}>
        {(sites) =>
          sites.length === 0 ? (
            <Empty icon={Share2} title="No site summaries">
              Sites can exchange the abnormal content and the suspicious sources that reached them from
              outside. What was abnormal there is then no longer normal here.
            </Empty>
          ) : (
            <ul className={styles.entries} aria-label="Imported sites">
              {sites.map(({ site, sources, sighted, matches }) => (
                <li key={site}>
                  <strong className="ellipsis">{site}</strong>
                  <span className="soft">
                    {formatCount(sighted)} of {plural(sources, 'source')} seen here; its content is in{' '}
                    {plural(matches, 'alert')}
                  </span>
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${site}`}
                    onClick={() => void attempt(api.removeSite(site))}
                  />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <footer className={styles.footer}>
        <Button
          icon={Import}
          onClick={() =>
            void withFiles({ title: 'Import site summaries', choose: 'files' }, api.importSiteSummaries)
          }
        >
          Import summaries…
        </Button>
        <Button icon={Share2} disabled={!hasFindings} onClick={() => setSharing(true)}>
          Export ours…
        </Button>
      </footer>
      {isSharing && <SummaryDialog onClose={() => setSharing(false)} />}
    </Panel>
  );
}
