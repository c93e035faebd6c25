import { formatShare, plural } from '@shared/base/units';
import type { Severity } from '@shared/findings/finding';
import { FAINT_BITS } from '@shared/findings/ranking';
import { UDP } from '@shared/network/protocols';
import { distinct, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { protoOf, type PortKind } from '../../network/ports';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { BehaviourId } from '../../traffic/ids';
import { isInbound, isOddConnection, isOddService, isOutbound, portKindOf } from './channels';
import { clue, type Clue } from './define';
import { type MeasureName } from './measures';
import {
  callsLoneSite,
  isAppliance,
  isNameless,
  isSelfSigned,
  isVendorLink,
  joinsPcs,
  lastsLong,
  persists,
} from './traits';
import { settingOf, tailBits, USUAL, type Trait } from './usual';
import { partyOf, serviceWords } from './words';

/** What is known of networks in general weighs as much as this many hosts of the network at hand. */
const PRIOR_HOSTS = 8;
/** An innocent explanation that the traffic bears out is worth this much. */
export const DISCOUNT_BITS = 6;

const ATTACHMENT_BYTES = 1e7;
const MOST_HOSTS = 2 / 3;
const FEW_SERVICES = 100;

export const PORT_TRAITS: Partial<Record<PortKind, Trait>> = {
  everyday: 'everyday port',
  unlisted: 'unlisted port',
  'inside only': 'inside-only port',
};

export const ROLE_WORDS: Partial<Record<number, string>> = {
  [ROLE.housekeeping]: 'It behaves as the housekeeping that belongs on this port.',
  [ROLE.chatter]: 'It is the chatter by which neighbours find each other.',
  [ROLE.reply]: 'These look like answers whose questions the sensor did not see.',
  [ROLE.peer]: 'The host shares files with peers, which come and go on any port.',
  [ROLE.relay]: 'The host is a proxy, and its clients asked for this party.',
};

const routineClue = (bits: number, text: () => string): Clue => ({ bits, text, excusesRoutine: true });

/** The share of the other hosts that use the service, which starts from what is usual on any network. */
export function serviceClue(scene: Scene, chosen: Rows): Clue {
  const { src, service, served, users, activeHosts, role } = scene.census;
  const [behaviour] = chosen;
  const trait = PORT_TRAITS[portKindOf(scene, behaviour)];
  const own = distinct(
    chosen.filter((member) => served[member] > 0 && scene.inside[src[member]]),
    src,
  );
  const others = Math.max(0, users[service[behaviour]] - own);
  const hosts = Math.max(others, activeHosts - Math.max(1, own));
  const share =
    trait && role[behaviour] !== ROLE.housekeeping
      ? (others + PRIOR_HOSTS * 2 ** -USUAL.traits[trait]) / (hosts + PRIOR_HOSTS)
      : 1;
  return clue(-Math.log2(share), () => {
    const port = serviceWords(service[behaviour]);
    if (hosts === 0) return `Ordinary software has little use for ${port}.`;
    return others === 0
      ? `No other host here uses ${port}.`
      : `Only ${plural(others, 'other host')} of ${plural(hosts, 'host')} here ${others === 1 ? 'uses' : 'use'} ${port}.`;
  });
}

/** Per party, the behaviours that go to it, and those that keep up a timer or a connection under it as a domain. */
const company = derived((scene: Scene): { callers: Uint32Array; regulars: Uint32Array } => {
  const { party, role } = scene.census;
  const [callers, regulars] = [0, 1].map(() => new Uint32Array(scene.parties.names.count));
  for (let behaviour = 0; behaviour < party.length; behaviour++) {
    if (party[behaviour] === 0 || role[behaviour] !== ROLE.plain) continue;
    callers[party[behaviour]]++;
    if (persists(scene, behaviour)) regulars[scene.parties.domain[party[behaviour]]]++;
  }
  return { callers, regulars };
});

/** Others only visit the domain, while it keeps up a link to a name of its own there: the name may be a tenant's. */
function keepsOwnName(scene: Scene, behaviour: BehaviourId): boolean {
  const party = scene.census.party[behaviour];
  if (party === 0 || !persists(scene, behaviour) || isVendorLink(scene, behaviour)) return false;
  const { callers, regulars } = company(scene);
  return callers[party] === 1 && 4 * regulars[scene.parties.domain[party]] <= scene.census.clients[behaviour];
}

/** Many hosts with one party share a program, but bots do too: so it helps only a channel that hides nothing. */
function isCommonProgram(scene: Scene, behaviour: BehaviourId): boolean {
  const { clients, party, served, activeHosts } = scene.census;
  const enough = Math.max(PRIOR_HOSTS / 2, Math.min(PRIOR_HOSTS, activeHosts / 2));
  if (clients[behaviour] < enough || isNameless(scene, behaviour) || keepsOwnName(scene, behaviour))
    return false;
  const kind = portKindOf(scene, behaviour);
  if (kind === 'usual' || party[behaviour] !== 0) return kind !== 'inside only';
  return kind !== 'inside only' && served[behaviour] > 0 && clients[behaviour] >= PRIOR_HOSTS;
}

/** An appliance stays in touch with its maker, by name or over datagrams, and gets answers. */
export function isStandingLink(scene: Scene, behaviour: BehaviourId): boolean {
  const { src, served, failed, party, service } = scene.census;
  if (
    !isAppliance(scene, src[behaviour]) ||
    !isOutbound(scene, behaviour) ||
    portKindOf(scene, behaviour) === 'inside only'
  )
    return false;
  if (!isOddService(scene, behaviour) || protoOf(service[behaviour]) === UDP) return true;
  return party[behaviour] !== 0 || (served[behaviour] > failed[behaviour] && !isNameless(scene, behaviour));
}

/** Where nearly every timer and standing connection is one that several hosts have, a host's own counts for more. */
const lonelyBits = derived((scene: Scene): number => {
  const { clients, role } = scene.census;
  let [standing, lonely] = [PRIOR_HOSTS, PRIOR_HOSTS * 2 ** -USUAL.traits.lonely];
  for (let behaviour = 0; behaviour < clients.length; behaviour++) {
    if (!persists(scene, behaviour)) continue;
    if (role[behaviour] !== ROLE.plain || !isOutbound(scene, behaviour)) continue;
    standing++;
    if (clients[behaviour] <= 1) lonely++;
  }
  return Math.max(USUAL.traits.lonely, Math.log2(standing / lonely));
});

function partyClues(scene: Scene, behaviour: BehaviourId): Clue[] {
  const { clients, party, activeHosts, lookedUpShare, role } = scene.census;
  const { traits } = USUAL;
  const name = (): string => partyOf(scene, behaviour);
  if (isVendorLink(scene, behaviour))
    return [clue(-DISCOUNT_BITS, () => `${name()} belongs to a large vendor or web service.`)];
  if (role[behaviour] !== ROLE.plain) return [];
  const isAlone = clients[behaviour] <= 1 && activeHosts > 2;
  // A port that nobody else uses has said most of that already.
  // Most of what a host visits in passing, it visits alone.
  const weight = persists(scene, behaviour) ? 1 : 1 / 2;
  const alone =
    weight *
    Math.min(
      1 + Math.log2(activeHosts - 1),
      isOddService(scene, behaviour) ? traits.lonely : lonelyBits(scene),
    );
  return [
    clue(
      party[behaviour] !== 0 && !isNameless(scene, behaviour) ? weight * traits.obscure : 0,
      () => `${name()} belongs to no vendor or web service that Oddflow knows.`,
    ),
    clue(isNameless(scene, behaviour) ? traits.nameless / (party[behaviour] === 0 ? 1 : 2) : 0, () =>
      lookedUpShare > 0.5
        ? `No DNS answer gave its address, though one did for ${formatShare(lookedUpShare)} of the outside parties.`
        : 'It asks for the server by its address, not by a name.',
    ),
    clue(
      isAlone ? alone : 0,
      () => `None of the other ${plural(activeHosts - 1, 'host')} here calls ${name()}.`,
    ),
    clue(
      isSelfSigned(scene, behaviour) ? traits['self-signed'] : 0,
      () => 'The server’s certificate is signed by nobody but itself.',
    ),
  ];
}

/** Its role's discount outweighs the measure, so that it need not be looked at any closer. */
export function isExplained(
  scene: Scene,
  behaviour: BehaviourId,
  measure: MeasureName,
  value: number,
): boolean {
  return (
    scene.census.role[behaviour] !== ROLE.plain &&
    tailBits(settingOf(scene, behaviour), measure, value) <= DISCOUNT_BITS + FAINT_BITS / 2
  );
}

/** What its port and its conduct say for or against some behaviours. */
export function conductClues(scene: Scene, chosen: Rows, behaviour: BehaviourId = chosen[0]): Clue[] {
  const role = scene.census.role[behaviour];
  const explanation = ROLE_WORDS[role];
  const roams =
    isOddService(scene, behaviour) && protoOf(scene.census.service[behaviour]) === UDP && !explanation;
  return [
    // Of many ports, no single one says anything.
    ...(distinct(chosen, scene.census.service) <= FEW_SERVICES ? [serviceClue(scene, chosen)] : []),
    (role === ROLE.housekeeping ? routineClue : clue)(
      explanation ? -DISCOUNT_BITS : 0,
      () => explanation ?? '',
    ),
    clue(roams ? -DISCOUNT_BITS / 2 : 0, () => 'Games, calls and tunnels use any UDP port.'),
  ];
}

/** What its conduct, its port and its party say for or against a channel, whatever passes through it. */
export function settingClues(
  scene: Scene,
  chosen: Rows,
  behaviour: BehaviourId = chosen[0],
  isDisguised = false,
): Clue[] {
  const { clients, role, activeHosts } = scene.census;
  const clues = conductClues(scene, chosen, behaviour);
  if (isInbound(scene, behaviour)) return clues;
  const bystanders = Math.max(0, clients[behaviour] - distinct(chosen, scene.census.src));
  // A disguise is excused only where the program is on nearly every host.
  const isExcused =
    isCommonProgram(scene, behaviour) && (!isDisguised || clients[behaviour] > MOST_HOSTS * activeHosts);
  const sharing = clue(
    isExcused ? -3 * Math.log2(clients[behaviour]) : -Math.log2(1 + bystanders),
    () => `${plural(clients[behaviour], 'host')} here call the same party.`,
  );
  if (joinsPcs(scene, behaviour))
    return [
      ...clues,
      clue(USUAL.traits.lonely, () => 'Both ends are PCs, and no other host calls the second.'),
    ];
  if (!isOutbound(scene, behaviour)) {
    return [
      ...clues,
      sharing,
      routineClue(
        role[behaviour] === ROLE.plain && !callsLoneSite(scene, behaviour) ? -DISCOUNT_BITS / 2 : 0,
        () => 'Both ends are inside, where polling and bulk transfers are routine.',
      ),
    ];
  }
  const appliance = routineClue(
    isStandingLink(scene, behaviour) && persists(scene, behaviour) ? -DISCOUNT_BITS / 2 : 0,
    () => 'The host acts like an appliance, and those stay in touch with their makers.',
  );
  return [...clues, sharing, appliance, ...partyClues(scene, behaviour)];
}

/** Any user sends photos and attachments of a few megabytes, so there it takes a hidden party to matter. */
export function stakeOfUpload(scene: Scene, behaviour: BehaviourId, bytes: number): Severity {
  const stake = stakeOf(scene, behaviour);
  // A camera uploads all day. A quiet host that does so all at once may be a server.
  if (bytes >= 10 * ATTACHMENT_BYTES && isStandingLink(scene, behaviour) && !isVendorLink(scene, behaviour))
    return lastsLong(scene, behaviour) ? stake : 'medium';
  if (bytes >= ATTACHMENT_BYTES || isNameless(scene, behaviour)) return stake;
  return stake === 'high' ? 'medium' : 'low';
}

/** What is at stake if a channel is what it seems. `isDisguised`: it takes pains not to look like one. */
export function stakeOf(scene: Scene, behaviour: BehaviourId, isDisguised = false): Severity {
  const { role, party, src } = scene.census;
  if (isVendorLink(scene, behaviour) || role[behaviour] === ROLE.relay) return 'low';
  const isOpaque = party[behaviour] === 0 && !isNameless(scene, behaviour) && !isOddService(scene, behaviour);
  // Vendors and appliances use jitter too, so it tells only where they can be ruled out.
  if (isDisguised && isOutbound(scene, behaviour) && !isOpaque)
    return isAppliance(scene, src[behaviour]) || isCommonProgram(scene, behaviour) ? 'medium' : 'high';
  if (isStandingLink(scene, behaviour)) return 'low';
  const isHidden = party[behaviour] === 0 || portKindOf(scene, behaviour) === 'inside only';
  return isOddConnection(scene, behaviour) && isHidden ? 'high' : 'medium';
}
