import { CalendarDays, CalendarPlus, Unlink } from 'lucide-react';
import { useId, useState, type ReactElement } from 'react';
import { plural } from '@shared/base/units';
import { NAME_RULE, NETWORK_NAME } from '@shared/case/network';
import { api } from '../engine/connection';
import { refreshQueries, useCase } from '../stores/case';
import { go } from '../stores/selection';
import { attempt, notify } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { NetworkPage } from './network-page';
import { HINT } from './network-screen';

const showFlows = (filter: string): void =>
  go({ view: 'flows', focus: null, clauses: filter ? [{ text: filter }] : [] });

async function join(name: string | null): Promise<void> {
  await attempt(api.joinNetwork(name));
  refreshQueries();
}

async function addCase(): Promise<void> {
  const days = await attempt(api.addCaseToNetwork(), 'Adding to the history');
  if (days) notify(`The history has this case’s ${plural(days.length, 'day')}.`);
  refreshQueries();
}

function Join({ isReady }: { isReady: boolean }): ReactElement {
  const { data: networks = [] } = useEngine(() => api.networks(), []);
  const [typed, setTyped] = useState<string>();
  const list = useId();
  const name = (typed ?? networks[0]?.name ?? '').trim();
  const isSound = NETWORK_NAME.test(name);
  return (
    <Empty
      icon={CalendarDays}
      title="This case belongs to no network"
      actions={
        <form className="row" onSubmit={(event) => (event.preventDefault(), void join(name))}>
          <input
            aria-label="Name of the network"
            placeholder="Name of the network"
            list={list}
            value={typed ?? name}
            onChange={({ target }) => setTyped(target.value)}
          />
          <datalist id={list}>
            {networks.map((network) => (
              <option key={network.name} value={network.name} />
            ))}
          </datalist>
          <Button type="submit" look="primary" disabled={!isSound || !isReady}>
            {networks.some((network) => network.name === name) ? 'Join it' : 'Create it'}
          </Button>
        </form>
      }
    >
      {name && !isSound
        ? NAME_RULE
        : 'A network keeps a summary of each day, and tells what is new, gone, grown or still running. Its cases share home networks, zone, host names, suppressions and verdicts.'}
    </Empty>
  );
}

export function NetworkView(): ReactElement {
  const isReady = useCase(({ status }) => status?.stage === 'ready');
  const named = useCase(({ status }) => status?.settings.network);
  const query = useEngine(async () => ({ named, place: await api.caseHistory() }), [named]);
  const place = query.data?.place;
  return (
    <View
      title={place ? `Network ${place.network}` : 'Network'}
      hint={HINT}
      needs="addresses"
      actions={
        place && (
          <>
            <Button
              look={place.day ? 'plain' : 'primary'}
              icon={CalendarPlus}
              disabled={!isReady}
              onClick={() => void addCase()}
            >
              Add this case to the history
            </Button>
            <IconButton
              icon={Unlink}
              label="Take this case out of the network"
              onClick={() => void join(null)}
            />
          </>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          place ? (
            <NetworkPage
              network={place.network}
              open={place.day ? { day: place.day, showFlows } : undefined}
            />
          ) : (
            <Join isReady={isReady} />
          )
        }
      </Loaded>
    </View>
  );
}
