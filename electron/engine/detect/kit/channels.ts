import { formatShare, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { KeyIndex } from '../../base/columns/key-index';
import { distinct, splitRows, type Rows } from '../../base/columns/rows';
import { isVendorName } from '../../network/domains';
import { priorBits, protoOf, UNLISTED_BITS } from '../../network/ports';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { textAt } from '../../traffic/text-dictionary';
import { clue, tailBits, type Clue } from './define';
import { serviceWords } from './words';

/** What is known of networks in general weighs as much as this many hosts of the network at hand. */
const PRIOR_HOSTS = 8;
/** A name may have been looked up before the capture began. */
const MOST_NAMELESS_BITS = 3;

export const isOutbound = ({ inside, census }: Scene, row: number): boolean => !inside[census.dst[row]];
export const isInbound = ({ inside, census }: Scene, row: number): boolean =>
  inside[census.dst[row]] === 1 && !inside[census.src[row]];

export const firstFlow = ({ conversations }: Scene, row: number): number =>
  conversations.members[conversations.offsets[row]];

/** It leaves the network on a port that ordinary software has no use for. */
export function isOddService(scene: Scene, row: number): boolean {
  return isOutbound(scene, row) && priorBits(scene.census.service[row], true) >= UNLISTED_BITS;
}

/** Games, calls and NAT keep-alives use any UDP port, so only over TCP does an odd port look like an infection. */
export function isOddConnection(scene: Scene, row: number): boolean {
  const { service, role } = scene.census;
  return isOddService(scene, row) && protoOf(service[row]) === TCP && role[row] !== ROLE.peer;
}

/** A number for the /24 or /48 that an address lies in. */
export function blockOf({ traffic }: Scene, code: number): number {
  const { words } = traffic.addresses;
  const at = 4 * code;
  return words[at] === 0 ? words[at + 3] >>> 8 : words[at] ^ Math.imul(words[at + 1] >>> 16, 0x9e3779b1);
}

/**
 * Joins conversations that are one behaviour: several hosts with one server, and one host with several servers that
 * share a name, an address block, an odd port or a `trait` other than 0.
 */
export function linkChannels(scene: Scene, rows: Rows, trait?: (row: number) => number): Rows[] {
  const { src, dst, service } = scene.census;
  const links = new KeyIndex();
  const firstWith: number[] = [];
  const parent = Uint32Array.from(rows.keys());
  const root = (at: number): number => {
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  };
  const link = (at: number, kind: number, a: number, b: number): void => {
    const other = (firstWith[links.add(kind, a, b, service[rows[at]])] ??= at);
    parent[root(at)] = root(other);
  };
  rows.forEach((row, at) => {
    const name = scene.traffic.flows.name[firstFlow(scene, row)];
    // The clients of a public server have nothing to do with each other.
    if (!isInbound(scene, row)) link(at, 0, dst[row], 0);
    link(at, 1, src[row], isOddService(scene, row) ? 0 : blockOf(scene, dst[row]));
    if (name !== 0) link(at, 2, src[row], name);
    if (trait?.(row)) link(at, 3, src[row], trait(row));
  });
  return splitRows(Uint32Array.from(rows.keys()), 1, root).map((set) => set.map((at) => rows[at]));
}

/** The share of the other hosts that use the service, which starts from what is usual on any network. */
export function serviceClue(scene: Scene, rows: Rows): Clue {
  const { src, service, served, users, activeHosts } = scene.census;
  const [row] = rows;
  const prior = priorBits(service[row], isOutbound(scene, row));
  const own = distinct(
    rows.filter((member) => served[member] > 0 && scene.inside[src[member]]),
    src,
  );
  const others = Math.max(0, users[service[row]] - own);
  const hosts = Math.max(others, activeHosts - Math.max(1, own));
  const share = (others + PRIOR_HOSTS * 2 ** -prior) / (hosts + PRIOR_HOSTS);
  return clue(prior === 0 ? 0 : -Math.log2(share), () => {
    const port = serviceWords(service[row]);
    if (hosts === 0) return `Ordinary software has little use for ${port}.`;
    return others === 0
      ? `No other host here uses ${port}.`
      : `Only ${plural(others, 'other host')} of ${plural(hosts, 'host')} here ${others === 1 ? 'uses' : 'use'} ${port}.`;
  });
}

/** What the port and the far end say for or against a channel, whatever passes through it. */
export function settingClues(scene: Scene, rows: Rows): Clue[] {
  const { dst, clients, named, namedShare } = scene.census;
  const { flows, texts } = scene.traffic;
  const [row] = rows;
  const inSwarm = scene.census.role[row] === ROLE.peer;
  const clues = [
    serviceClue(scene, rows),
    clue(
      inSwarm ? -UNLISTED_BITS : 0,
      () => 'The host shares files with peers, which come and go on any port.',
    ),
  ];
  if (isInbound(scene, row)) return clues;

  const popularity = clients[dst[row]];
  const nameCode = flows.name[firstFlow(scene, row)];
  const name = nameCode === 0 ? '' : textAt(texts, nameCode);
  clues.push(
    clue(-tailBits(popularity, 1, 1.5), () => `${plural(popularity, 'host')} here use the same server.`),
  );
  if (!isOutbound(scene, row)) {
    clues.push(
      clue(-UNLISTED_BITS, () => 'Both ends are inside, where polling and bulk transfers are routine.'),
    );
  } else if (isVendorName(name)) {
    clues.push(clue(-UNLISTED_BITS, () => `It names ${name}, which belongs to a large software vendor.`));
  } else if (!named[dst[row]] && namedShare > 0.5) {
    const bits = Math.min(MOST_NAMELESS_BITS, -Math.log2(1 - namedShare));
    clues.push(
      clue(
        bits,
        () =>
          `No name was looked up for this address, though one was for ${formatShare(namedShare)} of the outside servers.`,
      ),
    );
  }
  return clues;
}
