import { totalOf } from '@shared/base/statistics';
import { TCP } from '@shared/network/protocols';
import { distinct, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { ANY_WEB, isKnown, protoOf, servicesNamed, WEB } from '../../network/ports';
import type { Scene } from '../../traffic/behaviours/scene';
import { isInbound, isInternal, webVisitors } from './channels';
import { hasUser, isNameless, joinsPcs } from './traits';

const MAILBOXES = servicesNamed('mailbox');
/** A site with this many visitors is a public one. */
const MANY_VISITORS = 20;
const FEWEST_PCS = 3;

const showsBrowsing = derived(({ census }: Scene): boolean => totalOf(census.browses) >= FEWEST_PCS);

/** Nobody works at it, in a capture that shows where people do. */
const isMachine = (scene: Scene, host: number): boolean => showsBrowsing(scene) && !hasUser(scene, host);

/** Why a plain timer is to be expected on this channel, if it is. */
export function pollingExcuse(scene: Scene, channel: Rows): string | undefined {
  const { src, service, dst, party } = scene.census;
  const [first] = channel;
  if (isInternal(scene, first)) {
    const isForPolling =
      isKnown(service[first]) && (!ANY_WEB.has(service[first]) || isMachine(scene, src[first]));
    const isPolling = isForPolling || distinct(channel, dst) > 1 || protoOf(service[first]) !== TCP;
    return isPolling && !joinsPcs(scene, first)
      ? 'Machines in one network poll each other in this way.'
      : undefined;
  }
  if (isInbound(scene, first))
    return WEB.has(service[first]) && webVisitors(scene)[dst[first]] >= MANY_VISITORS
      ? 'Monitors and feed readers call a public site in this way.'
      : undefined;
  return MAILBOXES.has(service[first]) && party[first] !== 0 && !isNameless(scene, first)
    ? 'Mail programs look for new mail in this way.'
    : undefined;
}
