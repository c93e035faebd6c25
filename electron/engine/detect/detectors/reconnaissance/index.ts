import { formatBytes, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { distinct, selectRows, sum } from '../../../base/columns/rows';
import { seeksEveryAccount, seeksWeakAccounts } from '../../../network/operations';
import type { Scene } from '../../../traffic/behaviours/scene';
import { eventTexts, textReader } from '../../../traffic/events/readers';
import { hasRole } from '../../../traffic/identities/roles';
import { mostWithin, someOf } from '../../kit/acts';
import {
  callsThat,
  candidatesOfDeeds,
  OPERATIONS,
  flowsOfActs,
  timesOf,
  type Act,
  type Deed,
} from '../../kit/deeds';
import { behaviourDetector, clue, doublings, type Candidate } from '../../kit/define';

/** LDAP, the global catalogue, and the directory's web service. */
const DIRECTORY_PORTS = [389, 636, 3268, 3269, 9389];
/** Logging on and group policy read less than this. */
const USUAL_DIRECTORY_BYTES = 300_000;
const USUAL_LOOK_UPS = 15;
const WIDE = 10;

function searches({ traffic }: Scene, seeks: (filter: string) => boolean): Act[] {
  const { ldap } = traffic.events;
  const text = eventTexts(traffic);
  const isWanted = textReader(traffic, seeks);
  // The values may name people.
  const attributesOf = textReader(
    traffic,
    (filter) => `by ${someOf([...new Set(filter.match(/(?<=\()[\w-]{1,40}/g))])}`,
  );
  const isDomainWide = (row: number): boolean =>
    text(ldap.scope[row]) === 'subtree' && /^(dc=|cn=users,|$)/i.test(text(ldap.base[row]));
  return Array.from(
    selectRows(ldap.count, (row) => isWanted(ldap.filter[row]) && isDomainWide(row)),
    (row) => ({
      flow: ldap.flow[row],
      time: ldap.time[row],
      what: attributesOf(ldap.filter[row]),
    }),
  );
}

/** Of sealed searches only the size shows. */
function directoryReads({ traffic }: Scene): Act[] {
  const { flows } = traffic;
  const acts: Act[] = [];
  for (let flow = 0; flow < flows.count; flow++) {
    if (flows.dstBytes[flow] < USUAL_DIRECTORY_BYTES || flows.proto[flow] !== TCP) continue;
    if (DIRECTORY_PORTS.includes(flows.dport[flow]))
      acts.push({ flow, time: flows.start[flow], what: `port ${flows.dport[flow]}` });
  }
  return acts;
}

function deedsIn(scene: Scene): Deed[] {
  const { dst, dstBytes, duration } = scene.traffic.flows;
  // A monitor goes on to the service that it watches.
  const goOn = new Set(flowsOfActs(callsThat(scene, 'open service')));
  const listing = (acts: Act[], bits: number, did: string): Deed => ({
    acts,
    bits,
    did,
    weigh(own) {
      const hosts = distinct(flowsOfActs(own), dst);
      return [clue(doublings(hosts, 2, 4), () => `It asked ${plural(hosts, 'host')}.`)];
    },
  });
  return [
    listing(callsThat(scene, 'list accounts'), 17, 'enumerated the accounts or groups of'),
    listing(callsThat(scene, 'list members'), 16, 'enumerated the members of groups on'),
    listing(callsThat(scene, 'list sessions'), 17, 'enumerated the users’ sessions on'),
    listing(callsThat(scene, 'list services'), 12, 'enumerated the services of'),
    listing(callsThat(scene, 'read registry'), 13, 'read the remote registry of'),
    listing(
      callsThat(scene, 'open services').filter(({ flow }) => !goOn.has(flow)),
      5,
      'tried its rights over the services of',
    ),
    listing(searches(scene, seeksWeakAccounts), 18, 'searched over LDAP for privileged or weak accounts on'),
    listing(searches(scene, seeksEveryAccount), 15, 'enumerated every account or group over LDAP on'),
    listing(callsThat(scene, 'list shares'), 5, 'enumerated the shares of'),
    {
      acts: callsThat(scene, 'look up account'),
      bits: 8,
      did: 'looked up one account after another on',
      weigh(acts) {
        const most = mostWithin(timesOf(acts), 60);
        return most > USUAL_LOOK_UPS
          ? [
              clue(
                doublings(most, USUAL_LOOK_UPS, 3),
                () => `It made ${plural(most, 'look-up')} within a minute.`,
              ),
            ]
          : null;
      },
    },
    {
      acts: directoryReads(scene),
      bits: 10,
      did: 'read the directory in bulk over LDAP from',
      weigh(acts, host) {
        // An application's standing connection adds up too, but slowly.
        const bytes = sum(flowsOfActs(acts), (flow) => dstBytes[flow] / Math.max(1, duration[flow] / 300));
        return [
          clue(
            Math.min(8, doublings(bytes, USUAL_DIRECTORY_BYTES, 2)),
            () => `${formatBytes(bytes)} came back within minutes.`,
          ),
          clue(
            hasRole(scene.traffic, host, 'workstation') ? 4 : 0,
            () => 'It is a workstation, not an application’s server.',
          ),
        ];
      },
    },
  ];
}

function find(scene: Scene): Candidate[] {
  const isMember = ({ flow }: Act): boolean =>
    !hasRole(scene.traffic, scene.traffic.flows.src[flow], 'controller');
  const deeds = deedsIn(scene).map((deed) => ({ ...deed, acts: deed.acts.filter(isMember), isCommon: true }));
  return candidatesOfDeeds(scene, deeds, (actor, _, targetCount) => ({
    kind: 'reconnaissance',
    severity: targetCount >= WIDE ? 'high' : 'medium',
    stake:
      'Such reconnaissance tells an intruder which accounts are worth having, and where they are logged in.',
    couldAlsoBe: 'An administrator’s console, an inventory or audit tool, or an address book being filled.',
    checkNext: [
      `Find the process on ${actor} that asked.`,
      `Look at what ${actor} did next, and under which accounts.`,
    ],
  }));
}

export const reconnaissanceDetector = behaviourDetector({
  id: 'reconnaissance',
  title: 'Directory reconnaissance',
  description: 'A host that lists accounts, groups, sessions or shares as its peers do not.',
  family: OPERATIONS,
  needs: ['addresses'],
  find,
});
