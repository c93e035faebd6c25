import type { ReactElement } from 'react';
import type { RuleEffect } from '@shared/api/rules';
import { formatBytes, formatCount, formatShare, plural } from '@shared/base/units';
import { showView } from '../stores/selection';
import { SeverityBadge } from '../widgets/badge';
import { HostLink } from '../widgets/host-link';
import styles from './rules.module.css';

const MOST_FINDINGS = 20;

export function effectWords({ flows, bytes, sources, destinations }: RuleEffect): string {
  if (flows === 0) return 'Matches no flow';
  const hosts = `, from ${plural(sources.total, 'host')} to ${plural(destinations.total, 'host')}, ${formatBytes(bytes)}`;
  return `Matches ${plural(flows, 'flow')}${sources.total > 0 ? hosts : ''}`;
}

function Hosts({
  title,
  hosts: { total, rows },
}: {
  title: string;
  hosts: RuleEffect['sources'];
}): ReactElement {
  return (
    <section className={`stack ${styles.part}`} aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      <ul className="stack" style={{ gap: 3 }}>
        {rows.map(({ address, flows }) => (
          <li key={address} className="row">
            <span className="grow ellipsis">
              <HostLink address={address} />
            </span>
            <span className="number faint">{plural(flows, 'flow')}</span>
          </li>
        ))}
        {total > rows.length && <li className="faint">and {formatCount(total - rows.length)} more</li>}
      </ul>
    </section>
  );
}

export function MatchedHosts({ effect }: { effect: RuleEffect }): ReactElement | null {
  if (effect.sources.total === 0) return null;
  return (
    <div className={styles.hosts}>
      <Hosts title="From" hosts={effect.sources} />
      <Hosts title="To" hosts={effect.destinations} />
    </div>
  );
}

/** In a dialog nothing may lead away, so there the titles are no links. */
export function TouchedFindings({
  effect: { findings },
  linked,
}: {
  effect: RuleEffect;
  linked?: boolean;
}): ReactElement | null {
  if (findings.length === 0) return null;
  return (
    <section className={`stack ${styles.part}`} aria-label="In findings">
      <h3 className="eyebrow">In findings</h3>
      <ul className="stack" style={{ gap: 5 }}>
        {findings.slice(0, MOST_FINDINGS).map(({ key, title, severity, share }) => (
          <li key={key} className="row">
            <SeverityBadge severity={severity} />
            <span className="grow ellipsis" title={title}>
              {linked ? (
                <button
                  type="button"
                  className="link ellipsis"
                  style={{ display: 'block', maxWidth: '100%' }}
                  onClick={() => showView('findings', key)}
                >
                  {title}
                </button>
              ) : (
                title
              )}
            </span>
            <span className="number faint" style={{ flex: 'none' }}>
              {formatShare(share)} of its flows
            </span>
          </li>
        ))}
        {findings.length > MOST_FINDINGS && (
          <li className="faint">and {formatCount(findings.length - MOST_FINDINGS)} more</li>
        )}
      </ul>
    </section>
  );
}
