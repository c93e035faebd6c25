import { formatCount, plural } from '@shared/base/units';
import { oneOf } from '@shared/filter/write';
import type { Scene } from '../../../traffic/behaviours/scene';
import { addressCodes } from '../../../traffic/events/readers';
import { isThroughout, mostWithin, within } from '../../kit/acts';
import { clue, doublings, type Candidate } from '../../kit/define';
import type { Neighbourhood } from './claims';

/** A host that starts up asks for fewer neighbours. */
const USUAL_NEIGHBOURS = 12;

export function sweeps(scene: Scene, { claims, isGateway }: Neighbourhood): Candidate[] {
  const held = new Set(claims.map(({ address }) => address));
  return claims
    .filter(({ asked }) => asked.size > USUAL_NEIGHBOURS)
    .map(({ address, mac, protocol, asked, askTimes }) => {
      const times = [...asked.values()];
      const most = mostWithin(times, 60);
      const vacant = [...asked.keys()].filter((target) => !held.has(target)).length;
      const width = Math.max(
        doublings(most, USUAL_NEIGHBOURS, 4),
        doublings(vacant, 2 * USUAL_NEIGHBOURS, 4),
      );
      const isRoutine = askTimes.length >= 4 * asked.size && isThroughout(scene, askTimes, 1200);
      return {
        host: addressCodes(scene.traffic)(address),
        flows: new Uint32Array(),
        span: { start: times[0], end: times[times.length - 1] },
        clues: [
          clue(
            Math.min(18, width),
            () =>
              `It asked for ${plural(asked.size, 'address', 'addresses')}, ${formatCount(most)} of them within a minute.`,
          ),
          clue(
            2 * vacant > asked.size ? 5 : -5,
            () => `${formatCount(vacant)} of them were never seen in use.`,
          ),
          clue(
            isGateway(address) ? -10 : 0,
            () => 'It seems to be a router, which asks on behalf of others.',
          ),
          clue(
            isRoutine ? -10 : 0,
            () => 'It does so from start to end, as a device does that keeps a list of its neighbours.',
          ),
        ],
        describe: () => ({
          identity: `sweep of neighbours ${address}`,
          kind: 'address-sweep',
          title: `${address} swept ${plural(asked.size, 'address', 'addresses')} with ${protocol === 'arp' ? 'ARP' : 'neighbour discovery'}`,
          why: `${address} (${mac}) asked who holds each of them${within(times)}. Such a scan finds every host on the segment, whatever its firewall.`,
          couldAlsoBe: 'An inventory tool, or an app that looks for a printer or another device.',
          checkNext: [
            `Find the process on ${address} that scans.`,
            `See which hosts ${address} called afterwards.`,
          ],
          severity: 'medium',
          comparison: null,
          subject: address,
          filter: oneOf('src', [address]),
        }),
      };
    });
}
