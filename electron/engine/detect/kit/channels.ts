import { TCP } from '@shared/network/protocols';
import { KeyIndex } from '../../base/columns/key-index';
import { splitRows, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { kindOfPort, protoOf, WEB, type PortKind } from '../../network/ports';
import { WAY } from '../../traffic/behaviours/parties';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { DIRECTION } from '../../traffic/behaviours/totals';
import type { BehaviourId, FlowId } from '../../traffic/ids';

export const isOutbound = ({ census }: Scene, behaviour: BehaviourId): boolean =>
  census.direction[behaviour] === DIRECTION.outbound;
export const isInbound = ({ census }: Scene, behaviour: BehaviourId): boolean =>
  census.direction[behaviour] === DIRECTION.inbound;

export const isInternal = ({ census }: Scene, behaviour: BehaviourId): boolean =>
  census.direction[behaviour] === DIRECTION.internal;

/** Per address code, the outside hosts that it serves on the web. */
export const webVisitors = derived((scene: Scene): Uint32Array => {
  const { dst, service, served } = scene.census;
  const counts = new Uint32Array(scene.inside.length);
  for (let behaviour = 0; behaviour < dst.length; behaviour++)
    if (served[behaviour] > 0 && WEB.has(service[behaviour]) && isInbound(scene, behaviour))
      counts[dst[behaviour]]++;
  return counts;
});

export const firstFlow = ({ behaviours }: Scene, behaviour: BehaviourId): FlowId =>
  behaviours.members[behaviours.offsets[behaviour]];
export const lastFlow = ({ behaviours }: Scene, behaviour: BehaviourId): FlowId =>
  behaviours.members[behaviours.offsets[behaviour + 1] - 1];

/** Behind a proxy, the port is the proxy's and says nothing. */
export function portKindOf(scene: Scene, behaviour: BehaviourId): PortKind {
  const isDirect = scene.parties.way[firstFlow(scene, behaviour)] !== WAY.proxy;
  return isDirect && isOutbound(scene, behaviour) ? kindOfPort(scene.census.service[behaviour]) : 'usual';
}

/** It leaves the network on a port that ordinary software has no use for. */
export function isOddService(scene: Scene, behaviour: BehaviourId): boolean {
  const kind = portKindOf(scene, behaviour);
  return kind === 'unlisted' || kind === 'inside only';
}

/** Games, calls and NAT keep-alives use any UDP port, so only over TCP does an odd port look like an infection. */
export function isOddConnection(scene: Scene, behaviour: BehaviourId): boolean {
  const { service, role } = scene.census;
  return (
    isOddService(scene, behaviour) && protoOf(service[behaviour]) === TCP && role[behaviour] !== ROLE.peer
  );
}

/** A number for the /24 or /48 that an address lies in. */
export function blockOf({ traffic }: Scene, code: number): number {
  const { words } = traffic.addresses;
  const at = 4 * code;
  return words[at] === 0 ? words[at + 3] >>> 8 : words[at] ^ Math.imul(words[at + 1] >>> 16, 0x9e3779b1);
}

/**
 * Joins behaviours that are one channel: several hosts with one party, or with one domain and `trait`, and one host
 * with several parties that share a domain, an address block, an odd port or a `trait` other than 0.
 */
export function linkChannels(scene: Scene, chosen: Rows, trait?: (behaviour: BehaviourId) => number): Rows[] {
  const { src, dst, party, service, role } = scene.census;
  const { domain, isWellKnown } = scene.parties;
  const links = new KeyIndex();
  const firstWith: number[] = [];
  const parent = Uint32Array.from(chosen.keys());
  const root = (at: number): number => {
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  };
  chosen.forEach((behaviour, at) => {
    // What has earned a discount must not lend it to what has not.
    const standing = 2 * role[behaviour] + isWellKnown[party[behaviour]];
    const link = (kind: number, a: number, b: number, on = service[behaviour]): void => {
      const other = (firstWith[links.add(16 * kind + standing, a, b, on)] ??= at);
      parent[root(at)] = root(other);
    };
    if (party[behaviour] !== 0) {
      link(0, domain[party[behaviour]], trait?.(behaviour) ?? 0);
      link(5, party[behaviour], 0);
      link(6, src[behaviour], domain[party[behaviour]]);
    }
    // The clients of a public server have nothing to do with each other.
    else if (!isInbound(scene, behaviour)) link(1, dst[behaviour], 0);
    if (isOddService(scene, behaviour)) link(2, src[behaviour], 0);
    else if (party[behaviour] === 0) link(3, src[behaviour], blockOf(scene, dst[behaviour]));
    // Odd ports are all alike to a program that has a trait of its own.
    if (trait?.(behaviour) && scene.census.clients[behaviour] <= 1)
      link(4, src[behaviour], trait(behaviour), isOddService(scene, behaviour) ? 0 : service[behaviour]);
  });
  return splitRows(Uint32Array.from(chosen.keys()), 1, root).map((set) => set.map((at) => chosen[at]));
}
