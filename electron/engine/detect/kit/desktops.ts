import { selectRows, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { servicesNamed } from '../../network/ports';
import { hasPcName, tellsOwnAddress } from '../../network/web-software';
import { WAY } from '../../traffic/behaviours/parties';
import type { Scene } from '../../traffic/behaviours/scene';
import { identitiesOf } from '../../traffic/identities/identities';
import { hasRole } from '../../traffic/identities/roles';
import { firstFlow } from './channels';
import { partyOf } from './words';

const WINDOWS_CHATTER = servicesNamed('llmnr', 'update sharing');
/** Shorter names turn up in any text. */
const SHORTEST_NAME = 5;

const chattering = derived(
  ({ census: { src, service } }: Scene): Set<number> =>
    new Set(
      selectRows(src.length, (behaviour) => WINDOWS_CHATTER.has(service[behaviour])).map(
        (behaviour) => src[behaviour],
      ),
    ),
);

/** It sends on behalf of others. */
export const isGoBetween = ({ traffic }: Scene, host: number): boolean =>
  (['proxy', 'mail server', 'gateway'] as const).some((role) => hasRole(traffic, host, role));

export function runsWindows(scene: Scene, host: number): boolean {
  const identities = identitiesOf(scene.traffic);
  return (
    chattering(scene).has(host) ||
    identities.known(host, 'systems').some(({ value }) => value.startsWith('Windows')) ||
    hasPcName(identities.nameOf(host).toUpperCase())
  );
}

/** An inside host at which a person works, as far as its traffic shows. */
export const isDesktop = (scene: Scene, host: number): boolean =>
  scene.inside[host] === 1 &&
  !isGoBetween(scene, host) &&
  !hasRole(scene.traffic, host, 'controller') &&
  (hasRole(scene.traffic, host, 'workstation') || runsWindows(scene, host));

/** Stolen data is labelled with where it came from. Gives which of a host's own names a text holds. */
export function ownNameIn({ traffic }: Scene, host: number, text: string): 'machine' | 'account' | undefined {
  const lower = text.toLowerCase();
  const holds = (aspect: 'names' | 'accounts'): boolean =>
    identitiesOf(traffic)
      .known(host, aspect)
      .map(({ value }) => (aspect === 'names' ? value.split('.')[0] : value).toLowerCase())
      .some((name) => name.length >= SHORTEST_NAME && lower.includes(name));
  return holds('names') || hasPcName(text) ? 'machine' : holds('accounts') ? 'account' : undefined;
}

/** The behaviours in which a program on a desktop, not a web page, asks for its public address. */
export const ownAddressLookUps = derived((scene: Scene): Rows => {
  const { traffic, census, parties, behaviours } = scene;
  const { http } = traffic.events;
  const tells = new Map<number, boolean>();
  const asks = selectRows(census.src.length, (behaviour) => {
    const party = census.party[behaviour];
    if (party === 0 || parties.way[firstFlow(scene, behaviour)] === WAY.resolver) return false;
    if (!tells.has(party)) tells.set(party, tellsOwnAddress(partyOf(scene, behaviour)));
    return tells.get(party) && census.clients[behaviour] <= 2 && isDesktop(scene, census.src[behaviour]);
  });
  if (asks.length === 0) return asks;
  const byPages = new Set(
    selectRows(http.count, (row) => http.referrer[row]).map((row) => behaviours.of[http.flow[row]]),
  );
  return asks.filter((behaviour) => !byPages.has(behaviour));
});
