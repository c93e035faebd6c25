import { KeyIndex } from '../../base/columns/key-index';
import { derived } from '../../base/derived';
import { portOf, WEB } from '../../network/ports';
import { SIDE } from '../sides';
import { ROLE } from './roles';
import type { Scene } from './scene';
import { DIRECTION } from './totals';

/** Inside hosts that act alike, judged on the whole case. */
export interface PeerGroups {
  /** Per address code, a place in `names`; 0 for an address that is not inside. */
  of: Uint32Array;
  /** In the plural, to follow a count: "PCs that browse". */
  names: string[];
}

const KINDS = {
  none: 'hosts',
  browsing: 'PCs that browse',
  device: 'devices',
  outgoing: 'hosts that call outside',
  staying: 'hosts that stay inside',
  answering: 'hosts that only answer',
  silent: 'silent addresses',
};

/** A few pages in a browser bring this many parties. */
const BROWSED_PARTIES = 25;
export const FEWEST_CLIENTS = 3;

/** What a host does, in behaviours. */
export interface Conduct {
  calls: number;
  callsOutside: number;
  browsed: number;
  answers: number;
  /** Where it serves most clients, if those are more than a few. */
  mainService?: number;
  isAppliance?: boolean;
}

export function groupOf({
  calls,
  callsOutside,
  browsed,
  answers,
  mainService,
  isAppliance,
}: Conduct): string {
  if (browsed >= BROWSED_PARTIES) return KINDS.browsing;
  if (mainService !== undefined) return `servers on port ${portOf(mainService)}`;
  if (isAppliance) return KINDS.device;
  if (calls > 0) return callsOutside > 0 ? KINDS.outgoing : KINDS.staying;
  return answers > 0 ? KINDS.answering : KINDS.silent;
}

/** Per inside host, the service with a port on which it served most clients, if those are more than a few. */
function mainServices({ census: { src, dst, service, served }, sides }: Scene): Map<number, number> {
  const [offers, seen] = [new KeyIndex(), new KeyIndex()];
  const [clients, most, main] = [[] as number[], new Uint32Array(sides.length), new Map<number, number>()];
  for (let behaviour = 0; behaviour < src.length; behaviour++) {
    const server = dst[behaviour];
    if (sides[server] !== SIDE.inside || served[behaviour] === 0 || portOf(service[behaviour]) < 0) continue;
    const offer = offers.add(server, service[behaviour]);
    clients[offer] = (clients[offer] ?? 0) + Number(seen.size === seen.add(offer, src[behaviour]));
    if (clients[offer] < FEWEST_CLIENTS || clients[offer] <= most[server]) continue;
    most[server] = clients[offer];
    main.set(server, service[behaviour]);
  }
  return main;
}

export const peerGroupsOf = derived((scene: Scene): PeerGroups => {
  const { sides, census } = scene;
  const { src, dst, service, served, direction, role, isAppliance } = census;
  const [calls, callsOutside, browsed, answers] = [0, 1, 2, 3].map(() => new Uint32Array(sides.length));
  for (let behaviour = 0; behaviour < src.length; behaviour++) {
    answers[dst[behaviour]] += served[behaviour];
    const isReply = role[behaviour] === ROLE.reply;
    (isReply ? answers : calls)[src[behaviour]]++;
    if (isReply || direction[behaviour] !== DIRECTION.outbound || role[behaviour] === ROLE.relay) continue;
    callsOutside[src[behaviour]]++;
    if (WEB.has(service[behaviour]) && served[behaviour] > 0) browsed[src[behaviour]]++;
  }
  const offered = mainServices(scene);

  const places = new Map([[KINDS.none, 0]]);
  const of = new Uint32Array(sides.length);
  for (let host = 1; host < sides.length; host++) {
    if (sides[host] !== SIDE.inside) continue;
    const name = groupOf({
      calls: calls[host],
      callsOutside: callsOutside[host],
      browsed: browsed[host],
      answers: answers[host],
      mainService: offered.get(host),
      isAppliance: isAppliance[host] === 1,
    });
    of[host] = places.get(name) ?? places.size;
    places.set(name, of[host]);
  }
  return { of, names: [...places.keys()] };
});
