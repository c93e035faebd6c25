import type { ReactElement, ReactNode } from 'react';
import type { HostProfile } from '@shared/api/hosts';
import { describeRange, formatTime } from '@shared/base/time';
import { capitalised } from '@shared/base/units';
import type { Known } from '@shared/traffic/identity';
import { HostLink } from '../widgets/host-link';
import styles from './hosts.module.css';

const MOST_SHOWN = 3;

function lines(all: Known[], zone: string, show: (value: string) => ReactNode = String): ReactElement | null {
  const line = ({ value, how, first, last = first }: Known): ReactElement => (
    <div key={value} className={styles.known}>
      <div>{show(value)}</div>
      <div
        className="faint"
        title={first && last ? describeRange({ start: first, end: last }, zone) : undefined}
      >
        {how}
        {first !== undefined &&
          ` · ${formatTime(first, zone, 'day')} ${formatTime(first, zone, 'shortClock')}`}
      </div>
    </div>
  );
  if (all.length === 0) return null;
  return (
    <>
      {all.slice(0, MOST_SHOWN).map(line)}
      {all.length > MOST_SHOWN && (
        <details>
          <summary className="faint">{all.length - MOST_SHOWN} more</summary>
          {all.slice(MOST_SHOWN).map(line)}
        </details>
      )}
    </>
  );
}

/** Who a host is, each fact with how it is known and since when. */
export function identityFacts(
  { identity, makers, country, owner }: HostProfile,
  zone: string,
): Record<string, ReactNode> {
  return {
    Names: lines(identity.names, zone),
    Network: owner,
    Country: country,
    Accounts: lines(identity.accounts, zone),
    Hardware: lines(identity.hardware, zone, (mac) => (makers[mac] ? `${mac} · ${makers[mac]}` : mac)),
    System: lines(identity.systems.slice(0, 1), zone),
    Role: lines(identity.roles, zone, capitalised),
    'Also at': lines(identity.otherAddresses, zone, (address) => <HostLink address={address} />),
  };
}
