import { formatCount, formatShare, plural } from '@shared/base/units';
import { selectRows, splitRows, tallyValues, type Rows } from '../../../base/columns/rows';
import { DNS } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { behaviourDetector, clue, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, listed, over } from '../../kit/words';
import { bulkyQueries, domainNumbers, namedTunnels } from './tunnels';

/** In `FlowTable.reply`, which holds 1 + the response code. */
const NO_SUCH_NAME = 4;
/** Typing errors and dead links. */
const USUAL_MISSING_DOMAINS = 5;

/** Malware that generates its server's name tries many domains that nobody has registered. */
function failedLookups(scene: Scene, lookups: Rows): Candidate[] {
  const { src, reply } = scene.traffic.flows;
  const domains = domainNumbers(scene, () => true);
  const asked = new Uint32Array(scene.inside.length);
  for (const flow of lookups) asked[src[flow]]++;
  const failures = lookups.filter((flow) => reply[flow] === NO_SUCH_NAME && domains.of(flow) > 0);
  const hosts = splitRows(failures, 1, src).map((flows) => ({ flows, ...tallyValues(flows, domains.of) }));
  const compare = comparer('Missing domains per host', 'hosts that look up names', 'count', () => {
    const missing = new Uint32Array(asked.length);
    for (const { flows, distinct } of hosts) missing[src[flows[0]]] = distinct;
    return missing.filter((_, host) => asked[host]);
  });

  return hosts
    .filter(({ distinct }) => distinct >= 2 * USUAL_MISSING_DOMAINS)
    .map(({ flows, distinct, commonest }) => {
      const host = src[flows[0]];
      const share = flows.length / asked[host];
      return {
        host,
        flows,
        clues: [
          clue(
            doublings(distinct, USUAL_MISSING_DOMAINS, 3),
            () => `It asks for ${plural(distinct, 'domain')} that do not exist.`,
          ),
          // A resolver or a mail server fails often only because it asks so much.
          clue(2 * Math.log2(share / 0.1), () => `They are ${formatShare(share)} of its look-ups.`),
        ],
        describe() {
          const from = address(scene, host);
          return {
            identity: `missing domains ${from}`,
            kind: 'failed-lookups',
            title: `${from} looked up ${formatCount(distinct)} domains that do not exist`,
            why: `${plural(flows.length, 'failed look-up')}${over(scene, flows)}, among them ${listed(commonest.map((domain) => domains.names[domain]))}.`,
            couldAlsoBe:
              'A mail server that checks senders, a crawler, or a resolver that blocks advertising.',
            checkNext: [
              'Read the names: generated ones look random.',
              `See whether one such name did resolve, and what ${from} sent to that address.`,
            ],
            severity: 'high',
            comparison: compare(distinct),
            subject: from,
            filter: `src = ${from} and dport = 53`,
            stage: 'control',
          };
        },
      };
    });
}

function find(scene: Scene): Candidate[] | string {
  const { service, role, src } = scene.census;
  const chosen = selectRows(
    service.length,
    (behaviour) =>
      role[behaviour] !== ROLE.chatter &&
      DNS.has(service[behaviour]) &&
      (scene.inside[src[behaviour]] || scene.census.served[behaviour]),
  );
  if (chosen.length === 0) return 'there is no DNS traffic';
  const lookups = flowsOf(scene.behaviours, chosen);
  return [...namedTunnels(scene, lookups), ...bulkyQueries(scene, lookups), ...failedLookups(scene, lookups)];
}

export const dnsDetector = behaviourDetector({
  id: 'dns',
  title: 'DNS misuse',
  description: 'Data carried in DNS names, and bursts of look-ups for domains that do not exist.',
  family: 'dns',
  implies: ['payload'],
  needs: ['addresses', 'ports'],
  find,
});
