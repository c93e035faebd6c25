import type { ReactElement } from 'react';
import { showView, useSelection } from '../stores/selection';
import { Segmented } from '../widgets/fields';
import { View } from '../widgets/view';
import { HostList } from './host-list';
import { HostLookup } from './host-lookup';
import { HostPage } from './host-page';

/** A focus that is no address, so that back and forward also return to the list that was pasted. */
const LOOKUP = 'lookup';

export function HostsView(): ReactElement {
  const focus = useSelection((state) => state.focus);
  if (focus && focus !== LOOKUP) {
    const [address, time] = focus.split('@');
    return <HostPage key={focus} address={address} mark={time ? Number(time) : null} />;
  }
  const mode = (
    <Segmented
      label="Mode"
      value={focus ? LOOKUP : 'list'}
      options={{ list: 'Browse', [LOOKUP]: 'Look for a list' }}
      onChange={(next) => showView('hosts', next === LOOKUP ? LOOKUP : null)}
    />
  );
  const hint = focus
    ? 'Check addresses, domains and hashes from a report or a feed against this traffic.'
    : 'Everyone in the filtered traffic. Open a host for its peers, services and findings.';
  return (
    <View title="Hosts" hint={hint} needs="addresses" actions={mode}>
      {focus ? <HostLookup /> : <HostList />}
    </View>
  );
}
