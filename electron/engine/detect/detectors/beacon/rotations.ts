import { selectRows, splitRows, sum, topRow, type Rows } from '../../../base/columns/rows';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isOutbound } from '../../kit/channels';

/** A check-in is no larger than a handshake with its certificates, and a little more. */
const SMALL_CALL_BYTES = 20_000;
const FEWEST_CALLS = 24;

/** Equal for values within about a tenth of each other. */
export const roughly = (value: number): number => Math.round(10 * Math.log1p(value));

/**
 * A program that picks among many names or addresses has no rhythm with any of them. Its calls still have one size,
 * so this gathers, per host and service, the small calls of the commonest size to parties that nobody else uses.
 */
export function findRotations(scene: Scene): Rows[] {
  const { src, service, role, party, clients, attempts, served, srcBytes, dstBytes } = scene.census;
  const sent = (behaviour: BehaviourId): number => srcBytes[behaviour] / attempts[behaviour];
  const received = (behaviour: BehaviourId): number => dstBytes[behaviour] / attempts[behaviour];
  const small = selectRows(
    src.length,
    (behaviour) =>
      clients[behaviour] <= 1 &&
      served[behaviour] > 0 &&
      role[behaviour] === ROLE.plain &&
      isOutbound(scene, behaviour) &&
      scene.profiles.beats[behaviour] < attempts[behaviour] / 2 + 1 &&
      !scene.parties.isWellKnown[party[behaviour]] &&
      sent(behaviour) + received(behaviour) <= SMALL_CALL_BYTES,
  );
  return splitRows(small, 2, src, service).flatMap((own) => {
    if (sum(own, attempts) < FEWEST_CALLS) return [];
    const sizes = splitRows(
      own,
      1,
      (behaviour) => roughly(sent(behaviour)),
      (behaviour) => roughly(received(behaviour)),
    );
    const [typical] = sizes[topRow(Uint32Array.from(sizes.keys()), (size) => sum(sizes[size], attempts))];
    const isLike = (size: (behaviour: BehaviourId) => number, behaviour: BehaviourId): boolean =>
      Math.abs(size(behaviour) - size(typical)) <= size(typical) / 10;
    const alike = own.filter((behaviour) => isLike(sent, behaviour) && isLike(received, behaviour));
    return alike.length > 1 && sum(alike, attempts) >= FEWEST_CALLS ? [alike] : [];
  });
}
