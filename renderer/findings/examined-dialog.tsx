import type { ReactElement } from 'react';
import { formatTime } from '@shared/base/time';
import type { FindingSet, Peak } from '@shared/findings/finding';
import { describeNames } from '@shared/findings/reasons';
import { useCase, useListedFindings } from '../stores/case';
import { setFocus } from '../stores/selection';
import { Dialog } from '../widgets/dialog';
import styles from './findings.module.css';

function PeakLine({ peak, onLeave }: { peak: Peak; onLeave: () => void }): ReactElement {
  const zone = useCase(({ status }) => status?.settings.timeZone ?? 'UTC');
  const finding = useListedFindings().find(({ index }) => index === peak.finding)?.finding;
  return (
    <li>
      <b>
        {peak.size} from {formatTime(peak.span.start, zone)} {zone}.
      </b>{' '}
      {peak.cause}{' '}
      {finding ? (
        <button
          type="button"
          className="link"
          onClick={() => {
            setFocus(finding.key);
            onLeave();
          }}
        >
          {finding.title}
        </button>
      ) : (
        peak.explanation
      )}
    </li>
  );
}

/** The other half of a list of findings: what was looked at, what could not be, and why the tall bars are no alarm. */
export function ExaminedDialog({ set, onClose }: { set: FindingSet; onClose: () => void }): ReactElement {
  const { extent, limits, doubt, peaks } = set.examined;
  const home = useCase(({ status }) => status?.homeNetworks);
  const abstained = set.detectors.flatMap((status) => (status.ran ? [] : [status]));
  return (
    <Dialog title="What was examined" description={`${extent} ${doubt ?? ''}`} width={620} onClose={onClose}>
      <div className={styles.examined}>
        {!!home?.length && <p>Home is {describeNames(home)}.</p>}
        {limits.length > 0 && <h3>What could not be examined</h3>}
        <ul>
          {limits.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
        {peaks.length > 0 && <h3>Peaks on the timeline</h3>}
        <ul>
          {peaks.map((peak) => (
            <PeakLine key={peak.size + peak.span.start} peak={peak} onLeave={onClose} />
          ))}
        </ul>
        {abstained.length > 0 && <h3>Detectors that did not run</h3>}
        <ul>
          {abstained.map(({ id, title, reason }) => (
            <li key={id}>
              <b>{title}:</b> {reason}.
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
