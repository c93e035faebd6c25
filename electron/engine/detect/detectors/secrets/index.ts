import { plural } from '@shared/base/units';
import { firstPassing } from '../../../base/columns/order';
import { maskTokens } from '../../../network/masking';
import { isAdministrativeShare, isSecretsFile, type Meaning } from '../../../network/operations';
import { isMachineAccount } from '../../../network/windows-codes';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { hasRole } from '../../../traffic/identities/roles';
import { isThroughout, mostWithin } from '../../kit/acts';
import {
  accountsOf,
  callsThat,
  candidatesOfDeeds,
  OPERATIONS,
  timesOf,
  type Act,
  type Deed,
} from '../../kit/deeds';
import { behaviourDetector, clue, doublings, type Candidate, type Clue } from '../../kit/define';

/** Controllers ask for tickets to each other under the UUID of the interface (MS-DRSR, section 2.2.3.2). */
const REPLICATION_SERVICE = /^e3514235-4b06-11d1-ab04-00c04fc2dcd2\//i;
/** A machine proves itself once, and after a broken trust a few times. */
const USUAL_PROOFS = 4;
const CALL_BACK_SECONDS = 5;
const CALL_BACK_PORTS = [80, 139, 445];
const SYNC_SECONDS = 900;

const isController = ({ traffic }: Scene, host: number): boolean => hasRole(traffic, host, 'controller');

function hostsThat(scene: Scene, meaning: Meaning, end: 'src' | 'dst' = 'src'): Set<number> {
  return new Set(callsThat(scene, meaning).map(({ flow }) => scene.traffic.flows[end][flow]));
}

/** A short capture may show a controller do nothing but replicate. */
function replicationPartners(scene: Scene): Set<number> {
  const { traffic } = scene;
  const { login } = traffic.events;
  const isForReplication = textReader(traffic, (service) => REPLICATION_SERVICE.test(service));
  const partners = hostsThat(scene, 'replicate', 'dst');
  for (let row = 0; row < login.count; row++) {
    if (!isForReplication(login.service[row])) continue;
    const host = traffic.flows.src[login.flow[row]];
    if (accountsOf(scene, host).every(isMachineAccount)) partners.add(host);
  }
  return partners;
}

function replication(scene: Scene): Deed[] {
  const partners = replicationPartners(scene);
  return [
    {
      acts: callsThat(scene, 'replicate'),
      bits: 28,
      kind: 'replication',
      did: 'is no domain controller, yet asked for directory replication from',
      weigh(acts, host) {
        if (isController(scene, host) || partners.has(host)) return null;
        const isRoutine =
          isThroughout(scene, timesOf(acts), SYNC_SECONDS) && !hasRole(scene.traffic, host, 'workstation');
        return [
          clue(
            isRoutine ? -16 : 0,
            () => 'It keeps doing so, as a service does that synchronises passwords.',
          ),
        ];
      },
    },
    {
      acts: callsThat(scene, 'join replication'),
      bits: 24,
      kind: 'rogue-controller',
      did: 'is no domain controller, yet pushed changes by replication to',
      weigh: (_, host) => (isController(scene, host) ? null : []),
    },
  ];
}

function authenticationStorm(scene: Scene): Deed {
  const resetters = hostsThat(scene, 'set machine password');
  return {
    acts: callsThat(scene, 'prove machine'),
    bits: 10,
    kind: 'netlogon-storm',
    did: 'sent a storm of Netlogon authentications to',
    weigh(acts, host) {
      const most = mostWithin(timesOf(acts), 60);
      if (most < 2 * USUAL_PROOFS || isController(scene, host)) return null;
      return [
        clue(
          doublings(most, USUAL_PROOFS, 3),
          () => `It tried ${plural(most, 'time')} within a minute, where a machine needs one try.`,
        ),
        clue(resetters.has(host) ? 10 : 0, () => 'It also set a machine account’s password.'),
      ];
    },
  };
}

function coercion(scene: Scene): Deed[] {
  const { flows } = scene.traffic;
  const printing = hostsThat(scene, 'print');
  const isCalledBack = ({ flow, time }: Act): boolean => {
    let next = firstPassing(0, flows.count, (other) => flows.start[other] >= time);
    for (; flows.start[next] <= time + CALL_BACK_SECONDS; next++)
      if (flows.src[next] === flows.dst[flow] && CALL_BACK_PORTS.includes(flows.dport[next])) return true;
    return false;
  };
  const weigh = (acts: Act[]): Clue[] => [
    clue(
      acts.slice(0, 20).some(isCalledBack) ? 8 : 0,
      () => 'Within seconds the server opened a connection of its own, on which it would log in.',
    ),
    clue(
      acts.some(({ flow }) => isController(scene, flows.dst[flow])) ? 6 : 0,
      () => 'The server is a domain controller.',
    ),
  ];
  const deed = { kind: 'coercion', did: 'made a call that can coerce authentication from', isCommon: true };
  return [
    { acts: callsThat(scene, 'name a path'), bits: 17, ...deed, weigh },
    {
      acts: callsThat(scene, 'watch printer'),
      bits: 15,
      ...deed,
      weigh: (acts, host) => (printing.has(host) ? null : weigh(acts)),
    },
  ];
}

function secretFiles({ traffic }: Scene): Act[] {
  const { smb } = traffic.events;
  const text = eventTexts(traffic);
  const isSecret = textReader(traffic, isSecretsFile);
  // Roaming profiles carry their owners' stored credentials.
  const isOwnProfile = textReader(traffic, (path) => /\\microsoft\\/i.test(path));
  const acts: Act[] = [];
  for (let row = 0; row < smb.count; row++) {
    // Zeek logs the opening alone, and with no status.
    const isLogged =
      text(smb.action[row]) === 'open' && !smb.status[row] && isAdministrativeShare(text(smb.share[row]));
    const isRead = isLogged || (text(smb.action[row]) === 'read' && smb.size[row] !== 0);
    if (!isRead || !isSecret(smb.path[row])) continue;
    if (isOwnProfile(smb.path[row]) && !isAdministrativeShare(text(smb.share[row]))) continue;
    acts.push({ flow: smb.flow[row], time: smb.time[row], what: `“${maskTokens(text(smb.path[row]))}”` });
  }
  return acts;
}

function find(scene: Scene): Candidate[] | string {
  const { rpc, smb } = scene.traffic.events;
  if (rpc.count + smb.count === 0) return 'no RPC or SMB operations were seen';
  const deeds: Deed[] = [
    ...replication(scene),
    authenticationStorm(scene),
    ...coercion(scene),
    {
      acts: callsThat(scene, 'save registry'),
      bits: 26,
      kind: 'dumped-secrets',
      did: 'dumped registry hives, which hold password hashes, on',
    },
    {
      acts: callsThat(scene, 'read secret'),
      bits: 24,
      kind: 'dumped-secrets',
      did: 'read stored secrets, such as keys and passwords, from',
    },
    {
      acts: secretFiles(scene),
      bits: 24,
      kind: 'dumped-secrets',
      did: 'copied a file that holds credentials from',
    },
  ];
  return candidatesOfDeeds(scene, deeds, (actor, targets) => ({
    kind: 'secrets',
    severity: 'high',
    stage: 'outbound-scan',
    stake: 'This can hand over the credentials of other accounts.',
    couldAlsoBe:
      'A new domain controller, a backup, a service that synchronises passwords, or a security audit.',
    checkNext: [
      `Ask what ${actor} is, and whose account it used.`,
      `If it is not meant to, treat the passwords that ${targets} holds as known.`,
    ],
  }));
}

export const secretsDetector = behaviourDetector({
  id: 'secrets',
  title: 'Reaching for credentials',
  description:
    'Replication or a storm of authentications from a host that is no controller, dumped secrets, and coerced logins.',
  family: OPERATIONS,
  needs: ['addresses'],
  quotesContent: true,
  find,
});
